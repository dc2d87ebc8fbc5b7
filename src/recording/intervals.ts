import { sum } from 'd3-array';
import { getEndUs, type Span } from './timeline';

type Interval = [start: number, end: number];
/** In order, with no two touching. */
export type Intervals = Interval[];

export function mergeIntervals(intervals: Interval[]): Intervals {
  const joined: Intervals = [];
  for (const [start, end] of intervals.toSorted((a, b) => a[0] - b[0])) {
    const last = joined.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else joined.push([start, end]);
  }
  return joined;
}

/** The time in which any of the spans ran. */
export function mergeSpans(spans: Span[]): Intervals {
  return mergeIntervals(spans.map((span) => [span.startUs, getEndUs(span)]));
}

export function subtractIntervals(whole: Intervals, holes: Intervals): Intervals {
  const rest: Intervals = [];
  let next = 0;
  for (const [start, end] of whole) {
    let from = start;
    for (let hole = holes[next]; hole && hole[0] < end; hole = holes[++next]) {
      if (hole[0] > from) rest.push([from, hole[0]]);
      from = Math.max(from, hole[1]);
      if (from > end) break;
    }
    if (from < end) rest.push([from, end]);
  }
  return rest;
}

export function sumIntervalLengths(intervals: Intervals): number {
  return sum(intervals, ([start, end]) => end - start);
}
