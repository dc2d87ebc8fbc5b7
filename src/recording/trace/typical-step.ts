// Picks the one call of a trace that stands for all its warm calls.
import { bisectRight, groups, least, mean, sort, sum } from 'd3-array';
import { findLongPauses, measureActivity } from '../activity';
import { measureCoveredUs, mergeSpans, subtractIntervals, sumIntervalLengths } from '../intervals';
import type { SavedStep } from '../schema/trace-step';
import {
  type Call,
  getEndUs,
  getLaunchUs,
  type GpuWork,
  measureCallUs,
  type Span,
  type Timeline,
  type Trace,
  US_PER_MS,
} from '../timeline';
import { sumTraceWork } from './totals';

/** One step of a trace. schema/trace-step.ts describes its fields. */
export interface Step extends Omit<SavedStep['traceStep'], 'timeline'> {
  timeline: Timeline;
}

/** The part of a timeline that belongs to some of its calls. */
export function sliceTimeline(timeline: Timeline, calls: Call[]): Timeline {
  const [firstCall] = calls;
  if (!firstCall) return timeline;
  const chosenCalls = new Set<Call | undefined>(calls);
  const callStarts = timeline.calls.map((call) => call.startUs);
  const isInChosenCall = (atUs: number) => chosenCalls.has(timeline.calls[bisectRight(callStarts, atUs) - 1]);
  const keepChosen = <Item extends Span>(spans: Item[]) => spans.filter((it) => isInChosenCall(it.startUs));
  // Work with no recorded launch belongs to an earlier call if it starts while the GPU still runs earlier calls.
  const isLeftOver = (work: GpuWork) =>
    work.launchUs === undefined && work.startUs < (firstCall.queuedUntilUs ?? 0);
  const work = timeline.work.filter((piece) => isInChosenCall(getLaunchUs(piece)) && !isLeftOver(piece));
  return {
    calls,
    work,
    launches: keepChosen(timeline.launches),
    waits: keepChosen(timeline.waits),
    overhead: keepChosen(timeline.overhead),
    ...sumTraceWork(work),
    busyUs: measureCoveredUs(work),
  };
}

/** The operators and labels in which the CPU spent the long pauses of a step, the costliest first. */
function listTraceCpuCosts({ hostWork }: Trace, step: Timeline, hostMs: number): Step['cpuCosts'] {
  const pauses = findLongPauses(step);
  const fromUs = pauses[0]?.[0] ?? 0;
  const toUs = pauses.at(-1)?.[1] ?? 0;
  const candidates = hostWork.filter((span) => span.startUs < toUs && getEndUs(span) > fromUs);
  const costs = groups(candidates, (span) => span.name).flatMap(([name, spans]) => {
    const inside = mergeSpans(spans);
    const pausedUs = sumIntervalLengths(inside) - sumIntervalLengths(subtractIntervals(inside, pauses));
    // A label around the whole model holds pauses too, but it does not say what they are spent on.
    const isMostlyPause = pausedUs > 0 && pausedUs >= sum(spans, (span) => span.durationUs) / 2;
    const share = Math.min(1, pausedUs / (hostMs * US_PER_MS));
    return isMostlyPause ? { inside: name, under: spans[0]?.under, share } : [];
  });
  return sort(costs, (cost) => -cost.share);
}

/** The calls that hold no first-call set-up or, where there are none, all the calls. */
export function listWarmCalls({ timeline: { calls }, setUpUntilUs = -1 }: Trace): Call[] {
  const warmCalls = calls.filter((call) => call.startUs >= setUpUntilUs && !call.loadsKernel);
  return warmCalls.length > 0 ? warmCalls : calls;
}

export function findTypicalStep(trace: Trace): Step {
  const { device, execution, setUpUntilUs = -1, hostWork } = trace;
  const coldCalls = trace.timeline.calls.filter((call) => call.startUs < setUpUntilUs);
  const warmCalls = listWarmCalls(trace);
  // The typical call is the one nearest the mean. A median would hide a loader that stalls every other step.
  const meanUs = mean(warmCalls, measureCallUs) ?? 0;
  const typicalCall = least(warmCalls.toReversed(), (call) => Math.abs(measureCallUs(call) - meanUs));
  const timeline = sliceTimeline(trace.timeline, typicalCall ? [typicalCall] : []);
  const activity = measureActivity(timeline);
  const setUpUs = Math.max(setUpUntilUs, coldCalls.at(-1)?.endUs ?? 0);
  return {
    device,
    execution,
    timeline,
    activity,
    count: warmCalls.length,
    setUpMs: setUpUntilUs < 0 ? undefined : setUpUs / US_PER_MS,
    isSetUp: coldCalls.length === trace.timeline.calls.length,
    isPartial: typicalCall?.isPartial,
    recompiles: hostWork.some((span) => span.under === 'dynamo' && span.startUs >= setUpUntilUs),
    cpuCosts: listTraceCpuCosts(trace, timeline, activity.hostMs),
  };
}
