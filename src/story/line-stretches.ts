// Finds the stretches of the drawn call in which the costly line, or the loop around it, runs.
import { range, sort, sum } from 'd3-array';
import type { CallLine } from '../analysis/lines';
import type { DrawnCall, GpuSpan } from '../parts/timeline/drawn-call';
import { mergeCpuSpans } from '../parts/timeline/merge-spans';
import { getEndUs } from '../recording/timeline';
import type { LineStory } from './line';
import type { ProfileStory } from './profile';
import { replayCpu } from './replay-cpu';

/** A lane is about this many pixels wide. Spans too thin to see at that width are merged. */
const LANE_WIDTH = 800;
/** Recorded stretches are drawn only if they agree this well with the share that the listing prints. */
const SHARE_TOLERANCE = 0.15;

/** So many waits are drawn evenly through the call, because they belong to a loop. */
const SPREAD_WAITS = 16;

export type Stretch = [from: number, to: number];

export interface LineStretches {
  cpu: Stretch[];
  /** Whether the line launched this work. */
  isOwnWork: (span: GpuSpan) => boolean;
  /** Set if the line's share is measured, but not its place in the call. */
  isRough: boolean;
}

const isLaunchedIn = (stretches: Stretch[]) => (span: GpuSpan) =>
  stretches.some(([from, to]) => span.launched >= from && span.launched < to);

const sumLengths = (spans: GpuSpan[]) => sum(spans, ({ from, to }) => to - from);

function listRecordedStretches(
  { run, lineSpans, call, breakdown }: ProfileStory,
  line: LineStory,
): Stretch[] {
  if (!run?.timeline) return [];
  const { toReplayedMs } = replayCpu(run.timeline, { submitMs: call.returned, cpu: breakdown.cpu });
  const ownId = line.slowLoop?.start.id ?? line.id;
  const isOwn = (it: CallLine) =>
    it.id === ownId || (line.slowLoop && it.loops.some(({ id }) => id === ownId));
  const stretches: Stretch[] = [];
  for (const span of lineSpans.filter((it) => it.line && isOwn(it.line))) {
    const [from, to] = [toReplayedMs(span.startUs), toReplayedMs(getEndUs(span))];
    const last = stretches.at(-1);
    if (last && (from - last[1]) * LANE_WIDTH < call.end) last[1] = to;
    else stretches.push([from, to]);
  }
  return stretches;
}

/**
 * A line that waits for the GPU starts at the CPU's longest wait, and any other line at its longest span of
 * work. A line that uploads starts at the first wait, because inputs are uploaded before they are used.
 */
function guessStretch(call: DrawnCall, { why, key }: LineStory, share: number): Stretch {
  const isWaiting = why === 'waits';
  const lineMs = Math.min(call.returned, share * (isWaiting ? call.end : call.returned));
  const spans = mergeCpuSpans(call.cpu, LANE_WIDTH / call.end).filter(
    ({ doing }) => doing === (isWaiting ? 'wait' : 'work'),
  );
  const [likeliest] = key === 'copy' ? spans : sort(spans, ({ from, to }) => -(to - from));
  const from = Math.min(likeliest?.from ?? 0, call.returned - lineMs);
  return [from, from + lineMs];
}

/** Takes the GPU's work from its start, until that makes up the share. */
function guessOwnWork(work: GpuSpan[], share: number): LineStretches['isOwnWork'] {
  let leftMs = share * sumLengths(work);
  const firstOther = work.find(({ from, to }) => (leftMs -= to - from) < -(to - from) / 2);
  return (span) => span.from < (firstOther?.from ?? Infinity);
}

/** `call` has all of its work on one stream. */
export function findLineStretches(profile: ProfileStory, call: DrawnCall, line: LineStory): LineStretches {
  const [work] = call.streams;
  const recorded = listRecordedStretches(profile, line);
  const share = line.slowLoop?.share ?? line.share;
  const recordedShare =
    line.why === 'gpu'
      ? sumLengths(work.filter(isLaunchedIn(recorded))) / sumLengths(work)
      : sum(recorded, ([from, to]) => to - from) / call.returned;
  if (recorded.length > 0 && Math.abs(recordedShare - share) <= SHARE_TOLERANCE)
    return { cpu: recorded, isOwnWork: isLaunchedIn(recorded), isRough: false };
  if (line.why === 'gpu') return { cpu: recorded, isOwnWork: guessOwnWork(work, share), isRough: true };
  const stepMs = call.returned / SPREAD_WAITS;
  const isSpread = line.why === 'waits' && line.key !== 'copy' && (line.waits ?? 0) >= SPREAD_WAITS;
  const cpu = isSpread
    ? range(SPREAD_WAITS).map((step): Stretch => [(step + 1 - share) * stepMs, (step + 1) * stepMs])
    : [guessStretch(call, line, share)];
  return { cpu, isOwnWork: () => true, isRough: true };
}
