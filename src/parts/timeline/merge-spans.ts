import { hasKnownTimes, type CpuSpan, type GpuSpan } from './drawn-call';

/** In pixels. A phone shows nothing thinner. */
export const HAIRLINE = 4;
/** Small pieces further apart than this, in pixels, are not gathered. */
const WIDEST_GROUP = 60;

/**
 * Gathers work too thin to see into blocks a hairline wide. A block is as long as its pieces ran, and
 * stands where the first began, so a lane is as full as the GPU was busy. `scale` is in pixels per ms.
 */
export function groupThinWork(stream: GpuSpan[], scale: number): GpuSpan[] {
  const blocks: GpuSpan[] = [];
  for (const work of stream) {
    const length = work.to - work.from;
    const open = blocks.at(-1);
    const joins =
      open !== undefined &&
      hasKnownTimes(work) &&
      (open.to - open.from) * scale < HAIRLINE &&
      (work.from - open.from) * scale < WIDEST_GROUP &&
      (length * scale < HAIRLINE || (work.from - open.to) * scale < HAIRLINE);
    if (!joins) blocks.push({ ...work });
    else {
      if (length > open.to - open.from) Object.assign(open, { ...work, from: open.from, to: open.to });
      open.to += length;
    }
  }
  return blocks;
}

/** Joins blocks with no pause between them that could be seen. */
export function mergeAdjacentWork(blocks: GpuSpan[], scale: number): GpuSpan[] {
  const runs: GpuSpan[] = [];
  for (const block of blocks) {
    const open = runs.at(-1);
    if (open && hasKnownTimes(block) && (block.from - open.to) * scale < HAIRLINE * 0.75)
      open.to = Math.max(open.to, block.to);
    else runs.push({ ...block });
  }
  return runs;
}

/** Joins the CPU's stretches for drawing. One too short to see counts as part of the launches around it. */
export function mergeCpuSpans(cpu: CpuSpan[], scale: number): CpuSpan[] {
  const stretches: CpuSpan[] = [];
  for (const stretch of cpu) {
    const isTooShort = cpu.length > 1 && (stretch.to - stretch.from) * scale < 3 * HAIRLINE;
    const doing = isTooShort ? 'launch' : stretch.doing;
    const open = stretches.at(-1);
    if (open?.doing === doing) open.to = stretch.to;
    else stretches.push({ ...stretch, doing });
  }
  return stretches;
}
