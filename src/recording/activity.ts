// Adds up how long the GPU was busy in a timeline, and how long the CPU launched, waited and did other things.
import { greatest, groups, quantile, sum } from 'd3-array';
import {
  type Intervals,
  mergeIntervals,
  mergeSpans,
  subtractIntervals,
  sumIntervalLengths,
} from './intervals';
import type { Activity } from './schema/trace-step';
import { countEvents, getEndUs, type Timeline, US_PER_MS, type Wait } from './timeline';

export type { Activity };

/** Under a profiler, a framework takes 5 to 150 µs between two launches. A pause this long is other work. */
const LONG_PAUSE_US = 500;
/** A slow host is slow in its launches too, so a pause must also be as long as this many of its quicker ones. */
const LAUNCHES_IN_A_PAUSE = 100;
/** Among fewer launches than this, most may be cold, and so say nothing of the host. */
const LEAST_LAUNCHES = 50;

const sumMs = (intervals: Intervals) => sumIntervalLengths(intervals) / US_PER_MS;

/** When the CPU was inside a call, and not held up by the profiler. */
function findCpuIntervals({ calls, overhead }: Timeline): Intervals {
  const insideCalls = mergeIntervals(calls.map((call) => [call.startUs, call.returnUs]));
  return subtractIntervals(insideCalls, mergeSpans(overhead));
}

/** When the CPU was inside a call, and neither launched work nor waited for it. */
function findPauses(timeline: Timeline): Intervals {
  return subtractIntervals(findCpuIntervals(timeline), mergeSpans([...timeline.launches, ...timeline.waits]));
}

/** How long the quicker launches take inside CUDA, which shows the host's speed. It is 0 if they are too few to tell. */
export function measureQuickLaunchUs({ launches }: Timeline): number {
  if (launches.length < LEAST_LAUNCHES) return 0;
  return quantile(launches, 0.25, (launch) => launch.busyUs / launch.count) ?? 0;
}

/** The pauses that are too long to be the preparation of a launch. */
export function findLongPauses(timeline: Timeline): Intervals {
  const leastUs = Math.max(LONG_PAUSE_US, LAUNCHES_IN_A_PAUSE * measureQuickLaunchUs(timeline));
  return findPauses(timeline).filter(([start, end]) => end - start > leastUs);
}

/** A pageable copy counts double. It is waste in itself, while other waits are for work that must be done. */
const weighWait = ({ kind, busyUs }: Wait) => busyUs * (kind === 'pageable-copy' ? 2 : 1);

export function measureActivity(timeline: Timeline): Activity {
  const { calls, work, launches, waits, overhead, totals, busyUs } = timeline;
  const gpuBusy = mergeSpans(work);
  const callTimes = mergeIntervals(
    calls.map((call) => [Math.max(call.startUs, call.queuedUntilUs ?? 0), call.endUs]),
  );
  // The profiler's overhead lengthens a call only while the GPU has nothing to do.
  const stalls = subtractIntervals(mergeSpans(overhead), gpuBusy);
  const hostMs = sumMs(findCpuIntervals(timeline));
  const longPauses = findLongPauses(timeline);
  const beforeFirstCall: Intervals = [[-Infinity, callTimes[0]?.[0] ?? 0]];
  const idlePauses = subtractIntervals(subtractIntervals(longPauses, gpuBusy), beforeFirstCall);
  const waitsByKind = groups(waits, (wait) => wait.kind);
  const lastWait = greatest(waits, getEndUs);
  const awaitedWork = lastWait ? work.filter((piece) => piece.startUs < getEndUs(lastWait)) : [];
  return {
    totalMs: Math.max(sumMs(subtractIntervals(callTimes, stalls)), busyUs / US_PER_MS),
    busyMs: busyUs / US_PER_MS,
    pieces: countEvents(totals),
    launches: countEvents(launches),
    hostMs,
    waitMs: Math.min(hostMs, sum(waits, (wait) => wait.busyUs) / US_PER_MS),
    longPauseMs: sumMs(longPauses),
    idlePauseMs: sumMs(idlePauses),
    waitKind: greatest(waitsByKind, ([, waitsOfKind]) => sum(waitsOfKind, weighWait))?.[0],
    awaitedMs: sum(awaitedWork, (piece) => piece.busyUs) / US_PER_MS,
  };
}
