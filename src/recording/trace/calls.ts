// Cuts a trace into calls. A call is a stretch of the CPU's time, with all the GPU's work that was launched in it.
//
// The borders between calls come from the first of these that the trace has:
//
// 1. The "timed call" labels of this project's probe.
// 2. The ProfilerStep marks of a profiler's schedule.
// 3. Three stretches or more between syncs, with about as many launches in each (`endingSyncs`).
// 4. The ends of the optimizer's steps, or else where the kernels repeat, exactly or nearly (`unmarkedBorders`).
// 5. A single such sync. With none, the whole trace is one call.
//
// A sync that ends a call is the benchmark's own, so it is left out of the waits, and the call returns where that
// sync begins. A call ends with its last kernel. Time in which the GPU still runs earlier work is not the call's.
import { bisectLeft, bisector, max, permute, range, sum } from 'd3-array';
import { type Call, getEndUs, type GpuWork, type Span, type Wait } from '../timeline';
import type { TraceEvents } from './events';
import { findRoundEnds, findExactPeriod } from './repeats';

/** Stretches between syncs that differ by less than this in their number of kernels are the same call again. */
const SAME_CALL = 0.2;

/** If work starts this long after its launch has returned, it was queued behind earlier work. */
const QUEUED_US = 500;

const getLaunchTime = (it: GpuWork) => it.launchUs ?? it.startUs;
const byLaunch = bisector(getLaunchTime);
const byStart = bisector((span: Span) => span.startUs);

function findSpanAround(spans: Span[], atUs: number): Span | undefined {
  const span = spans[byStart.right(spans, atUs) - 1];
  return span && atUs < getEndUs(span) ? span : undefined;
}

/** The syncs that end a step, a repeated stretch of launches, or the recording. They are not hidden syncs. */
function findEndingSyncs(waits: Wait[], steps: Span[], launchTimes: number[]): Set<Wait> {
  const launchedBefore = (atUs: number) => bisectLeft(launchTimes, atUs);
  const nothingFollows = (wait: Wait, untilUs: number) =>
    launchedBefore(getEndUs(wait)) >= launchedBefore(untilUs);
  const syncs = waits.filter((it) => it.kind === 'sync');
  const marks = [...new Set([0, ...syncs.map((it) => launchedBefore(it.startUs)), launchTimes.length])];
  const stretch = (index: number) => (marks[index] ?? NaN) - (marks[index - 1] ?? NaN);

  function endsCall(sync: Wait): boolean {
    const step = findSpanAround(steps, sync.startUs);
    if (step) return nothingFollows(sync, getEndUs(step));
    const index = bisectLeft(marks, launchedBefore(sync.startUs));
    const repeats = (other: number) => Math.abs(stretch(other) / stretch(index) - 1) <= SAME_CALL;
    return index === 0 || repeats(index - 1) || repeats(index + 1);
  }

  const endsRecording = (wait: Wait) => wait.kind !== 'pageable-copy' && nothingFollows(wait, Infinity);
  return new Set([...syncs.filter(endsCall), ...waits.filter(endsRecording)]);
}

/** Whether the last `period` launches are a whole step, and not a loop inside one. */
function isStep(period: number, launched: GpuWork[], { hostEvents, modules }: TraceEvents): boolean {
  const launchesIn = (it: Span) =>
    byLaunch.left(launched, getEndUs(it)) - byLaunch.left(launched, it.startUs);
  if ([...hostEvents, ...modules].some((it) => launchesIn(it) >= 2 * period)) return false;
  // A first call may run other kernels than the later ones, but it has their phases and mostly their operators.
  const step = launched.slice(-period);
  const [phases, operators] = [new Set(step.map((it) => it.phase)), new Set(step.map((it) => it.operator))];
  const kernels = launched.filter((it) => it.kind === 'kernel');
  const alike = kernels.filter((it) => operators.has(it.operator));
  const timeOf = (work: GpuWork[]) => sum(work, (it) => it.durationUs);
  return kernels.every((it) => phases.has(it.phase)) && 2 * timeOf(alike) >= timeOf(kernels);
}

/** The place of each step's last launch, where the very same kernels repeat. */
function findPeriodEnds(launched: GpuWork[], setUp: Span[], events: TraceEvents): number[] {
  const warm = launched.slice(byLaunch.left(launched, max(setUp, getEndUs) ?? 0));
  const repeating = findExactPeriod(launched) ? launched : warm;
  const period = findExactPeriod(repeating);
  if (!period || !isStep(period, launched, events)) return [];
  // All that comes before the repeats is the first call.
  const firstCall = Math.max(period / 2, launched.length - repeating.length - 2);
  return range(launched.length - period - 1, firstCall, -period).reverse();
}

