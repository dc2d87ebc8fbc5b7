// What the CPU and the GPU did under a profiler, be it from a measurement's one call or from a trace.
import { greatest, groups, sort, sum } from 'd3-array';
import * as z from 'zod';
import { sumWorkByLayer } from './trace/layer-totals';

const WORK_KINDS = ['kernel', 'upload', 'readback', 'copy', 'fill'] as const;
export type WorkKind = (typeof WORK_KINDS)[number];

export const WAIT_KINDS = ['readback', 'upload', 'pageable-copy', 'allocator', 'sync'] as const;
export type WaitKind = (typeof WAIT_KINDS)[number];

export const PHASES = ['copy', 'forward', 'backward', 'optimizer'] as const;
export type Phase = (typeof PHASES)[number];

/** The stream that a measurement's events were recorded on. */
export const TIMED_STREAM = '0';

export const US_PER_MS = 1000;

/** One event or, where a saved timeline was too crowded, `count` neighbours that fill `busyUs` of it. */
export interface Span {
  startUs: number;
  durationUs: number;
  count: number;
  busyUs: number;
}

/** What a piece of the GPU's work is, and what asked for it. */
export interface WorkOrigin {
  kind: WorkKind;
  /** The kernel's name for a person, such as "matmul". */
  name: string;
  /** The innermost operator, such as "aten::addmm". The replay of a CUDA graph has none. */
  operator?: string;
  /** Only in a training step. */
  phase?: Phase;
}

/** Where in the model a trace's work ran. */
export interface LayerPlace {
  layer: string;
  /** For each part of that path, a number that tells repeated blocks apart. */
  instances: number[];
  isRecomputed?: boolean;
}

export interface GpuWork extends Span, WorkOrigin {
  device: string;
  stream: string;
  /** Only in a trace: the kernel's full name, a copy's size and the operator's inputs. */
  details?: Pick<OperatorTotal, 'symbol' | 'bytes' | 'shapes' | 'types' | 'args' | 'calls'>;
  place?: LayerPlace;
  /** When the CPU's call began. Absent where the profiler missed that call. */
  launchUs?: number;
}

/** The CPU in a CUDA call that waits for the GPU. */
export interface Wait extends Span {
  kind: WaitKind;
}

export const microseconds = z.number().nonnegative().max(1e15);
export const nonNegativeNumber = z.number().nonnegative();
export const wholeNumber = z.number().int().nonnegative();

/** The classes of torch.optim that take fused=True. */
export const fusableOptimizerSchema = z.enum(['Adam', 'AdamW', 'SGD', 'Adagrad']);

/** All the work of one symbol. Exact, even where spans were joined. */
export const workTotalSchema = z.object({
  kind: z.enum(WORK_KINDS),
  name: z.string(),
  /** What the profiler calls it. Absent for the sum of many cheap ones. */
  symbol: z.string().optional(),
  count: wholeNumber,
  sumUs: microseconds,
  bytes: wholeNumber.optional(),
});
export type WorkTotal = z.infer<typeof workTotalSchema>;

/** All the work of one kernel under one operator, with that operator's inputs where they were recorded. */
export interface OperatorTotal extends WorkTotal, WorkOrigin {
  shapes?: number[][];
  types?: string[];
  /** The settings of a convolution or of fused attention, as the profiler writes them: "[2, 2]", "True". */
  args?: string[];
  /** The operator's calls that began with this kernel, so that a sum over its rows counts each call once. */
  calls?: number;
  /** The layer in which most of this work ran. */
  layer?: string;
}

/** The work of one layer itself, without that of the layers inside it. The backward pass is included. */
export const layerTotalSchema = z.object({
  /** A path such as "layers.*.mlp", where repeated blocks are one. Empty for the work outside any layer. */
  name: z.string(),
  /** How many modules it stands for. */
  count: wholeNumber,
  sumUs: microseconds,
  /** The part that runs the forward pass again, inside the backward pass. */
  recomputedUs: microseconds.optional(),
  /** The part that uploads the layer's own weights. */
  weightsUs: microseconds.optional(),
});
export type LayerTotal = z.infer<typeof layerTotalSchema>;

/** The CPU's part of a call. The work that it launched may end later. */
export interface Call {
  startUs: number;
  returnUs: number;
  endUs: number;
  /** In a trace, the GPU may be busy with earlier work until then. That time is not this call's. */
  queuedUntilUs?: number;
  /** In a trace: it is only what is left of a first call after its set-up. */
  isPartial?: boolean;
  /** In a trace: it follows warm calls, and is slow because it loads a kernel that they did not use. */
  loadsKernel?: boolean;
}

/** A long operator or annotation on the CPU. `under` names the DataLoader or compiler that it ran in. */
export interface HostWork extends Span {
  name: string;
  under?: string;
}

