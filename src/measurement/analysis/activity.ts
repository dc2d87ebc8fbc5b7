import { greatest, groups, sum } from 'd3-array';
import * as z from 'zod';
import { amount, endOf, eventsIn, type Timeline, US_PER_MS, type Wait, WAIT_KINDS } from '../timeline';
import { covered, type Intervals, lengthOf, union, without } from './intervals';

/** Between two launches a framework takes 5 to 150 µs under a profiler. A pause this long is other work. */
const LONG_PAUSE_US = 500;

/** What the GPU and the CPU did in a timeline, on the profiler's clock but without its own stalls. */
export const activity = z.object({
  totalMs: amount,
  busyMs: amount,
  /** Kernels, copies and fills. */
  pieces: amount,
  launches: amount,
  /** The CPU's time inside the calls. The next three are parts of it. */
  hostMs: amount,
  waitMs: amount,
  /** Outside any CUDA call: the framework's work for a launch, or something else. */
  pauseMs: amount,
  longPauseMs: amount,
  /** The part of the long pauses in which the GPU had nothing to do. */
  idlePauseMs: amount,
  /** The sort of wait that takes the longest. */
  waitKind: z.enum(WAIT_KINDS).optional(),
  /** The GPU's work up to the end of the last wait: no wait can be longer. */
  awaitedMs: amount,
});
export type Activity = z.infer<typeof activity>;

const ms = (intervals: Intervals) => lengthOf(intervals) / US_PER_MS;

const hostOf = ({ calls, overhead }: Timeline) =>
  without(union(calls.map((it) => [it.startUs, it.returnUs])), covered(overhead));

const pausesOf = (timeline: Timeline) =>
  without(hostOf(timeline), covered([...timeline.launches, ...timeline.waits]));

/** Where the CPU did other work than launching or waiting. */
export const longPausesOf = (timeline: Timeline, pauses = pausesOf(timeline)) =>
  pauses.filter(([start, end]) => end - start > LONG_PAUSE_US);

/** A pageable copy weighs double: it is waste in itself, while other waits are for work that must be done. */
const weightOf = ({ kind, busyUs }: Wait) => busyUs * (kind === 'pageable-copy' ? 2 : 1);

export function activityOf(timeline: Timeline): Activity {
  const { calls, work, launches, waits, overhead, totals, busyUs } = timeline;
  const busy = covered(work);
  const own = union(calls.map((it) => [Math.max(it.startUs, it.queuedUntilUs ?? 0), it.endUs]));
  const whole = without(own, without(covered(overhead), busy));
  const [host, pauses] = [hostOf(timeline), pausesOf(timeline)];
  const longPauses = longPausesOf(timeline, pauses);
  const waitsByKind = groups(waits, (it) => it.kind);
  const lastWait = greatest(waits, endOf);
  const awaited = lastWait ? work.filter((it) => it.startUs < endOf(lastWait)) : [];
  return {
    totalMs: Math.max(ms(whole), busyUs / US_PER_MS),
    busyMs: busyUs / US_PER_MS,
    pieces: eventsIn(totals),
    launches: eventsIn(launches),
    hostMs: ms(host),
    waitMs: Math.min(ms(host), sum(waits, (it) => it.busyUs) / US_PER_MS),
    pauseMs: ms(pauses),
    longPauseMs: ms(longPauses),
    idlePauseMs: ms(without(without(longPauses, busy), [[-Infinity, own[0]?.[0] ?? 0]])),
    waitKind: greatest(waitsByKind, ([, alike]) => sum(alike, weightOf))?.[0],
    awaitedMs: sum(awaited, (it) => it.busyUs) / US_PER_MS,
  };
}
