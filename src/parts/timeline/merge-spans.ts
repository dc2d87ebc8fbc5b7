// A call can have thousands of spans, most of them narrower than a pixel. These functions merge them into bars
// that can be seen. In all of them, `scale` is in pixels per millisecond.
import { HAIRLINE } from '../geometry';
import { type CpuSpan, type GpuSpan, hasKnownTimes } from './drawn-call';

/** A pause of fewer pixels than this between two bars cannot be seen. */
export const MIN_VISIBLE_PAUSE = HAIRLINE * 0.75;
/** Thin spans that start further apart than this many pixels are not grouped. */
const MAX_GROUP_WIDTH = 60;

function canJoinGroup(group: GpuSpan, span: GpuSpan, scale: number): boolean {
  const isGroupThin = (group.to - group.from) * scale < HAIRLINE;
  const startsNearby = (span.from - group.from) * scale < MAX_GROUP_WIDTH;
  const isSpanThin = (span.to - span.from) * scale < HAIRLINE;
  const touchesGroup = (span.from - group.to) * scale < HAIRLINE;
  return hasKnownTimes(span) && isGroupThin && startsNearby && (isSpanThin || touchesGroup);
}

/**
 * Groups GPU spans that are too thin to see, until each group is a hairline wide. A group starts with its first
 * span and is as long as its spans together, without the pauses. The lane thus stays as full as the GPU was busy.
 */
export function groupThinWork(stream: GpuSpan[], scale: number): GpuSpan[] {
  const groups: GpuSpan[] = [];
  for (const span of stream) {
    const group = groups.at(-1);
    if (!group || !canJoinGroup(group, span, scale)) {
      groups.push({ ...span });
      continue;
    }
    const length = span.to - span.from;
    // A span that is longer than the group so far gives the group its name, kind and launch time.
    const namesake = length > group.to - group.from ? span : group;
    Object.assign(group, namesake, { from: group.from, to: group.to + length });
  }
  return groups;
}

/** Merges GPU spans that have no visible pause between them. */
export function mergeAdjacentWork(spans: GpuSpan[], scale: number): GpuSpan[] {
  const merged: GpuSpan[] = [];
  for (const span of spans) {
    const last = merged.at(-1);
    if (last && hasKnownTimes(span) && (span.from - last.to) * scale < MIN_VISIBLE_PAUSE) {
      last.to = Math.max(last.to, span.to);
    } else {
      merged.push({ ...span });
    }
  }
  return merged;
}

/** Merges neighbouring CPU spans of one kind. A span that is too short to see is drawn as a part of the launches. */
export function mergeCpuSpans(spans: CpuSpan[], scale: number): CpuSpan[] {
  const merged: CpuSpan[] = [];
  for (const span of spans) {
    const isTooShort = spans.length > 1 && (span.to - span.from) * scale < 3 * HAIRLINE;
    const doing = isTooShort ? 'launch' : span.doing;
    const last = merged.at(-1);
    if (last?.doing === doing) last.to = span.to;
    else merged.push({ ...span, doing });
  }
  return merged;
}
