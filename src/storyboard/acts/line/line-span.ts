import { mergeCpuSpans } from '../../../parts/timeline/merge-spans';
import type { DrawnCall } from '../../../parts/timeline/drawn-call';
import type { LineStory } from '../../../story/line';
import type { ProfileStory } from '../../../story/profile';

/** About a lane's width, in pixels. */
const DETAIL = 800;

/** A slow run has no timeline, so it is drawn as a stall with the usual work after it. */
export function buildSlowRunCall({ slowTail, call, breakdown }: ProfileStory): DrawnCall {
  const end = Math.max(slowTail?.slowMs ?? 0, call.end);
  const from = end - breakdown.busyMs;
  return {
    cpu: [{ doing: 'work', from: 0, to: from }],
    streams: [[{ kind: 'kernel', from, to: end, launched: from }]],
    launches: 1,
    returned: from,
    end,
  };
}

/**
 * The line's share of the call, as a span of the CPU's lane. The share is measured and its place is not, so it
 * starts at the stretch that fits it best: a wait or other work, and for an upload the first of those.
 */
export function findLineSpan(call: DrawnCall, { why, share, key }: LineStory): [from: number, to: number] {
  const ms = Math.min(call.returned, share * (why === 'waits' ? call.end : call.returned));
  const fitting = mergeCpuSpans(call.cpu, DETAIL / call.end).filter(
    ({ doing }) => doing === (why === 'waits' ? 'wait' : 'work'),
  );
  const [best] = key === 'copy' ? fitting : fitting.toSorted((a, b) => b.to - b.from - (a.to - a.from));
  const from = Math.min(best?.from ?? 0, call.returned - ms);
  return [from, from + ms];
}
