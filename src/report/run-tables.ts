import { ifKnown } from '../common/if-known';
import type { Analysis } from '../measurement/analysis/analyze';
import { ASPECTS, cacheOf } from '../measurement/analysis/comparison';
import { spreadOf } from '../measurement/analysis/statistics';
import type { Clock, Run } from '../measurement/run';
import { formatNumber } from '../common/units';
import { intervalText, likenessCell, speedupCell } from './comparison-words';
import { amount, duration, durationRange, percent } from './quantities';
import { type RunResult, tagOf } from './report';
import { type Cell, type Fact, factTable, type Table } from './table';
import { type Gauge, GAUGES, gaugeStatistics } from './telemetry';
import { BREAKDOWN_FACTS, COPY_FACTS } from './work-tables';

const CLOCKS = [
  { key: 'submitMs', label: 'Submit', meaning: 'what a naive host timer shows' },
  { key: 'eventMs', label: 'Events', meaning: 'the time between the CUDA events' },
  { key: 'wallMs', label: 'Wall', meaning: 'a host timer that waits for the GPU' },
  { key: 'gpuMs', label: 'GPU alone', meaning: 'the call with its launches hidden' },
] as const;

export function clocksOf(run: Run) {
  return CLOCKS.flatMap((it) => ifKnown(run[it.key], (clock) => ({ ...it, clock })) ?? []);
}

const WHY_NO_GPU_CLOCK: Record<string, string> = {
  sync: 'the call waits for the GPU inside',
  'full-queue': 'the launches fill the queue',
  'missed-work': 'work runs on a stream that does not wait for the timed one',
  held: 'the call waits for the GPU, or fills the queue',
  'launch-blocking': 'every launch blocks',
  profiled: 'a profiler was running',
  'no-time': 'the call is too long for the --budget',
  failed: 'that pass failed',
};

const HASH_DIGITS = 12;

const PROBES: Record<Run['source'], string> = {
  torch: 'PyTorch',
  driver: 'CUDA driver API',
  summary: "another tool's summary",
};

const OUTPUT_CHECKS: Record<NonNullable<Run['output']>['check'], Cell> = {
  matches: { text: 'matches the reference' },
  close: { text: 'close to the reference' },
  differs: { text: 'differs from the reference', tone: 'warning' },
  unstable: { text: 'changes with every call' },
  none: { text: 'not checked', tone: 'faint' },
};

function outputCell({ check, notFinite }: NonNullable<Run['output']>): Cell {
  if (!notFinite) return OUTPUT_CHECKS[check];
  const holds = `holds ${notFinite === 'nan' ? 'NaN' : 'infinity'}`;
  return {
    text: check === 'differs' ? `${holds}, and ${OUTPUT_CHECKS.differs.text}` : holds,
    tone: 'warning',
  };
}

const mebibytes = (size: number): string => (size < 1 ? `${amount(size * 1024)} KiB` : `${amount(size)} MiB`);
const onOrOff = (on: boolean): string => (on ? 'on' : 'off');
const shortHash = (hash: string): string => hash.slice(0, HASH_DIGITS);
const toMinute = (utc: string): string => utc.replace(/T(\d\d:\d\d).*/, ' $1 UTC');

const IDENTITY: Fact<Analysis>[] = [
  ['Workload', ({ run }) => run.workload.name],
  ['Size', ({ run }) => ifKnown(run.workload.size, amount)],
  ['GPU', ({ run }) => run.device.name ?? { text: 'unknown (give --gpu-name)', tone: 'faint' }],
  ['Probe', ({ run }) => PROBES[run.source]],
  ['Measured', ({ run }) => ifKnown(run.measuredAt, toMinute)],
  ['Timed runs', ({ run }) => ifKnown(run.sampleCount, amount)],
  ['Warm-up runs', ({ run }) => ifKnown(run.warmupRuns, amount)],
  ['Cache', ({ run }) => cacheOf(run)],
  [
    'GPU alone',
    ({ run }) =>
      ifKnown(
        run.gpuAlone?.leftOut,
        (why) => `not timed: ${Object.hasOwn(WHY_NO_GPU_CLOCK, why) ? String(WHY_NO_GPU_CLOCK[why]) : why}`,
      ),
  ],
];

