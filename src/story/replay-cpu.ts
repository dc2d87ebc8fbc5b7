// Replays the CPU's side of a profiled call. Its launches, waits and other work keep their order, and each of
// the three is scaled so that it adds up to the time that the analysis found for it.
import { bisector, sum } from 'd3-array';
import type { Breakdown } from '../analysis/breakdown';
import type { CpuSpan } from '../parts/timeline/drawn-call';
import { mergeSpans, subtractIntervals } from '../recording/intervals';
import { type Timeline, US_PER_MS } from '../recording/timeline';

/** A pause between launches that is shorter than this share of the call is drawn as a part of the launches. */
const MIN_PAUSE_SHARE = 0.04;

/** The measured times that the CPU's lane must add up to. */
export interface CpuTarget {
  /** When the call returns. */
  submitMs: number;
  cpu: Breakdown['cpu'];
  /** The function in which the CPU waits, such as ".item()". */
  waitName?: string;
}

/** A `stall` is the profiler's own overhead, which takes no time in the replay. */
type Activity = 'launch' | 'work' | 'wait' | 'stall';

interface RecordedSpan {
  activity: Activity;
  fromUs: number;
  toUs: number;
}

/** Divides the recorded call into spans of one activity each, in order of time. */
function listRecordedSpans(timeline: Timeline, hasOtherWork: boolean): RecordedSpan[] {
  const { calls, launches, waits, overhead } = timeline;
  const returnUs = calls[0]?.returnUs ?? 0;
  const stalls = mergeSpans(overhead);
  const waiting = subtractIntervals(mergeSpans(waits), stalls);
  const gaps = subtractIntervals([[0, returnUs]], mergeSpans([...launches, ...waits, ...overhead]));
  const pauses = hasOtherWork ? gaps.filter(([from, to]) => to - from > returnUs * MIN_PAUSE_SHARE) : [];
  const launching = [stalls, waiting, pauses].reduce(
    (rest, taken) => subtractIntervals(rest, taken),
    [[0, returnUs]],
  );
  const toSpans = (activity: Activity, intervals: typeof stalls) =>
    intervals.map(([fromUs, toUs]) => ({ activity, fromUs, toUs }));
  return [
    ...toSpans('stall', stalls),
    ...toSpans('wait', waiting),
    ...toSpans('work', pauses),
    ...toSpans('launch', launching),
  ]
    .filter(({ fromUs }) => fromUs < returnUs)
    .sort((first, second) => first.fromUs - second.fromUs);
}

function sumRecordedUs(spans: RecordedSpan[], activity: Activity): number {
  return sum(spans, (span) => (span.activity === activity ? span.toUs - span.fromUs : 0));
}

/** Divides the measured time of the call among the activities that the recording shows. */
function divideMeasuredMs(spans: RecordedSpan[], { submitMs, cpu }: CpuTarget): Record<Activity, number> {
  const { waitMs = 0, otherMs = 0 } = cpu ?? {};
  const workUs = sumRecordedUs(spans, 'work');
  const launchUs = sumRecordedUs(spans, 'launch');
  const wait = sumRecordedUs(spans, 'wait') > 0 ? waitMs : 0;
  // Pauses that take less of the recording than the launches do are never drawn longer than they were recorded.
  const maxWorkMs = workUs > launchUs ? Infinity : workUs / US_PER_MS;
  const work = launchUs > 0 ? Math.min(otherMs, maxWorkMs) : submitMs - wait;
  return { wait, work, launch: Math.max(0, submitMs - wait - work), stall: 0 };
}

/** Returns the spans of the CPU's lane, and a function that finds where a moment of the recording falls on it. */
export function replayCpu(timeline: Timeline, target: CpuTarget) {
  const otherMs = target.cpu?.otherMs ?? 0;
  const recorded = listRecordedSpans(timeline, otherMs > target.submitMs * MIN_PAUSE_SHARE);
  const measuredMs = divideMeasuredMs(recorded, target);
  const computeScale = (activity: Activity) => measuredMs[activity] / sumRecordedUs(recorded, activity) || 0;
  const scales = {
    launch: computeScale('launch'),
    work: computeScale('work'),
    wait: computeScale('wait'),
    stall: 0,
  };

  let nowMs = 0;
  const replayed = recorded.map((span) => {
    const from = nowMs;
    const msPerUs = scales[span.activity];
    nowMs += (span.toUs - span.fromUs) * msPerUs;
    return { ...span, from, to: nowMs, msPerUs };
  });

  // If the CPU's other work lies in many short pauses, it cannot be told from the launches, and both are called "busy".
  const launchLabel = otherMs - measuredMs.work > measuredMs.launch / 2 ? 'busy' : 'launch';
  const spans = replayed.flatMap(({ activity, from, to }): CpuSpan[] => {
    if (activity === 'stall') return [];
    return [{ doing: activity === 'launch' ? launchLabel : activity, from, to, name: target.waitName }];
  });

  const byStart = bisector((span: RecordedSpan) => span.fromUs);
  function toReplayedMs(recordedUs: number): number {
    const span = replayed[byStart.right(replayed, recordedUs) - 1];
    return span ? Math.min(span.to, span.from + (recordedUs - span.fromUs) * span.msPerUs) : 0;
  }
  return { spans, toReplayedMs };
}
