// Says where the report shows each field of a run's file. To show a new field, add one row to FIELD_ROWS:
//
//   'memory.reservedMiB': ['GPU memory', 'Reserved', formatMebibytes],
//
// The terminal and the page both draw that row. The JSON repeats the file's fields and needs no change. Until
// a new field of the schema has a row or is listed in FieldWithoutRow, `tsc` fails here and names the field.
import { readCacheState } from '../analysis/likeness';
import type { Run } from '../recording/run';
import type { Measurement } from '../recording/schema/measurement';
import { PRECISION_NAMES } from '../words/report/phrases';
import {
  formatAmount,
  formatBandwidth,
  formatMebibytes,
  formatPreciseDuration,
  formatTflops,
} from '../words/report/quantities';
import {
  describeOutputCheck,
  explainMissingGpuClock,
  formatOnOrOff,
  PROBE_NAMES,
  UNKNOWN_GPU,
} from '../words/report/recorded-values';
import type { CellValue, RowDefinition } from './table';

/** The tables of a run, in the order in which they are shown. figure-tables.ts adds the computed rows. */
export const RUN_TABLE_TITLES = [
  'Measurement',
  'Where the time goes',
  'Under the profiler',
  'Throughput',
  "The card's peaks",
  'GPU memory',
  'Checks, per call',
  'Outside the timing',
  'Output, fingerprints',
  'Environment',
  'Telemetry, median',
] as const;

export type RunTableTitle = (typeof RUN_TABLE_TITLES)[number];

const keepText = (text: string) => text;
const shortenHash = (hash: string) => hash.slice(0, 12);
const formatToMinute = (isoTime: string) => isoTime.replace(/T(\d\d:\d\d).*/, ' $1 UTC');

/**
 * Each row is [table, label, format]. A table shows its rows in this order, and only those that a file has.
 */
const FIELD_ROWS: FieldRows = {
  'workload.name': ['Measurement', 'Workload', keepText],
  'workload.size': ['Measurement', 'Size', formatAmount],
  'device.name': ['Measurement', 'GPU', keepText, () => UNKNOWN_GPU],
  source: ['Measurement', 'Probe', (source) => PROBE_NAMES[source]],
  measuredAt: ['Measurement', 'Measured', formatToMinute],
  sampleCount: ['Measurement', 'Timed runs', formatAmount],
  warmupRuns: ['Measurement', 'Warm-up runs', formatAmount],
  'conditions.cache': ['Measurement', 'Cache', keepText, readCacheState],
  'gpuAlone.leftOut': ['Measurement', 'GPU alone', explainMissingGpuClock],

  'kernels.count': ['Under the profiler', 'Kernels', formatAmount],
  'kernels.sumMs': ['Under the profiler', 'Kernel time', formatPreciseDuration],
  // With a timeline, "Where the time goes" has the waiting of the timed calls, and a second figure would
  // confuse.
  'kernels.waitMs': [
    'Under the profiler',
    'CPU waiting',
    (ms, run) => (run.timeline ? undefined : formatPreciseDuration(ms)),
  ],

  'peaks.halfTflops': ["The card's peaks", PRECISION_NAMES.halfTflops, formatTflops],
  'peaks.tf32Tflops': ["The card's peaks", PRECISION_NAMES.tf32Tflops, formatTflops],
  'peaks.fp32Tflops': ["The card's peaks", PRECISION_NAMES.fp32Tflops, formatTflops],
  'peaks.fp64Tflops': ["The card's peaks", PRECISION_NAMES.fp64Tflops, formatTflops],
  'peaks.gbPerSecond': ["The card's peaks", 'Memory', formatBandwidth],

  'memory.callMiB': ['GPU memory', 'Taken by one run', formatMebibytes],
  'memory.peakMiB': ['GPU memory', 'Peak in all', formatMebibytes],
  'memory.freeMiB': ['GPU memory', 'Free at the peak', formatMebibytes],

  'batch.eventMs': ['Checks, per call', 'Batch, events', formatPreciseDuration],
  'batch.wallMs': ['Checks, per call', 'Batch, wall', formatPreciseDuration],
  'batch.calls': ['Checks, per call', 'Calls in the batch', formatAmount],
  'emptyCall.eventMs': ['Checks, per call', 'Empty call, events', formatPreciseDuration],
  'emptyCall.wallMs': ['Checks, per call', 'Empty call, wall', formatPreciseDuration],

  firstCallMs: ['Outside the timing', 'First call', formatPreciseDuration],
  'phases.setupMs': ['Outside the timing', 'Set-up', formatPreciseDuration],
  'phases.uploadMs': ['Outside the timing', 'Upload', formatPreciseDuration],
  'phases.readbackMs': ['Outside the timing', 'Read-back', formatPreciseDuration],

  'output.check': [
    'Output, fingerprints',
    'Output',
    (check, run) => describeOutputCheck(check, run.output?.notFinite),
  ],
  'output.sha256': ['Output, fingerprints', 'Output SHA-256', shortenHash],
  'workload.fingerprint': ['Output, fingerprints', 'Workload hash', shortenHash],
  'workload.inputFingerprint': ['Output, fingerprints', 'Input hash', shortenHash],

  'device.driver': ['Environment', 'Driver', keepText],
  'software.cuda': ['Environment', 'CUDA', keepText],
  'software.cudnn': ['Environment', 'cuDNN', keepText],
  'software.torch': ['Environment', 'PyTorch', keepText],
  'software.tf32Matmul': ['Environment', 'TF32 in matmul', formatOnOrOff],
  'software.tf32Cudnn': ['Environment', 'TF32 in cuDNN', formatOnOrOff],
  'device.powerLimitW': ['Environment', 'Power limit', (watts) => `${formatAmount(watts)} W`],
  'conditions.launchBlocking': ['Environment', 'Launch blocking', formatOnOrOff],
  'conditions.profiled': ['Environment', 'Profiler', formatOnOrOff],
  'lineCosts.leftOut': ['Environment', 'Lines', (reason) => `not traced (${reason})`],
  'conditions.otherProcesses': ['Environment', 'Other processes', formatAmount],
};

