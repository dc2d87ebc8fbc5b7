// A timeline is what the CPU and the GPU did under a profiler. A measurement has one for a single call, and a
// trace has one for all its calls. schema/timeline.ts says how a file stores it.
import { sum } from 'd3-array';
import {
  type LayerTotal,
  type OperatorRow,
  PHASES,
  type SavedTimeline,
  WAIT_KINDS,
  type WorkTotal,
} from './schema/timeline';
import type { SavedStep } from './schema/trace-step';

export { type LayerTotal, PHASES, WAIT_KINDS, type WorkTotal };
export type WorkKind = WorkTotal['kind'];
export type WaitKind = (typeof WAIT_KINDS)[number];
export type Phase = (typeof PHASES)[number];

/** The stream on which a measurement's CUDA events were recorded. */
export const TIMED_STREAM = '0';

export const US_PER_MS = 1000;

/** One event. In a crowded saved timeline, it is `count` neighbouring events that fill `busyUs` of its duration. */
export interface Span {
  startUs: number;
  durationUs: number;
  count: number;
  busyUs: number;
}

/** What a kernel, copy or fill is, and what asked for it. */
export interface WorkOrigin {
  kind: WorkKind;
  /** The kernel's short name, such as "matmul". */
  name: string;
  /** The innermost operator, such as "aten::addmm". The replay of a CUDA graph has none. */
  operator?: string;
  /** Only the work of a training step has a phase. */
  phase?: Phase;
}

/** Where in the model the work of a trace ran. */
export interface LayerPlace {
  /** A path such as "layers.*.mlp". */
  layer: string;
  /** For each part of that path, a number that tells repeated blocks apart. */
  instances: number[];
  /** The work belongs to a forward pass that checkpointing runs again. */
  isRecomputed?: boolean;
}

/** A kernel, copy or fill on the GPU. */
export interface GpuWork extends Span, WorkOrigin {
  device: string;
  stream: string;
  /** The kernel's symbol, a copy's size and the operator's inputs. Only a trace has these. */
  details?: Pick<OperatorTotal, 'symbol' | 'bytes' | 'shapes' | 'types' | 'args' | 'calls'>;
  place?: LayerPlace;
  /** When the CPU began to launch the work. It is absent where the profiler missed the launch. */
  launchUs?: number;
}

/** A CUDA call in which the CPU waits for the GPU. */
export interface Wait extends Span {
  kind: WaitKind;
}

/** The sum of the work of one kernel under one operator, with the operator's inputs where they were recorded. */
export interface OperatorTotal extends WorkTotal, WorkOrigin, Omit<OperatorRow, 'name' | 'total'> {}

/** One call of the user's code. */
export interface Call {
  startUs: number;
  /** When the CPU's part was over. */
  returnUs: number;
  /** When the CPU's part and all the work that it launched were over. */
  endUs: number;
  /** In a trace, the GPU may be busy with earlier calls until then. That time does not count for this call. */
  queuedUntilUs?: number;
  /** In a trace: this is only what follows the set-up of the first call. */
  isPartial?: boolean;
  /** In a trace: the call follows warm calls, and is slow because it loads a kernel that they did not use. */
  loadsKernel?: boolean;
}

/** A long operator or label on the CPU. */
export interface HostWork extends Span {
  name: string;
  /** The DataLoader or compiler in which it ran. */
  under?: string;
}

/** The fields that a `Timeline` takes from a file unchanged. */
type StoredFields = Omit<SavedTimeline, 'returnUs' | 'operators' | 'work' | 'launches' | 'waits'>;

/** Each list of spans is in order of start. A measurement's single call starts at 0. */
export interface Timeline extends StoredFields {
  calls: Call[];
  work: GpuWork[];
  launches: Span[];
  waits: Wait[];
  /** Where the CPU was held up by the profiler itself, or by set-up inside a trace's only warm call. */
  overhead: Span[];
  /** The same work as `totals`, split by operator where the file names the operators. */
  operators: OperatorTotal[];
}

/** A file from torch.profiler. It holds no timing by CUDA events, so it is never a `Run`. */
export interface Trace extends Pick<SavedStep['traceStep'], 'device' | 'execution'> {
  kind: 'trace';
  hostWork: HostWork[];
  /** When the set-up of the first calls is over, if the trace holds any. */
  setUpUntilUs?: number;
  /** It holds at least one kernel, copy or fill. */
  timeline: Timeline;
}

export function createSpan(startUs: number, durationUs: number): Span {
  return { startUs, durationUs, count: 1, busyUs: durationUs };
}

export function sumDurations(work: GpuWork[]): number {
  return sum(work, (piece) => piece.durationUs);
}

export function getEndUs({ startUs, durationUs }: Pick<Span, 'startUs' | 'durationUs'>): number {
  return startUs + durationUs;
}

/** When the work was launched or, where the profiler missed the launch, when it started. */
export function getLaunchUs(work: GpuWork): number {
  return work.launchUs ?? work.startUs;
}

/** How long a call took, without the time in which the GPU still ran earlier calls. */
export function measureCallUs(call: Call): number {
  return call.endUs - Math.max(call.startUs, call.queuedUntilUs ?? 0);
}

/** Whether the work copies between the CPU's memory and the GPU's. */
export function isHostCopy<Work extends { kind: WorkKind }>(
  work: Work,
): work is Work & { kind: 'upload' | 'readback' } {
  return work.kind === 'upload' || work.kind === 'readback';
}

/** How many events these rows stand for. One row may hold many. */
export function countEvents(rows: { count: number }[]): number {
  return sum(rows, (row) => row.count);
}

export function countTimelineKernels({ totals }: Timeline): number {
  return countEvents(totals.filter((total) => total.kind === 'kernel'));
}

/** Adds up rows. The sum has `bytes` only if every row has. */
export function sumWorkTotals(rows: WorkTotal[]): Pick<WorkTotal, 'count' | 'sumUs' | 'bytes'> {
  const hasBytes = rows.length > 0 && rows.every((row) => row.bytes !== undefined);
  const bytes = hasBytes ? sum(rows, (row) => row.bytes) : undefined;
  return { count: countEvents(rows), sumUs: sum(rows, (row) => row.sumUs), bytes };
}
