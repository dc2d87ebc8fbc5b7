// What the scenes "launches" and "overlap" share. Both draw a call's lanes, and under them the cured call's.
import { sum } from 'd3-array';
import type { ColorName } from '../../../parts/colors';
import type { CueRange, Mark } from '../../../parts/drawing';
import { type Box, boxHeight, inset, lerp, sliceRows } from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import { STYLE } from '../../../parts/typography/faces';
import type { Align } from '../../../parts/typography/typesetter';

/** A lane's name, such as "GPU", takes this much of its row. The rest is the lane's track. */
const NAME_WIDTH = 124;
const MIN_BLOCK_WIDTH = 5;
const FIGURE_WIDTH = 320;

/** In the second half of both scenes, the blocks are repeated on the cure's lanes and slide together. */
export const CURE_CUES = { repeat: [3.1, 3.5], slide: [3.5, 4.4], verdict: [4.2, 4.6] } as const;

type ColoredText = [text: string, color: ColorName];

/** Splits a box into named rows from the top down, with heights in proportion to their weights. */
export function splitIntoRows<Name extends string>(box: Box, weights: Record<Name, number>) {
  const total = sum(Object.values<number>(weights));
  const rows: Record<string, Box> = {};
  let above = 0;
  for (const [name, weight] of Object.entries<number>(weights)) {
    rows[name] = sliceRows(box, above / total, (above + weight) / total);
    above += weight;
  }
  return rows as Record<Name, Box>;
}

const getTrackBox = (row: Box): Box => ({ ...row, left: row.left + NAME_WIDTH });

/** Returns the block between two shares of a row's track. It ends a little early, to leave a gap before the next. */
export function placeOnTrack(row: Box, from: number, to: number): Box {
  const track = getTrackBox(row);
  const start = lerp(track.left, track.right, from);
  const end = lerp(track.left, track.right, to);
  const gap = Math.min(4, (end - start) / 8);
  return { ...row, left: start, right: Math.max(start + MIN_BLOCK_WIDTH, end - gap) };
}

/** Tells how far a cue has run when a move, which is eased by `easeInOut`, has gone this share of its way. */
export function invertEaseInOut(share: number): number {
  return Math.acos(1 - 2 * Math.min(1, Math.max(0, share))) / Math.PI;
}

/**
 * A block appears on the cure's lane at `repeated`, below its original, and then slides to `final`. A block with no
 * original slides in from beyond the track's end, and shows only once it is inside.
 */
export function planSlide(hasOriginal: boolean, repeated: Box, final: Box, trackEnd: number) {
  const moves: [CueRange, Box][] = [[['slide'], final]];
  const overhang = repeated.right - trackEnd;
  const insideAt = overhang > 0 ? invertEaseInOut(overhang / (repeated.right - final.right)) : 0;
  const enters: CueRange = hasOriginal
    ? ['repeat']
    : ['slide', Math.min(insideAt, 0.94), Math.min(insideAt + 0.06, 1)];
  return { box: repeated, moves, enters };
}

/** Draws an empty lane with its name. */
export function drawLane(row: Box, [name, color]: ColoredText, kit: LayoutKit, enters?: CueRange): Mark[] {
  const label = kit.typesetter.line(name, STYLE.smallLabel, { ...row, right: row.left + NAME_WIDTH - 10 });
  return [
    { box: getTrackBox(row), color: 'panel', enters },
    { label, color, enters },
  ];
}

/** Draws a title at the left end of a row, and a figure at its right end. */
function drawHeading(
  row: Box,
  [title, titleColor]: ColoredText,
  [figure, figureColor]: ColoredText,
  { typesetter }: LayoutKit,
  enters?: CueRange,
): Mark[] {
  const figureLabel = typesetter.line(
    figure,
    STYLE.smallLabel,
    { ...row, left: row.right - FIGURE_WIDTH },
    'end',
  );
  const titleLabel = typesetter.line(title, STYLE.label, {
    ...row,
    right: row.right - figureLabel.width - 24,
  });
  return [
    { label: titleLabel, color: titleColor, enters },
    { label: figureLabel, color: figureColor, enters },
  ];
}

/** The heading of the call as it was recorded. */
export const drawFaultHeading = (row: Box, title: ColoredText, callTime: string, kit: LayoutKit) =>
  drawHeading(row, title, [callTime, 'text'], kit);

/** The heading of the cured call comes in as the blocks start to slide. */
export const drawCureHeading = (row: Box, title: string, callTime: string, kit: LayoutKit) =>
  drawHeading(row, [title, 'event'], [callTime, 'event'], kit, ['slide', 0, 0.3]);

/** Draws a text on a block of the given colour, if it fits there. */
export function drawBlockLabel(
  box: Box,
  [text, color]: ColoredText,
  kit: LayoutKit,
  enters: CueRange,
): Mark[] {
  const label = kit.typesetter.firstFitting([text], STYLE.label, inset(box, 14, 4), 'middle');
  return label && label.size * 1.3 < boxHeight(box) ? [{ label, color, enters, isOnFill: true }] : [];
}

/** Draws a coloured text in the gap between two blocks, if it fits there. */
export function drawGapLabel(box: Box, text: ColoredText, kit: LayoutKit, enters: CueRange): Mark[] {
  return drawBlockLabel(box, text, kit, enters).map((mark) => ({ ...mark, isOnFill: false }));
}

/** A named time on a cover, such as "one launch" over "12 µs". */
export interface CoverFigure {
  name: string;
  time: string;
  color: ColorName;
}

export function drawCoverFigure(
  { name, time, color }: CoverFigure,
  box: Box,
  align: Align,
  { typesetter }: LayoutKit,
): Mark[] {
  return [
    {
      label: typesetter.line(name, { ...STYLE.figure, size: 50 }, sliceRows(box, 0, 0.38), align),
      color: 'text',
    },
    { label: typesetter.line(time, { ...STYLE.headline, size: 88 }, sliceRows(box, 0.38, 1), align), color },
  ];
}
