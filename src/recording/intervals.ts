// Arithmetic on stretches of time: merging those that overlap, subtracting some from others, and adding them up.
import { bisector, sum } from 'd3-array';
import { getEndUs, type Span } from './timeline';

type Interval = [start: number, end: number];
/** The intervals are in order, and no two of them touch. */
export type Intervals = Interval[];

export function mergeIntervals(intervals: Interval[]): Intervals {
  const merged: Intervals = [];
  for (const [start, end] of intervals.toSorted((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}

/** The time in which any of the spans ran. */
export function mergeSpans(spans: Span[]): Intervals {
  return mergeIntervals(spans.map((span) => [span.startUs, getEndUs(span)]));
}

const byEnd = bisector(([, end]: Interval) => end);

/** The parts of `intervals` that lie outside all the `holes`. It visits only the holes that cut into them. */
export function subtractIntervals(intervals: Intervals, holes: Intervals): Intervals {
  const remaining: Intervals = [];
  for (const [start, end] of intervals) {
    let from = start;
    let holeIndex = byEnd.right(holes, start);
    for (let hole = holes[holeIndex]; hole && hole[0] < end; hole = holes[++holeIndex]) {
      const [holeStart, holeEnd] = hole;
      if (holeStart > from) remaining.push([from, holeStart]);
      from = holeEnd;
    }
    if (from < end) remaining.push([from, end]);
  }
  return remaining;
}

export function sumIntervalLengths(intervals: Intervals): number {
  return sum(intervals, ([start, end]) => end - start);
}

/** How long any of the spans ran. Time in which several overlap counts once. */
export function measureCoveredUs(spans: Span[]): number {
  return sumIntervalLengths(mergeSpans(spans));
}