/** What the CPU and the GPU did under a profiler, in order of start. A measurement has one call, from 0. */
export interface Timeline {
  calls: Call[];
  work: GpuWork[];
  launches: Span[];
  waits: Wait[];
  /** Where the CPU was held by the profiler itself, or by set-up inside a trace's only warm call. */
  overhead: Span[];
  totals: WorkTotal[];
  /** The same work as `totals`, split by operator where the file names them. */
  operators: OperatorTotal[];
  /** Absent where the code has no modules or labels, or is compiled. */
  layers?: LayerTotal[];
  /** The time in which any stream had work. */
  busyUs: number;
}

/** A profiler's file. It holds no event timing, so it is never a `Run`. */
export interface Trace {
  kind: 'trace';
  device: { name?: string; capability?: string };
  execution: {
    compiled?: boolean;
    graphed: boolean;
    anomalyMode: boolean;
    fusableOptimizer?: z.infer<typeof fusableOptimizerSchema>;
  };
  hostWork: HostWork[];
  /** When first-call set-up is over, where the trace holds any. */
  setUpUntilUs?: number;
  /** It holds at least one piece of GPU work. */
  timeline: Timeline;
}

/** `bytes` is known only where every row has it. */
export function sumWorkTotals(rows: WorkTotal[]): Pick<WorkTotal, 'count' | 'sumUs' | 'bytes'> {
  const hasBytes = rows.length > 0 && rows.every((it) => it.bytes !== undefined);
  const bytes = hasBytes ? sum(rows, (it) => it.bytes) : undefined;
  return { count: countEvents(rows), sumUs: sum(rows, (it) => it.sumUs), bytes };
}

function findMainLayer(rows: OperatorTotal[]): string | undefined {
  const byLayer = groups(rows, (it) => it.layer);
  return greatest(byLayer, ([, part]) => sum(part, (it) => it.sumUs))?.[0];
}

/** Joins the rows that differ in nothing but their amounts and their layers. The costliest comes first. */
export function mergeOperatorRows<Row extends OperatorTotal>(rows: Row[]): Row[] {
  // A symbol may be thousands of characters long, so it is grouped by first, and not copied into each key.
  const keyOf = (it: Row) =>
    JSON.stringify([it.kind, it.name, it.operator, it.phase, it.shapes, it.types, it.args]);
  const parts = groups(rows, (it) => it.symbol, keyOf).flatMap(([, ofSymbol]) => ofSymbol);
  const joined = parts.flatMap(([, part]) => {
    const [row] = part;
    if (!row) return [];
    const layer = findMainLayer(part);
    const calls = row.calls !== undefined && { calls: sum(part, (it) => it.calls) };
    return { ...row, ...sumWorkTotals(part), ...calls, ...(row.layer !== layer && { layer }) };
  });
  return sort(joined, (it) => -it.sumUs);
}

export function pickWorkOrigin({ kind, name, operator, phase }: WorkOrigin): WorkOrigin {
  return { kind, name, operator, phase };
}

/** A row without its operator. */
export function pickWorkTotal({ kind, name, symbol, count, sumUs, bytes }: OperatorTotal): WorkTotal {
  return { kind, name, symbol, count, sumUs, bytes };
}

/** Sums up a trace's work by kernel, by kernel and operator, and by layer. */
export function sumTraceWork(work: GpuWork[]): Pick<Timeline, 'totals' | 'operators' | 'layers'> {
  const { layers, rowNames } = sumWorkByLayer(work);
  const rows = work.map(({ kind, name, operator, phase, details, place, durationUs }) => {
    const layer = rowNames.get(place?.layer ?? '');
    return { kind, name, operator, phase, count: 1, sumUs: durationUs, layer, ...details };
  });
  const operators = mergeOperatorRows(rows);
  return { totals: mergeOperatorRows(operators.map(pickWorkTotal)), operators, layers };
}

export const isHostCopy = <Work extends { kind: WorkKind }>(
  work: Work,
): work is Work & { kind: 'upload' | 'readback' } => work.kind === 'upload' || work.kind === 'readback';

export function createSpan(startUs: number, durationUs: number): Span {
  return { startUs, durationUs, count: 1, busyUs: durationUs };
}

export function getEndUs({ startUs, durationUs }: Pick<Span, 'startUs' | 'durationUs'>): number {
  return startUs + durationUs;
}

/** How many events these rows stand for. One row may hold many. */
export const countEvents = (rows: { count: number }[]): number => sum(rows, (it) => it.count);

export const countTimelineKernels = ({ totals }: Timeline): number =>
  countEvents(totals.filter((it) => it.kind === 'kernel'));
