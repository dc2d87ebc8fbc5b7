import { ifKnown } from '../common/if-known';
import type { Analysis } from '../measurement/analysis/analyze';
import { ASPECTS, cacheOf } from '../measurement/analysis/comparison';
import { spreadOf, summarizeKnown } from '../measurement/analysis/statistics';
import type { Clock, Run } from '../measurement/run';
import { formatNumber } from '../common/units';
import { intervalText, likenessCell, speedupCell } from './comparison-words';
import { amount, duration, durationRange, percent } from './quantities';
import { comparedIn, type Result, type RunResult, runsOf } from './report';
import { type Cell, type Fact, factTable, strong, type Table } from './table';
import {
  bandwidthText,
  BREAKDOWN_FACTS,
  COPY_FACTS,
  PRECISIONS,
  STEPS_FACT,
  tflopsText,
  TRACE_FACTS,
} from './work-tables';

const CLOCKS = [
  { key: 'submitMs', label: 'Submit', detail: 'what a naive host timer shows' },
  { key: 'eventMs', label: 'Events', detail: 'the time between the CUDA events' },
  { key: 'wallMs', label: 'Wall', detail: 'a host timer that waits for the GPU' },
  { key: 'gpuMs', label: 'GPU alone', detail: 'the call with its launches hidden' },
] as const;

export function clocksOf(run: Run) {
  return CLOCKS.flatMap((it) => ifKnown(run[it.key], (clock) => ({ ...it, clock })) ?? []);
}

export const GAUGES = [
  { key: 'smClockMHz', label: 'SM clock', unit: ' MHz' },
  { key: 'memoryClockMHz', label: 'Memory clock', unit: ' MHz' },
  { key: 'powerW', label: 'Power', unit: ' W' },
  { key: 'loadPercent', label: 'Load', unit: '%' },
  { key: 'memoryUsedMiB', label: 'Memory used', unit: ' MiB' },
] as const;

export type Gauge = (typeof GAUGES)[number];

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
const notTimed = (why: string) => `not timed: ${new Map(Object.entries(WHY_NO_GPU_CLOCK)).get(why) ?? why}`;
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
  ['GPU alone', ({ run }) => ifKnown(run.gpuAlone?.leftOut, notTimed)],
];

const CLOCK_STATISTICS: Fact<Clock>[] = [
  ['median', ({ median }) => strong(duration(median))],
  ['min', ({ min }) => duration(min)],
  ['p95', ({ p95 }) => duration(p95)],
  ['max', ({ max }) => duration(max)],
  ['spread', (clock) => ifKnown(spreadOf(clock), percent)],
];

const CLOCKS_SIDE_BY_SIDE = CLOCKS.flatMap(({ key, label }): Fact<Analysis>[] => [
  [`${label}, median`, ({ run }) => ifKnown(run[key], ({ median }) => strong(duration(median)))],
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
  ['Free at the peak', ({ run }) => ifKnown(run.memory?.freeMiB, mebibytes)],
];

const PEAKS: Fact<Analysis>[] = [
  ...PRECISIONS.map(({ key, label }): Fact<Analysis> => [
    label,
    ({ run }) => ifKnown(run.peaks?.[key], tflopsText),
  ]),
  ['Memory', ({ run }) => ifKnown(run.peaks?.gbPerSecond, bandwidthText)],
  [
    'Trusted',
    ({ run, peaks }) =>
      run.peaks && (peaks ? undefined : { text: 'no: the GPU was shared', tone: 'warning' }),
  ],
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
  ...COPY_FACTS,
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

function gaugeCell(run: Run, { key, unit }: Gauge): string | undefined {
  return ifKnown(summarizeKnown(run.telemetry?.[key]), ({ min, median, max }) => {
    const whole = (value: number): string => amount(Math.round(value));
    const range = whole(min) === whole(max) ? '' : ` (${whole(min)}–${whole(max)})`;
    return `${whole(median)}${unit}${range}`;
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

const AGAINST_BASELINE: Fact<RunResult>[] = [
  ['Speed-up', speedupCell],
  ['  99% interval', (it) => intervalText(it) ?? (it.isBaseline && it.analysis.run.pair && '')],
  ...ASPECTS.map((aspect): Fact<RunResult> => [`  ${aspect}`, (result) => likenessCell(result, aspect)]),
];

function clocksOfOne({ analysis: { run } }: RunResult): Table[] {
  const clocks = clocksOf(run).map((it) => it.clock);
  const labels = clocksOf(run).map((it) => it.label);
  return factTable('Clocks', CLOCK_STATISTICS, clocks, labels);
}

/** Makes tables with a column for each of `some` results. The columns have headings if there are `many`. */
function tableMaker<Each extends Result>(some: Each[], many: boolean) {
  const analyses = some.map((it) => it.analysis);
  return (title: string, facts: Fact<Each['analysis']>[]) =>
    factTable(title, facts, analyses, many ? some.map((it) => it.name) : []);
}

/** All that the files recorded: the runs' tables, and the traces'. */
export function tablesOf(results: Result[]): [ofRuns: Table[], ofTraces: Table[]] {
  const [runs, traces] = [runsOf(results), results.filter((it) => it.kind === 'trace')];
  const table = tableMaker(runs, results.length > 1);
  const traceTable = tableMaker(traces, results.length > 1);
  const compared = comparedIn(runs).length > 0 ? runs : [];
  const ofRuns = [
    table('Measurement', IDENTITY),
    factTable(
      'Against the baseline',
      AGAINST_BASELINE,
      compared,
      runs.map((it) => it.name),
    ),
    runs.length > 1 ? table('Clocks', CLOCKS_SIDE_BY_SIDE) : runs.flatMap(clocksOfOne),
    table('Where the time goes', BREAKDOWN_FACTS),
    table('Under the profiler', PROFILED_CALL),
    table('Throughput', THROUGHPUT),
    table("The card's peaks", PEAKS),
    table('GPU memory', MEMORY),
    table('Checks, per call', CROSS_CHECKS),
    table('Outside the timing', APART),
    table('Output, fingerprints', FINGERPRINTS),
    table('Environment', ENVIRONMENT),
    table('Telemetry, median', TELEMETRY),
  ];
  const ofTraces = [
    traceTable('The whole trace', TRACE_FACTS),
    traceTable('All steps, summed', [STEPS_FACT, ...BREAKDOWN_FACTS]),
  ];
  return [ofRuns.flat(), ofTraces.flat()];
}
