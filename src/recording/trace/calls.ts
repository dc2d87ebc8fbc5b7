// Cuts a trace into calls. A call is a stretch of the CPU's time, with all the GPU's work that was launched in it.
//
// The borders between calls come from the first of these that the trace has:
//
// 1. The "timed call" labels of this project's probe.
// 2. The ProfilerStep marks of a profiler's schedule.
// 3. Three stretches or more between syncs, with about as many launches in each (`findEndingSyncs`).
// 4. The ends of the optimizer's steps, or else the places where the kernels repeat (unmarked-steps.ts).
// 5. A single such sync. With none, the whole trace is one call.
//
// A sync that ends a call is the benchmark's own, so it is left out of the waits, and the call returns where that
// sync begins. A call ends with its last kernel. Time in which the GPU still runs earlier work is not the call's.
import { bisectLeft, bisector, max } from 'd3-array';
import { type Call, getEndUs, getLaunchUs, type GpuWork, type Span, type Wait } from '../timeline';
import type { ApiCall, TraceEvents } from './events';
import { findUnmarkedBorders } from './unmarked-steps';

/** Two stretches between syncs are the same call if their numbers of launches differ by at most this share. */
const LAUNCH_COUNT_TOLERANCE = 0.2;

/** If work starts this long after its launch has returned, it was queued behind earlier work. */
const QUEUED_US = 500;

/** The CPU's part of a call. */
type CpuPart = Pick<Call, 'startUs' | 'returnUs'>;

const byStart = bisector((span: Span) => span.startUs);

function findSpanAround(spans: Span[], atUs: number): Span | undefined {
  const span = spans[byStart.right(spans, atUs) - 1];
  return span && atUs < getEndUs(span) ? span : undefined;
}

/** The syncs that end a step, a repeated stretch of launches, or the recording. They are not hidden syncs. */
function findEndingSyncs(waits: Wait[], steps: Span[], launchTimes: number[]): Set<Wait> {
  const countLaunchesBefore = (atUs: number) => bisectLeft(launchTimes, atUs);
  const isAfterLastLaunch = (wait: Wait, untilUs: number) =>
    countLaunchesBefore(getEndUs(wait)) >= countLaunchesBefore(untilUs);
  const syncs = waits.filter((wait) => wait.kind === 'sync');
  // The syncs cut the launches into stretches. Stretch i holds the launches from cuts[i - 1] up to cuts[i].
  const cuts = [
    ...new Set([0, ...syncs.map((sync) => countLaunchesBefore(sync.startUs)), launchTimes.length]),
  ];
  const countLaunches = (stretch: number) => (cuts[stretch] ?? NaN) - (cuts[stretch - 1] ?? NaN);

  function endsCall(sync: Wait): boolean {
    const step = findSpanAround(steps, sync.startUs);
    if (step) return isAfterLastLaunch(sync, getEndUs(step));
    const stretch = bisectLeft(cuts, countLaunchesBefore(sync.startUs));
    const isAlike = (other: number) =>
      Math.abs(countLaunches(other) / countLaunches(stretch) - 1) <= LAUNCH_COUNT_TOLERANCE;
    return stretch === 0 || isAlike(stretch - 1) || isAlike(stretch + 1);
  }

  const endsRecording = (wait: Wait) => wait.kind !== 'pageable-copy' && isAfterLastLaunch(wait, Infinity);
  return new Set([...syncs.filter(endsCall), ...waits.filter(endsRecording)]);
}

/** Until when the GPU ran work from before the trace began. It is 0 if the first launch found the GPU free. */
function findEarlierWorkEnd(firstWork: GpuWork | undefined, apiCalls: ApiCall[]): number {
  if (!firstWork) return 0;
  const launches = apiCalls.filter((call) => call.startUs === firstWork.launchUs);
  const wasQueued = firstWork.startUs > (max(launches, getEndUs) ?? Infinity) + QUEUED_US;
  return wasQueued ? firstWork.startUs : 0;
}

