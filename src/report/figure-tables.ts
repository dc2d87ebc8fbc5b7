import { mapDefined } from '../common/map-defined';
import type { Analysis } from '../analysis/run-analysis';
import { ASPECTS, readCacheState } from '../analysis/comparison';
import { computeSpread, summarizeKnown } from '../recording/statistics';
import type { Clock, Run } from '../recording/run';
import { formatNumber } from '../common/units';
import { formatComparisonInterval, describeLikeness, describeSpeedup } from '../words/report/comparison';
import {
  formatAmount,
  formatPreciseDuration,
  formatDurationRange,
  formatPrecisePercent,
} from '../words/report/quantities';
import { listComparedRuns, type Result, type RunResult, listRunResults } from './report';
import { type Cell, type RowDefinition, buildTable, makeStrongCell, type Table } from './table';
import {
  formatBandwidth,
  BREAKDOWN_FACTS,
  COPY_FACTS,
  PRECISIONS,
  STEPS_FACT,
  formatTflops,
  TRACE_FACTS,
} from './work-tables';

const CLOCKS = [
  { key: 'submitMs', label: 'Submit', detail: 'what a naive host timer shows' },
  { key: 'eventMs', label: 'Events', detail: 'the time between the CUDA events' },
  { key: 'wallMs', label: 'Wall', detail: 'a host timer that waits for the GPU' },
  { key: 'gpuMs', label: 'GPU alone', detail: 'the call with its launches hidden' },
] as const;

