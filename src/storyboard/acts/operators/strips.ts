// Cuts the GPU's work into strips of equal time, which the act "operators" colours and sorts into bars.
import { maxIndex, rollup, sum } from 'd3-array';
import { type Box, boxWidth, lerp, HAIRLINE } from '../../../parts/geometry';
import type { ReplayedWork } from '../../../story/replay';
import type { SharesStory } from '../../../story/shares';

/** A start and an end, as shares of a width. */
type Extent = [from: number, to: number];

/** A strip of the GPU's work, with the three places that it takes in turn. */
export interface WorkStrip {
  /** The index of its group, which is also that of its bar. */
  group: number;
  /** Where it lies in the lane at first, at its time within the call. */
  inCall: Extent;
  /** Where it lies in the lane once the GPU's pauses are squeezed out. */
  packed: Extent;
  /** Where it ends up within its group's bar. */
  inBar: Extent;
}

/** Thinner strips would blur into one colour on a phone. */
const STRIP_WIDTH = 2 * HAIRLINE;

/**
 * Gives each kernel its group, and a weight. A group's weights add up to its true amount.
 * The kernels' own times cannot serve as weights. A crowded timeline merges neighbours under the name of the
 * costliest, so their times would overstate the costly groups.
 */
function weighKernels(work: ReplayedWork[], { groups, findGroupIndex }: SharesStory) {
  const kernels = work.flatMap(({ from, to, origin }) =>
    origin ? { from, ms: to - from, group: findGroupIndex(origin) } : [],
  );
  const msByGroup = rollup(
    kernels,
    (members) => sum(members, (kernel) => kernel.ms),
    (kernel) => kernel.group,
  );
  return kernels.map((kernel) => {
    const shareOfGroup = kernel.ms / (msByGroup.get(kernel.group) ?? 1);
    return { ...kernel, weight: shareOfGroup * (groups[kernel.group]?.amount ?? 0) || 0 };
  });
}

const getExtent = (index: number, count: number): Extent => [index / count, (index + 1) / count];

/**
 * Most kernels are far thinner than a strip, so each strip goes to the group that is furthest behind its
 * share. That keeps both the order of the work and each group's share.
 */
export function cutIntoStrips(
  work: ReplayedWork[],
  endMs: number,
  shares: SharesStory,
  lane: Box,
): WorkStrip[] {
  const kernels = weighKernels(work, shares);
  const stripsPerWeight = Math.floor(boxWidth(lane) / STRIP_WIDTH) / sum(kernels, (kernel) => kernel.weight);

  const stripsOwed = shares.groups.map(() => 0);
  const strips: Pick<WorkStrip, 'group' | 'inCall'>[] = [];
  // Starting from a half rounds the running total to the nearest whole strip.
  let stripsDue = 0.5;
  for (const kernel of kernels) {
    const earned = kernel.weight * stripsPerWeight;
    stripsOwed[kernel.group] = (stripsOwed[kernel.group] ?? 0) + earned;
    stripsDue += earned;
    const count = Math.floor(stripsDue) - strips.length;
    const findEdge = (index: number) => lerp(kernel.from, kernel.from + kernel.ms, index / count) / endMs;
    for (let index = 0; index < count; index++) {
      const group = maxIndex(stripsOwed);
      stripsOwed[group] = (stripsOwed[group] ?? 0) - 1;
      strips.push({ group, inCall: [findEdge(index), findEdge(index + 1)] });
    }
  }

  return strips.map((strip, index) => {
    const sameGroup = strips.filter(({ group }) => group === strip.group);
    return {
      ...strip,
      packed: getExtent(index, strips.length),
      inBar: getExtent(sameGroup.indexOf(strip), sameGroup.length),
    };
  });
}
