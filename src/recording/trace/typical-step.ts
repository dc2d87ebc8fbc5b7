import { bisectRight, groups, least, mean, sort, sum } from 'd3-array';
import {
  type Call,
  getEndUs,
  type Span,
  type Timeline,
  sumTraceWork,
  type Trace,
  US_PER_MS,
} from '../timeline';
import { type Activity, measureActivity, findLongPauses } from '../activity';
import type { CpuCost } from '../../analysis/evidence';
import { mergeSpans, sumIntervalLengths, subtractIntervals } from '../intervals';

/** One step of a trace, and all that is needed to judge it without the rest. */
export interface Step extends Pick<Trace, 'device' | 'execution'> {
  timeline: Timeline;
  /** Exact, even where the timeline was thinned out to be saved. */
  activity: Activity;
  /** How many steps it stands for. */
  count: number;
  /** The time of the calls that held first-call set-up. They are left out, unless there are no others. */
  setUpMs?: number;
  isSetUp: boolean;
  /** It is only what is left of the trace's one call after its set-up. */
  isPartial?: boolean;
  /** Whether torch.compile compiled in a call after the first. */
  recompiles: boolean;
  cpuCosts: CpuCost[];
}

const measureCallUs = (call: Call) => call.endUs - Math.max(call.startUs, call.queuedUntilUs ?? 0);

/** The part of a timeline that belongs to some of its calls. */
export function sliceTimeline(timeline: Timeline, calls: Call[]): Timeline {
  const [first] = calls;
  if (!first) return timeline;
  const [chosen, starts] = [new Set<Call | undefined>(calls), timeline.calls.map((it) => it.startUs)];
  const isInside = (atUs: number) => chosen.has(timeline.calls[bisectRight(starts, atUs) - 1]);
  const within = <Each extends Span>(spans: Each[]) => spans.filter((it) => isInside(it.startUs));
  const work = timeline.work.filter(
    (it) =>
      isInside(it.launchUs ?? it.startUs) &&
      it.startUs >= (it.launchUs === undefined ? (first.queuedUntilUs ?? 0) : 0),
  );
  return {
    calls,
    work,
    launches: within(timeline.launches),
    waits: within(timeline.waits),
    overhead: within(timeline.overhead),
    ...sumTraceWork(work),
    busyUs: sumIntervalLengths(mergeSpans(work)),
  };
}

/** What the CPU was in during its long pauses, by operator or annotation, the costliest first. */
function listTraceCpuCosts({ hostWork }: Trace, step: Timeline, { hostMs }: Activity): CpuCost[] {
  const pauses = findLongPauses(step);
  const [fromUs = 0, toUs = 0] = [pauses[0]?.[0], pauses.at(-1)?.[1]];
  const near = hostWork.filter((it) => it.startUs < toUs && getEndUs(it) > fromUs);
  const hostUs = hostMs * US_PER_MS;
  const costs = groups(near, (it) => it.name).flatMap(([inside, spans]) => {
    const pausedUs =
      sumIntervalLengths(pauses) - sumIntervalLengths(subtractIntervals(pauses, mergeSpans(spans)));
    // An annotation around the whole model holds pauses too, but is not what they are spent on.
    const isCost = pausedUs > 0 && pausedUs >= sum(spans, (it) => it.durationUs) / 2;
    return isCost ? { inside, under: spans[0]?.under, share: Math.min(1, pausedUs / hostUs) } : [];
  });
  return sort(costs, (it) => -it.share);
}

/** The calls after first-call set-up. Where there are none, all the calls. */
export function listWarmCalls({ timeline: { calls }, setUpUntilUs = -1 }: Trace): Call[] {
  const warm = calls.filter((it) => it.startUs >= setUpUntilUs && !it.loadsKernel);
  return warm.length > 0 ? warm : calls;
}

export function findTypicalStep(trace: Trace): Step {
  const { device, execution, setUpUntilUs = -1, hostWork } = trace;
  const cold = trace.timeline.calls.filter((it) => it.startUs < setUpUntilUs);
  const calls = listWarmCalls(trace);
  // The typical step is the one nearest the mean. A median would hide a loader that stalls every other step.
  const meanUs = mean(calls, measureCallUs) ?? 0;
  const call = least(calls.toReversed(), (it) => Math.abs(measureCallUs(it) - meanUs));
  const timeline = sliceTimeline(trace.timeline, call ? [call] : []);
  const activity = measureActivity(timeline);
  return {
    device,
    execution,
    timeline,
    activity,
    count: calls.length,
    setUpMs: setUpUntilUs < 0 ? undefined : Math.max(setUpUntilUs, cold.at(-1)?.endUs ?? 0) / US_PER_MS,
    isSetUp: cold.length === trace.timeline.calls.length,
    isPartial: call?.isPartial,
    recompiles: hostWork.some((it) => it.under === 'dynamo' && it.startUs >= setUpUntilUs),
    cpuCosts: listTraceCpuCosts(trace, timeline, activity),
  };
}
