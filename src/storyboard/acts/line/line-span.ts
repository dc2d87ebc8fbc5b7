// Finds where in the CPU's lane the act "line" draws the costly line. The line's share of the call is
// measured, but its place in the call is not.
import { sort } from 'd3-array';
import type { DrawnCall } from '../../../parts/timeline/drawn-call';
import { mergeCpuSpans } from '../../../parts/timeline/merge-spans';
import type { LineStory } from '../../../story/line';
import type { ProfileStory } from '../../../story/profile';

/** A lane is about this many pixels wide. Spans too thin to see at that width are merged. */
const LANE_WIDTH = 800;

/** The rare slow runs of a call have no timeline, so one is drawn as a stall with the usual work after it. */
export function buildSlowRunCall({ slowTail, call, breakdown }: ProfileStory): DrawnCall {
  const end = Math.max(slowTail?.slowMs ?? 0, call.end);
  const stallEnd = end - breakdown.busyMs;
  return {
    cpu: [{ doing: 'work', from: 0, to: stallEnd }],
    streams: [[{ kind: 'kernel', from: stallEnd, to: end, launched: stallEnd }]],
    launches: 1,
    returned: stallEnd,
    end,
  };
}

/**
 * A line that waits for the GPU starts at the CPU's longest wait, and any other line at its longest span of
 * work. A line that uploads starts at the first wait, because inputs are uploaded before they are used.
 */
export function findLineSpan(call: DrawnCall, { why, share, key }: LineStory): [from: number, to: number] {
  const isWaiting = why === 'waits';
  const lineMs = Math.min(call.returned, share * (isWaiting ? call.end : call.returned));
  const spans = mergeCpuSpans(call.cpu, LANE_WIDTH / call.end).filter(
    ({ doing }) => doing === (isWaiting ? 'wait' : 'work'),
  );
  const [likeliest] = key === 'copy' ? spans : sort(spans, ({ from, to }) => -(to - from));
  const from = Math.min(likeliest?.from ?? 0, call.returned - lineMs);
  return [from, from + lineMs];
}