/** Gives each CPU part the work that was launched before the next one. A part that launches nothing is no call. */
function buildCalls(cpuParts: CpuPart[], launched: GpuWork[], earlierWorkEndUs: number): Call[] {
  const launchTimes = launched.map(getLaunchUs);
  const calls: Call[] = [];
  for (const [index, { startUs, returnUs }] of cpuParts.entries()) {
    const nextStartUs = cpuParts[index + 1]?.startUs ?? Infinity;
    const ownWork = launched.slice(bisectLeft(launchTimes, startUs), bisectLeft(launchTimes, nextStartUs));
    const workEndUs = max(ownWork, getEndUs);
    if (workEndUs === undefined) continue;
    const queuedUntilUs = calls.at(-1)?.endUs ?? earlierWorkEndUs;
    calls.push({ startUs, returnUs, endUs: Math.max(workEndUs, returnUs, queuedUntilUs), queuedUntilUs });
  }
  return calls;
}

/** Where each call but the first starts, by the rules 2 to 5 above. */
function findBorders(events: TraceEvents, launched: GpuWork[], endingSyncs: Wait[], setUp: Span[]): number[] {
  if (events.steps.length > 0) return events.steps.slice(1).map((step) => step.startUs);
  const lastLaunchUs = max(launched, getLaunchUs) ?? 0;
  const syncEnds = endingSyncs.map(getEndUs).filter((endUs) => endUs <= lastLaunchUs);
  if (syncEnds.length > 1) return syncEnds;
  const unmarkedBorders = findUnmarkedBorders(events, launched, setUp);
  return unmarkedBorders.length > 0 ? unmarkedBorders : syncEnds;
}

/** Returns the calls of a trace, and the waits inside them. */
export function splitIntoCalls(
  events: TraceEvents,
  work: GpuWork[],
  allWaits: Wait[],
  setUp: Span[],
): { calls: Call[]; waits: Wait[] } {
  const { timedCalls, steps, apiCalls } = events;
  // The trace of a running job opens with work that was launched before the trace began. That work is left out.
  const firstWork = work.find((piece) => piece.launchUs !== undefined);
  const launched = work
    .filter((piece) => piece.launchUs !== undefined || piece.startUs >= (firstWork?.startUs ?? 0))
    .sort((a, b) => getLaunchUs(a) - getLaunchUs(b));
  const earlierWorkEndUs = findEarlierWorkEnd(firstWork, apiCalls);

  const labelledParts = timedCalls.map((label) => ({ startUs: label.startUs, returnUs: getEndUs(label) }));
  const labelledCalls = buildCalls(labelledParts, launched, earlierWorkEndUs);
  if (labelledCalls.length > 0) {
    return {
      calls: labelledCalls,
      waits: allWaits.filter((wait) => findSpanAround(timedCalls, wait.startUs)),
    };
  }

  const launchTimes = launched.map(getLaunchUs);
  const endingWaits = findEndingSyncs(allWaits, steps, launchTimes);
  const waits = allWaits.filter((wait) => !endingWaits.has(wait));
  const firstUs = Math.min(launchTimes[0] ?? 0, steps[0]?.startUs ?? Infinity);
  const lastUs = Math.max(launchTimes.at(-1) ?? 0, max(waits, getEndUs) ?? 0);
  const endingSyncs = allWaits.filter((wait) => endingWaits.has(wait) && wait.startUs > firstUs);
  const starts = [firstUs, ...findBorders(events, launched, endingSyncs, setUp)];

  /** A call returns where its ending sync begins. Without such a sync, it lasts until the next call starts. */
  function findReturnUs(startUs: number, nextStartUs = Infinity): number {
    const syncUs = endingSyncs[byStart.left(endingSyncs, startUs)]?.startUs;
    const endsInSync =
      syncUs !== undefined && bisectLeft(launchTimes, syncUs) >= bisectLeft(launchTimes, nextStartUs);
    if (endsInSync) return Math.min(syncUs, nextStartUs);
    return nextStartUs === Infinity ? Math.max(startUs, lastUs) : nextStartUs;
  }

  const cpuParts = starts.map((startUs, index) => ({
    startUs,
    returnUs: findReturnUs(startUs, starts[index + 1]),
  }));
  return { calls: buildCalls(cpuParts, launched, earlierWorkEndUs), waits };
}
