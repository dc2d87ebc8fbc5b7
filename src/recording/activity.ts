import { greatest, groups, sum } from 'd3-array';
import * as z from 'zod';
import {
  nonNegativeNumber,
  getEndUs,
  countEvents,
  type Timeline,
  US_PER_MS,
  type Wait,
  WAIT_KINDS,
} from './timeline';
import {
  mergeSpans,
  type Intervals,
  sumIntervalLengths,
  mergeIntervals,
  subtractIntervals,
} from './intervals';

/** Between two launches a framework takes 5 to 150 µs under a profiler. A pause this long is other work. */
const LONG_PAUSE_US = 500;

/** What the GPU and the CPU did in a timeline, on the profiler's clock but without its own stalls. */
export const activity = z.object({
  totalMs: nonNegativeNumber,
  busyMs: nonNegativeNumber,
  /** Kernels, copies and fills. */
  pieces: nonNegativeNumber,
  launches: nonNegativeNumber,
  /** The CPU's time inside the calls. The next three are parts of it. */
  hostMs: nonNegativeNumber,
  waitMs: nonNegativeNumber,
  /** Outside any CUDA call: the framework's work for a launch, or something else. */
  pauseMs: nonNegativeNumber,
  longPauseMs: nonNegativeNumber,
  /** The part of the long pauses in which the GPU had nothing to do. */
  idlePauseMs: nonNegativeNumber,
  /** The sort of wait that takes the longest. */
  waitKind: z.enum(WAIT_KINDS).optional(),
  /** The GPU's work up to the end of the last wait: no wait can be longer. */
  awaitedMs: nonNegativeNumber,
});
export type Activity = z.infer<typeof activity>;

const ms = (intervals: Intervals) => sumIntervalLengths(intervals) / US_PER_MS;

const findCpuIntervals = ({ calls, overhead }: Timeline) =>
  subtractIntervals(mergeIntervals(calls.map((it) => [it.startUs, it.returnUs])), mergeSpans(overhead));

const findPauses = (timeline: Timeline) =>
  subtractIntervals(findCpuIntervals(timeline), mergeSpans([...timeline.launches, ...timeline.waits]));

/** Where the CPU did other work than launching or waiting. */
export const findLongPauses = (timeline: Timeline, pauses = findPauses(timeline)) =>
  pauses.filter(([start, end]) => end - start > LONG_PAUSE_US);

/** A pageable copy weighs double: it is waste in itself, while other waits are for work that must be done. */
const weighWait = ({ kind, busyUs }: Wait) => busyUs * (kind === 'pageable-copy' ? 2 : 1);

export function measureActivity(timeline: Timeline): Activity {
  const { calls, work, launches, waits, overhead, totals, busyUs } = timeline;
  const busy = mergeSpans(work);
  const own = mergeIntervals(calls.map((it) => [Math.max(it.startUs, it.queuedUntilUs ?? 0), it.endUs]));
  const whole = subtractIntervals(own, subtractIntervals(mergeSpans(overhead), busy));
  const [host, pauses] = [findCpuIntervals(timeline), findPauses(timeline)];
  const longPauses = findLongPauses(timeline, pauses);
  const waitsByKind = groups(waits, (it) => it.kind);
  const lastWait = greatest(waits, getEndUs);
  const awaited = lastWait ? work.filter((it) => it.startUs < getEndUs(lastWait)) : [];
  return {
    totalMs: Math.max(ms(whole), busyUs / US_PER_MS),
    busyMs: busyUs / US_PER_MS,
    pieces: countEvents(totals),
    launches: countEvents(launches),
    hostMs: ms(host),
    waitMs: Math.min(ms(host), sum(waits, (it) => it.busyUs) / US_PER_MS),
    pauseMs: ms(pauses),
    longPauseMs: ms(longPauses),
    idlePauseMs: ms(subtractIntervals(subtractIntervals(longPauses, busy), [[-Infinity, own[0]?.[0] ?? 0]])),
    waitKind: greatest(waitsByKind, ([, alike]) => sum(alike, weighWait))?.[0],
    awaitedMs: sum(awaited, (it) => it.busyUs) / US_PER_MS,
  };
}
