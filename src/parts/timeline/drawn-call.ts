// The data that a timeline draws: what the CPU and each GPU stream did during one call of the workload.
// All times are in milliseconds since the call began.
import { greatest, sort } from 'd3-array';

export interface CpuSpan {
  /**
   * The CPU launches GPU work, does other work of its own, or waits for the GPU. It is `busy` if the recording
   * does not say which of these it did.
   */
  doing: 'launch' | 'work' | 'wait' | 'busy';
  from: number;
  to: number;
  /** For a wait, the function that waits, such as ".item()". */
  name?: string;
}

export interface GpuSpan {
  /**
   * A `kernel` or a `copy` ran exactly during this span. The other kinds are for recordings with no timeline:
   * - `unseen` work ends with the span, but its start is unknown;
   * - a `window` holds work that ran at unknown times within it;
   * - a `total` is as long as all the work in that window together.
   */
  kind: 'kernel' | 'copy' | 'unseen' | 'window' | 'total';
  from: number;
  to: number;
  /** When the CPU launched this work. */
  launched: number;
  name?: string;
}

export const hasKnownTimes = ({ kind }: GpuSpan): boolean => kind === 'kernel' || kind === 'copy';

export interface DrawnCall {
  cpu: CpuSpan[];
  /** The work of each stream, in order of time. The first stream is the one that was timed. */
  streams: [GpuSpan[], ...GpuSpan[][]];
  /** How many times the call launches GPU work. */
  launches: number;
  /** When the call returns on the CPU. */
  returned: number;
  /** When both the call and all its GPU work are over. */
  end: number;
}

/** Puts the work of all streams on one, for a picture that has room for only one GPU lane. */
export function mergeStreams(call: DrawnCall): DrawnCall {
  return { ...call, streams: [sort(call.streams.flat(), (span) => span.from)] };
}

type Pause = [from: number, to: number];

/** Finds the longest time for which a stream is idle, including before its first work and after its last. */
export function findLongestPause(stream: GpuSpan[], callEnd: number): Pause {
  const pauseEnds = [...stream.map((span) => span.from), callEnd];
  const pauses = pauseEnds.map((end, index): Pause => [stream[index - 1]?.to ?? 0, end]);
  return greatest(pauses, ([from, to]) => to - from) ?? [0, callEnd];
}