/** The same places, where the steps are only nearly alike. */
function findStepEnds(launched: GpuWork[], events: TraceEvents): number[] {
  const ends = findRoundEnds(launched, events.hostEvents);
  const lastStep = launched.length - 1 - (ends.at(-1) ?? NaN);
  return ends.length > 0 && isStep(lastStep, launched, events) ? ends : [];
}

/** The borders between steps in a trace that marks none: after the optimizer, or where its kernels repeat. */
function findUnmarkedBorders(events: TraceEvents, launched: GpuWork[], setUp: Span[]): number[] {
  const updates = events.hostEvents.filter((it) => it.name.startsWith('Optimizer.step'));
  // A step may run several optimizers. It ends with the one after which other work is launched.
  const firstLaunchAfter = (span: Span) => launched[byLaunch.left(launched, getEndUs(span))];
  const ends = updates.filter((it) => !['optimizer', undefined].includes(firstLaunchAfter(it)?.phase));
  if (ends.length > 0) return ends.slice(0, ends.at(-1) === updates.at(-1) ? -1 : undefined).map(getEndUs);
  const [exactEnds, nearEnds] = [findPeriodEnds(launched, setUp, events), findStepEnds(launched, events)];
  // An exact period is sought only after the last kernel has loaded, so it can miss the steps before that.
  const lastLaunches =
    exactEnds[0] === undefined || (nearEnds[1] ?? Infinity) < exactEnds[0] ? nearEnds : exactEnds;
  // A call begins right after the previous call's last launch, so it includes the preparation of its input.
  return permute(launched, lastLaunches).map((it) => getLaunchTime(it) + 1);
}

/** The calls of a trace, and the waits inside them. */
export function splitIntoCalls(
  events: TraceEvents,
  work: GpuWork[],
  allWaits: Wait[],
  setUp: Span[],
): { calls: Call[]; waits: Wait[] } {
  const { timedCalls, steps, apiCalls } = events;
  // A trace of a running job opens with work that was launched before the trace began. That work is left out.
  const first = work.find((it) => it.launchUs !== undefined);
  const launched = work
    .filter((it) => it.launchUs !== undefined || it.startUs >= (first?.startUs ?? 0))
    .sort((a, b) => getLaunchTime(a) - getLaunchTime(b));
  const launchTimes = launched.map(getLaunchTime);
  const launchedUs =
    max(apiCalls, (it) => (it.startUs === first?.launchUs ? getEndUs(it) : undefined)) ?? Infinity;

  function callsFrom(hostParts: [number, number][]): Call[] {
    let queuedUntilUs = first && first.startUs > launchedUs + QUEUED_US ? first.startUs : 0;
    return hostParts.flatMap(([startUs, returnUs], index) => {
      const nextUs = hostParts[index + 1]?.[0] ?? Infinity;
      const own = launched.slice(bisectLeft(launchTimes, startUs), bisectLeft(launchTimes, nextUs));
      const workEndUs = max(own, getEndUs);
      if (workEndUs === undefined) return [];
      const call = { startUs, returnUs, endUs: Math.max(workEndUs, returnUs, queuedUntilUs), queuedUntilUs };
      queuedUntilUs = call.endUs;
      return call;
    });
  }

  const labelled = callsFrom(timedCalls.map((it) => [it.startUs, getEndUs(it)]));
  if (labelled.length > 0) {
    return { calls: labelled, waits: allWaits.filter((it) => findSpanAround(timedCalls, it.startUs)) };
  }
  const ending = findEndingSyncs(allWaits, steps, launchTimes);
  const waits = allWaits.filter((it) => !ending.has(it));
  const firstUs = Math.min(launchTimes[0] ?? 0, steps[0]?.startUs ?? Infinity);
  const lastUs = Math.max(launchTimes.at(-1) ?? 0, max(waits, getEndUs) ?? 0);
  const syncs = allWaits.filter((it) => ending.has(it) && it.startUs > firstUs);
  const afterSyncs = syncs.map(getEndUs).filter((atUs) => atUs <= (launchTimes.at(-1) ?? 0));
  const marked = steps.length > 0 ? steps.slice(1).map((it) => it.startUs) : afterSyncs;
  const borders =
    steps.length > 0 || marked.length > 1 ? marked : findUnmarkedBorders(events, launched, setUp);
  const starts = [firstUs, ...(borders.length > 0 ? borders : marked)];
  const hostParts = starts.map((startUs, index): [number, number] => {
    const syncUs = syncs[byStart.left(syncs, startUs)]?.startUs;
    const nextUs = starts[index + 1];
    const endsInSync =
      syncUs !== undefined && bisectLeft(launchTimes, syncUs) >= bisectLeft(launchTimes, nextUs ?? Infinity);
    if (endsInSync) return [startUs, Math.min(syncUs, nextUs ?? Infinity)];
    return [startUs, nextUs ?? Math.max(startUs, lastUs)];
  });
  return { calls: callsFrom(hostParts), waits };
}