export function listRecordedClocks(run: Run) {
  return CLOCKS.flatMap((it) => mapDefined(run[it.key], (clock) => ({ ...it, clock })) ?? []);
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

const mebibytes = (size: number): string =>
  size < 1 ? `${formatAmount(size * 1024)} KiB` : `${formatAmount(size)} MiB`;
const onOrOff = (on: boolean): string => (on ? 'on' : 'off');
const notTimed = (why: string) => `not timed: ${new Map(Object.entries(WHY_NO_GPU_CLOCK)).get(why) ?? why}`;
const shortHash = (hash: string): string => hash.slice(0, HASH_DIGITS);
const toMinute = (utc: string): string => utc.replace(/T(\d\d:\d\d).*/, ' $1 UTC');

const IDENTITY: RowDefinition<Analysis>[] = [
  ['Workload', ({ run }) => run.workload.name],
  ['Size', ({ run }) => mapDefined(run.workload.size, formatAmount)],
  ['GPU', ({ run }) => run.device.name ?? { text: 'unknown (give --gpu-name)', tone: 'faint' }],
  ['Probe', ({ run }) => PROBES[run.source]],
  ['Measured', ({ run }) => mapDefined(run.measuredAt, toMinute)],
  ['Timed runs', ({ run }) => mapDefined(run.sampleCount, formatAmount)],
  ['Warm-up runs', ({ run }) => mapDefined(run.warmupRuns, formatAmount)],
  ['Cache', ({ run }) => readCacheState(run)],
  ['GPU alone', ({ run }) => mapDefined(run.gpuAlone?.leftOut, notTimed)],
];

const CLOCK_STATISTICS: RowDefinition<Clock>[] = [
  ['median', ({ median }) => makeStrongCell(formatPreciseDuration(median))],
  ['min', ({ min }) => formatPreciseDuration(min)],
  ['p95', ({ p95 }) => formatPreciseDuration(p95)],
  ['max', ({ max }) => formatPreciseDuration(max)],
  ['spread', (clock) => mapDefined(computeSpread(clock), formatPrecisePercent)],
];

const CLOCKS_SIDE_BY_SIDE = CLOCKS.flatMap(({ key, label }): RowDefinition<Analysis>[] => [
  [
    `${label}, median`,
    ({ run }) => mapDefined(run[key], ({ median }) => makeStrongCell(formatPreciseDuration(median))),
  ],
  ['  min to max', ({ run }) => mapDefined(run[key], ({ min, max }) => formatDurationRange(min, max))],
  ['  p95', ({ run }) => mapDefined(run[key]?.p95, formatPreciseDuration)],
  ['  spread', ({ run }) => mapDefined(mapDefined(run[key], computeSpread), formatPrecisePercent)],
]);

const THROUGHPUT: RowDefinition<Analysis>[] = [
  ['TFLOP/s', ({ throughput }) => mapDefined(throughput?.tflops, formatNumber)],
  ['Items/s', ({ throughput }) => mapDefined(throughput?.itemsPerSecond, formatNumber)],
  ['Calls/s', ({ throughput }) => mapDefined(throughput?.callsPerSecond, formatNumber)],
  [
    '  sustained',
    ({ slowTail }) => slowTail && { text: formatNumber(1000 / slowTail.meanMs), tone: 'warning' },
  ],
];

const MEMORY: RowDefinition<Analysis>[] = [
  ['Taken by a call', ({ run }) => mapDefined(run.memory?.callMiB, mebibytes)],
  ['Peak in all', ({ run }) => mapDefined(run.memory?.peakMiB, mebibytes)],
  ['Free at the peak', ({ run }) => mapDefined(run.memory?.freeMiB, mebibytes)],
];

const PEAKS: RowDefinition<Analysis>[] = [
  ...PRECISIONS.map(({ key, label }): RowDefinition<Analysis> => [
    label,
    ({ run }) => mapDefined(run.peaks?.[key], formatTflops),
  ]),
  ['Memory', ({ run }) => mapDefined(run.peaks?.gbPerSecond, formatBandwidth)],
  [
    'Trusted',
    ({ run, peaks }) =>
      run.peaks && (peaks ? undefined : { text: 'no: the GPU was shared', tone: 'warning' }),
  ],
];

const CROSS_CHECKS: RowDefinition<Analysis>[] = [
  ['Batch, events', ({ run }) => mapDefined(run.batch?.eventMs, formatPreciseDuration)],
  ['Batch, wall', ({ run }) => mapDefined(run.batch?.wallMs, formatPreciseDuration)],
  ['Calls in the batch', ({ run }) => mapDefined(run.batch?.calls, formatAmount)],
  ['Empty call, events', ({ run }) => mapDefined(run.emptyCall?.eventMs, formatPreciseDuration)],
  ['Empty call, wall', ({ run }) => mapDefined(run.emptyCall?.wallMs, formatPreciseDuration)],
];

const PROFILED_CALL: RowDefinition<Analysis>[] = [
  ['Kernels', ({ run }) => mapDefined(run.kernels?.count, formatAmount)],
  ['Kernel time', ({ run }) => mapDefined(run.kernels?.sumMs, formatPreciseDuration)],
  ...COPY_FACTS,
];

const APART: RowDefinition<Analysis>[] = [
  ['First call', ({ run }) => mapDefined(run.firstCallMs, formatPreciseDuration)],
  ['Set-up', ({ run }) => mapDefined(run.phases?.setupMs, formatPreciseDuration)],
  ['Upload', ({ run }) => mapDefined(run.phases?.uploadMs, formatPreciseDuration)],
  ['Read-back', ({ run }) => mapDefined(run.phases?.readbackMs, formatPreciseDuration)],
];

const FINGERPRINTS: RowDefinition<Analysis>[] = [
  ['Output', ({ run }) => mapDefined(run.output, outputCell)],
  ['Output SHA-256', ({ run }) => mapDefined(run.output?.sha256, shortHash)],
  ['Workload hash', ({ run }) => mapDefined(run.workload.fingerprint, shortHash)],
  ['Input hash', ({ run }) => mapDefined(run.workload.inputFingerprint, shortHash)],
];

const ENVIRONMENT: RowDefinition<Analysis>[] = [
  ['Driver', ({ run }) => run.device.driver],
  ['CUDA', ({ run }) => run.software?.cuda],
  ['cuDNN', ({ run }) => run.software?.cudnn],
  ['PyTorch', ({ run }) => run.software?.torch],
  ['TF32 in matmul', ({ run }) => mapDefined(run.software?.tf32Matmul, onOrOff)],
  ['TF32 in cuDNN', ({ run }) => mapDefined(run.software?.tf32Cudnn, onOrOff)],
  ['Power limit', ({ run }) => mapDefined(run.device.powerLimitW, (watts) => `${formatAmount(watts)} W`)],
  ['Launch blocking', ({ run }) => mapDefined(run.conditions?.launchBlocking, onOrOff)],
  ['Profiler', ({ run }) => mapDefined(run.conditions?.profiled, onOrOff)],
  ['Other processes', ({ run }) => mapDefined(run.conditions?.otherProcesses, formatAmount)],
];

function gaugeCell(run: Run, { key, unit }: Gauge): string | undefined {
  return mapDefined(summarizeKnown(run.telemetry?.[key]), ({ min, median, max }) => {
    const whole = (value: number): string => formatAmount(Math.round(value));
    const range = whole(min) === whole(max) ? '' : ` (${whole(min)}–${whole(max)})`;
    return `${whole(median)}${unit}${range}`;
  });
}

function slowdownCell({ run, findings }: Analysis): string | Cell | undefined {
  if (findings.some((it) => it.code === 'throttled')) return { text: 'throttled', tone: 'warning' };
  return run.telemetry?.slowdownMask?.some((mask) => mask !== null) ? 'none' : undefined;
}

const TELEMETRY: RowDefinition<Analysis>[] = [
  ...GAUGES.map((gauge): RowDefinition<Analysis> => [gauge.label, ({ run }) => gaugeCell(run, gauge)]),
  ['Slowdown', slowdownCell],
  ['Readings', ({ run }) => mapDefined(run.telemetry?.atMs.length, formatAmount)],
];

const AGAINST_BASELINE: RowDefinition<RunResult>[] = [
  ['Speed-up', describeSpeedup],
  ['  99% interval', (it) => formatComparisonInterval(it) ?? (it.isBaseline && it.analysis.run.pair && '')],
  ...ASPECTS.map((aspect): RowDefinition<RunResult> => [
    `  ${aspect}`,
    (result) => describeLikeness(result, aspect),
  ]),
];

function clocksOfOne({ analysis: { run } }: RunResult): Table[] {
  const clocks = listRecordedClocks(run).map((it) => it.clock);
  const labels = listRecordedClocks(run).map((it) => it.label);
  return buildTable('Clocks', CLOCK_STATISTICS, clocks, labels);
}

/** Makes tables with a column for each of `some` results. The columns have headings if there are `many`. */
function tableMaker<Each extends Result>(some: Each[], many: boolean) {
  const analyses = some.map((it) => it.analysis);
  return (title: string, facts: RowDefinition<Each['analysis']>[]) =>
    buildTable(title, facts, analyses, many ? some.map((it) => it.name) : []);
}

/** All that the files recorded: the runs' tables, and the traces'. */
export function buildFigureTables(results: Result[]): [ofRuns: Table[], ofTraces: Table[]] {
  const [runs, traces] = [listRunResults(results), results.filter((it) => it.kind === 'trace')];
  const table = tableMaker(runs, results.length > 1);
  const traceTable = tableMaker(traces, results.length > 1);
  const compared = listComparedRuns(runs).length > 0 ? runs : [];
  const ofRuns = [
    table('Measurement', IDENTITY),
    buildTable(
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
