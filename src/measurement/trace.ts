export type WorkKind = 'kernel' | 'upload' | 'readback' | 'copy' | 'fill';

/** One thing that a GPU did. Times are in microseconds on the trace's own clock. */
export interface GpuWork {
  kind: WorkKind;
  name: string;
  /** The GPU's number in the trace. */
  device: string;
  startUs: number;
  durationUs: number;
  /** When the CPU's call began. Absent where the trace lacks that call. */
  launchUs?: number;
  bytes?: number;
}

/** What a profiler saw. It holds no event timing, so it is never a `Run`. */
export interface Trace {
  kind: 'trace';
  device: { name?: string };
  /** Never empty. */
  work: GpuWork[];
}
