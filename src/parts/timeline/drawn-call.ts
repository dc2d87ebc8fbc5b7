/** A stretch of the CPU's time. `busy` is time in the call of which no more is known. */
export interface CpuSpan {
  doing: 'launch' | 'work' | 'wait' | 'busy';
  from: number;
  to: number;
  /** What waits, such as ".item()". */
  name?: string;
}

/**
 * Work on a stream. Three kinds stand in where there is no timeline: `unseen` work has an unknown start, a
 * `window` holds work at unknown times, and `total` is the sum of the work in that window.
 */
export interface GpuSpan {
  kind: 'kernel' | 'copy' | 'unseen' | 'window' | 'total';
  from: number;
  to: number;
  launched: number;
  name?: string;
}

export const hasKnownTimes = ({ kind }: GpuSpan): boolean => kind === 'kernel' || kind === 'copy';

/** One call as the lanes show it, in milliseconds since it began. */
export interface DrawnCall {
  cpu: CpuSpan[];
  /** The timed stream first. Each is in order of time. */
  streams: [GpuSpan[], ...GpuSpan[][]];
  launches: number;
  returned: number;
  /** When the call and all its work are over. */
  end: number;
}

/** The call with all its streams merged, for a picture that has room for one GPU lane only. */
export function mergeStreams(call: DrawnCall): DrawnCall {
  return { ...call, streams: [call.streams.flat().sort((a, b) => a.from - b.from)] };
}

export function findLongestPause(stream: GpuSpan[], end: number): [from: number, to: number] {
  const pauses = [...stream, { from: end }].map(({ from }, at): [number, number] => [
    stream[at - 1]?.to ?? 0,
    from,
  ]);
  return pauses.reduce((longest, it) => (it[1] - it[0] > longest[1] - longest[0] ? it : longest));
}
