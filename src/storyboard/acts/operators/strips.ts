import { maxIndex, rollup, sum } from 'd3-array';
import { type Box, lerp, boxWidth } from '../../../parts/geometry';
import { HAIRLINE } from '../../../parts/timeline/merge-spans';
import type { ReplayedWork } from '../../../story/replay';
import type { SharesStory } from '../../../story/shares';

/** A start and an end, as shares of a lane's width. */
type Extent = [number, number];

/** A strip of the GPU's work that belongs to one group. */
export interface WorkStrip {
  group: number;
  /** Where it lies in the call, and once the pauses are squeezed out. */
  inCall: Extent;
  packed: Extent;
  /** Where it ends up within its group's bar. */
  inBar: Extent;
}

/** Thinner strips would blur into one colour on a phone. */
const STRIP = 2 * HAIRLINE;

/**
 * Cuts the work into strips of equal time. Most kernels are far thinner than a strip, so each strip goes to the
 * group that is furthest behind its share. That keeps both the order of the work and each group's share.
 */
export function cutIntoStrips(
  work: ReplayedWork[],
  endMs: number,
  { groups, placeOf }: SharesStory,
  lane: Box,
): WorkStrip[] {
  const timed = work.flatMap(({ from, to, origin }) =>
    origin ? { from, ms: to - from, group: placeOf(origin) } : [],
  );
  // A crowded timeline names only the costliest kernel of each row, which overstates the costly groups.
  const recorded = rollup(
    timed,
    (those) => sum(those, (it) => it.ms),
    (it) => it.group,
  );
  const weightOf = ({ group, ms }: (typeof timed)[0]) =>
    (ms / (recorded.get(group) ?? 1)) * (groups[group]?.amount ?? 0) || 0;
  const count = Math.floor(boxWidth(lane) / STRIP);
  const stripsPerWeight = count / sum(timed, weightOf);

  const owed = groups.map(() => 0);
  const strips: Pick<WorkStrip, 'group' | 'inCall'>[] = [];
  let due = 0.5;
  for (const each of timed) {
    const earned = weightOf(each) * stripsPerWeight;
    owed[each.group] = (owed[each.group] ?? 0) + earned;
    const made = Math.floor((due += earned)) - strips.length;
    const timeAt = (strip: number) => lerp(each.from, each.from + each.ms, strip / made) / endMs;
    for (let strip = 0; strip < made; strip++) {
      const group = maxIndex(owed);
      owed[group] = (owed[group] ?? 0) - 1;
      strips.push({ group, inCall: [timeAt(strip), timeAt(strip + 1)] });
    }
  }
  return strips.map((strip, at) => {
    const kin = strips.filter(({ group }) => group === strip.group);
    const extent = (place: number, of: number): Extent => [place / of, (place + 1) / of];
    return { ...strip, packed: extent(at, strips.length), inBar: extent(kin.indexOf(strip), kin.length) };
  });
}