/**
 * These fields are in the JSON, and reach the terminal and the page only through what the analysis makes of
 * them.
 */
type FieldWithoutRow =
  | 'version'
  | 'recordingId'
  | 'device.capability'
  | `workload.${'flops' | 'items'}`
  | `output.${'hashesAll' | 'notFinite'}`
  | 'conditions.afterProfiler'
  | 'gpuAlone.emptyMs'
  | `autograd.${'graph' | 'backward' | 'training'}`
  | `execution.${'compiled' | 'graphed' | 'recompiles' | 'hitRecompileLimit' | 'hasTriton' | 'jitsAnew'}`
  | `execution.${'anomalyMode' | 'cudnnBenchmark' | 'shapesChange' | 'fusableOptimizer' | 'arrays'}`
  | `execution.${'staticCacheCompiles' | 'takesLogitsToKeep' | 'startsWorkers'}`
  | `script.${string}`
  | 'syncs'
  | `cpuLines.${'usual' | 'slow'}`
  | `lineCosts.${'usual' | 'slow'}.${string}`
  | 'lineCosts.order'
  | `pair.${'id' | 'side' | 'switches' | `outputs.${string}`}`
  | 'trials';

/** Each series under `samples` in the file is a clock, and the report shows its statistics. */
export const CLOCKS: Record<ClockKey, { label: string; detail: string }> = {
  submitMs: { label: 'Submit', detail: 'what a timer with no sync shows' },
  eventMs: { label: 'Events', detail: 'the time between the CUDA events' },
  wallMs: { label: 'Wall', detail: 'what a timer with a sync shows' },
  gpuMs: { label: 'GPU alone', detail: 'the call with its launches hidden' },
  freeMs: { label: 'Free', detail: "a step as the script's loop runs freely" },
};

/** Each series under `telemetry` in the file is a gauge, and the report shows its median and its range. */
export const GAUGES: Record<GaugeKey, { label: string; unit: string }> = {
  smClockMHz: { label: 'SM clock', unit: ' MHz' },
  memoryClockMHz: { label: 'Memory clock', unit: ' MHz' },
  powerW: { label: 'Power', unit: ' W' },
  loadPercent: { label: 'Load', unit: '%' },
  memoryUsedMiB: { label: 'Memory used', unit: ' MiB' },
};

export type ClockKey = keyof Measurement['samples'];
export type GaugeKey = Exclude<keyof NonNullable<Run['telemetry']>, 'atMs' | 'slowdownMask'>;

export const CLOCK_KEYS = Object.keys(CLOCKS) as ClockKey[];
export const GAUGE_KEYS = Object.keys(GAUGES) as GaugeKey[];

type FieldRow<Value> = [
  table: RunTableTitle,
  label: string,
  format: (value: Value, run: Run) => CellValue,
  /** What the row shows if the file lacks the field. */
  ifMissing?: (run: Run) => CellValue,
];

/**
 * Lists the fields of nested objects with their types, such as `{ path: 'memory.callMiB'; value: number }`.
 */
type ListFields<Group, Prefix extends string = ''> = {
  [Key in keyof Group & string]: NonNullable<Group[Key]> extends string | number | boolean | unknown[]
    ? { path: `${Prefix}${Key}`; value: NonNullable<Group[Key]> }
    : ListFields<NonNullable<Group[Key]>, `${Prefix}${Key}.`>;
}[keyof Group & string];

type RecordedField = ListFields<Omit<Run, 'kind' | ClockKey | 'telemetry' | 'timeline'>>;

type FieldRows = {
  [Field in RecordedField as Exclude<Field['path'], FieldWithoutRow>]: FieldRow<Field['value']>;
};

function readField(run: Run, path: string): unknown {
  return path
    .split('.')
    .reduce<unknown>((group, key) => (group as Record<string, unknown> | undefined)?.[key], run);
}

/** Lists the rows of FIELD_ROWS that belong to one table. */
export function listRecordedRows(title: RunTableTitle): RowDefinition<{ run: Run }>[] {
  // The type FieldRows has already checked that each row's format takes the value of its own field.
  const rows = Object.entries(FIELD_ROWS) as [path: string, row: FieldRow<unknown>][];
  return rows
    .filter(([, [table]]) => table === title)
    .map(([path, [, label, format, ifMissing]]) => [
      label,
      ({ run }) => {
        const value = readField(run, path);
        return value === undefined ? ifMissing?.(run) : format(value, run);
      },
    ]);
}