const CLOCK_STATISTICS: Fact<Clock>[] = [
  ['median', ({ median }) => ({ text: duration(median), tone: 'strong' })],
  ['min', ({ min }) => duration(min)],
  ['p95', ({ p95 }) => duration(p95)],
  ['max', ({ max }) => duration(max)],
  ['spread', (clock) => ifKnown(spreadOf(clock), percent)],
];

const CLOCKS_SIDE_BY_SIDE = CLOCKS.flatMap(({ key, label }): Fact<Analysis>[] => [
  [
    `${label}, median`,
    ({ run }) => ifKnown(run[key], ({ median }): Cell => ({ text: duration(median), tone: 'strong' })),
  ],
  ['  min to max', ({ run }) => ifKnown(run[key], ({ min, max }) => durationRange(min, max))],
  ['  p95', ({ run }) => ifKnown(run[key]?.p95, duration)],
  ['  spread', ({ run }) => ifKnown(ifKnown(run[key], spreadOf), percent)],
]);

const THROUGHPUT: Fact<Analysis>[] = [
  ['TFLOP/s', ({ throughput }) => ifKnown(throughput?.tflops, formatNumber)],
  ['Items/s', ({ throughput }) => ifKnown(throughput?.itemsPerSecond, formatNumber)],
  ['Calls/s', ({ throughput }) => ifKnown(throughput?.callsPerSecond, formatNumber)],
  [
    '  sustained',
    ({ slowTail }) => slowTail && { text: formatNumber(1000 / slowTail.meanMs), tone: 'warning' },
  ],
];

const MEMORY: Fact<Analysis>[] = [
  ['Taken by a call', ({ run }) => ifKnown(run.memory?.callMiB, mebibytes)],
  ['Peak in all', ({ run }) => ifKnown(run.memory?.peakMiB, mebibytes)],
];

const CROSS_CHECKS: Fact<Analysis>[] = [
  ['Batch, events', ({ run }) => ifKnown(run.batch?.eventMs, duration)],
  ['Batch, wall', ({ run }) => ifKnown(run.batch?.wallMs, duration)],
  ['Calls in the batch', ({ run }) => ifKnown(run.batch?.calls, amount)],
  ['Empty call, events', ({ run }) => ifKnown(run.emptyCall?.eventMs, duration)],
  ['Empty call, wall', ({ run }) => ifKnown(run.emptyCall?.wallMs, duration)],
];

const PROFILED_CALL: Fact<Analysis>[] = [
  ['Kernels', ({ run }) => ifKnown(run.kernels?.count, amount)],
  ['Kernel time', ({ run }) => ifKnown(run.kernels?.sumMs, duration)],
  ...COPY_FACTS.map(([label, value]): Fact<Analysis> => [label, ({ work }) => value(work)]),
  ['CPU in waits', ({ run }) => ifKnown(run.kernels?.waitMs, duration)],
];

const APART: Fact<Analysis>[] = [
  ['First call', ({ run }) => ifKnown(run.firstCallMs, duration)],
  ['Set-up', ({ run }) => ifKnown(run.phases?.setupMs, duration)],
  ['Upload', ({ run }) => ifKnown(run.phases?.uploadMs, duration)],
  ['Read-back', ({ run }) => ifKnown(run.phases?.readbackMs, duration)],
];

const FINGERPRINTS: Fact<Analysis>[] = [
  ['Output', ({ run }) => ifKnown(run.output, outputCell)],
  ['Output SHA-256', ({ run }) => ifKnown(run.output?.sha256, shortHash)],
  ['Workload hash', ({ run }) => ifKnown(run.workload.fingerprint, shortHash)],
  ['Input hash', ({ run }) => ifKnown(run.workload.inputFingerprint, shortHash)],
];

const ENVIRONMENT: Fact<Analysis>[] = [
  ['Driver', ({ run }) => run.device.driver],
  ['CUDA', ({ run }) => run.software?.cuda],
  ['cuDNN', ({ run }) => run.software?.cudnn],
  ['PyTorch', ({ run }) => run.software?.torch],
  ['TF32 in matmul', ({ run }) => ifKnown(run.software?.tf32Matmul, onOrOff)],
  ['TF32 in cuDNN', ({ run }) => ifKnown(run.software?.tf32Cudnn, onOrOff)],
  ['Power limit', ({ run }) => ifKnown(run.device.powerLimitW, (watts) => `${amount(watts)} W`)],
  ['Launch blocking', ({ run }) => ifKnown(run.conditions?.launchBlocking, onOrOff)],
  ['Profiler', ({ run }) => ifKnown(run.conditions?.profiled, onOrOff)],
  ['Other processes', ({ run }) => ifKnown(run.conditions?.otherProcesses, amount)],
];

function gaugeCell(run: Run, gauge: Gauge): string | undefined {
  return ifKnown(gaugeStatistics(run, gauge), ({ min, median, max }) => {
    const whole = (value: number): string => amount(Math.round(value));
    const range = whole(min) === whole(max) ? '' : ` (${whole(min)}–${whole(max)})`;
    return `${whole(median)}${gauge.unit === '%' ? '' : ' '}${gauge.unit}${range}`;
  });
}

function slowdownCell({ run, findings }: Analysis): string | Cell | undefined {
  if (findings.some((it) => it.code === 'throttled')) return { text: 'throttled', tone: 'warning' };
  return run.telemetry?.slowdownMask?.some((mask) => mask !== null) ? 'none' : undefined;
}

const TELEMETRY: Fact<Analysis>[] = [
  ...GAUGES.map((gauge): Fact<Analysis> => [gauge.label, ({ run }) => gaugeCell(run, gauge)]),
  ['Slowdown', slowdownCell],
  ['Readings', ({ run }) => ifKnown(run.telemetry?.atMs.length, amount)],
];

const isPaired = ({ analysis }: RunResult) => analysis.run.pair !== undefined;

const AGAINST_BASELINE: Fact<RunResult>[] = [
  ['Speed-up', speedupCell],
  [
    '  99% interval',
    (result) => intervalText(result) ?? (result.isBaseline && isPaired(result) ? '' : undefined),
  ],
  ...ASPECTS.map((aspect): Fact<RunResult> => [`  ${aspect}`, (result) => likenessCell(result, aspect)]),
];

function clocksOfOne({ run }: Analysis): Table[] {
  const clocks = clocksOf(run);
  return factTable(
    'Clocks',
    CLOCK_STATISTICS,
    clocks.map((it) => it.clock),
    clocks.map((it) => it.label),
  );
}

/** All that the runs recorded, one column each. */
export function runTables(results: RunResult[], numbered: boolean): Table[] {
  const analyses = results.map((it) => it.analysis);
  const [first, second] = analyses;
  if (!first) return [];
  const columns = numbered ? results.map(tagOf) : [];
  const table = (title: string, facts: Fact<Analysis>[]): Table[] =>
    factTable(title, facts, analyses, columns);
  const compared = results.some((it) => it.comparison);
  return [
    ...table('Measurement', IDENTITY),
    ...(compared ? factTable('Against the baseline', AGAINST_BASELINE, results, columns) : []),
    ...(second ? table('Clocks', CLOCKS_SIDE_BY_SIDE) : clocksOfOne(first)),
    ...factTable(
      'Where the time goes',
      BREAKDOWN_FACTS,
      analyses.map((it) => it.breakdown),
      columns,
    ),
    ...table('Under the profiler', PROFILED_CALL),
    ...table('Throughput', THROUGHPUT),
    ...table('GPU memory', MEMORY),
    ...table('Checks, per call', CROSS_CHECKS),
    ...table('Outside the timing', APART),
    ...table('Output, fingerprints', FINGERPRINTS),
    ...table('Environment', ENVIRONMENT),
    ...table('Telemetry, median', TELEMETRY),
  ];
}
