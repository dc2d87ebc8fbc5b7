// Helpers for the scenes "launch" and "turns", which draw a call's lanes, and the cured call's under them.
import { cumsum, sum } from 'd3-array';
import type { ColorName } from '../../../parts/colors';
import type { Mark, CueRange } from '../../../parts/drawing';
import { type Box, boxHeight, inset, lerp, sliceRows } from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import { STYLE } from '../../../parts/typography/faces';
import type { Align } from '../../../parts/typography/typesetter';

const GUTTER = 124;
const LEAST_WIDTH = 5;
const FIGURE_WIDTH = 320;

/** Rows from the top down, as high as their weights say. */
export function splitIntoRows<Name extends string>(box: Box, weights: Record<Name, number>) {
  const entries = Object.entries<number>(weights);
  const [ends, all] = [cumsum(entries, (it) => it[1]), sum(entries, (it) => it[1])];
  const rows = entries.map(([name], at) => [
    name,
    sliceRows(box, (ends[at - 1] ?? 0) / all, (ends[at] ?? 0) / all),
  ]);
  return Object.fromEntries(rows) as Record<Name, Box>;
}

export const getTrackBox = (row: Box): Box => ({ ...row, left: row.left + GUTTER });

/** The stretch of a row's track between two shares of its length, less a gap before the next one. */
export function placeOnTrack(row: Box, from: number, to: number): Box {
  const { left, right } = getTrackBox(row);
  const [start, end] = [lerp(left, right, from), lerp(left, right, to)];
  return { ...row, left: start, right: Math.max(start + LEAST_WIDTH, end - Math.min(4, (end - start) / 8)) };
}

/** The inverse of `easeInOut`: how far its cue has run when a move has gone this share of its way. */
export const invertEaseInOut = (share: number): number =>
  Math.acos(1 - 2 * Math.min(1, Math.max(0, share))) / Math.PI;

/**
 * A copy of the `original` block drops to `turn` on the cure's lane, and then slides to `place`. A block with
 * no original slides in from beyond the track's `end`, and shows only once it is inside.
 */
export function planDropAndSlide(original: Box | undefined, turn: Box, place: Box, end: number) {
  const inside = turn.right > end ? invertEaseInOut((turn.right - end) / (turn.right - place.right)) : 0;
  const enters: CueRange = original
    ? ['drop', 0, 0.05]
    : ['slide', Math.min(inside, 0.94), Math.min(inside + 0.06, 1)];
  const moves: [CueRange, Box][] = [
    [['drop'], turn],
    [['slide'], place],
  ];
  return { box: original ?? turn, moves, enters };
}

export const CURE_CUES = { drop: [3.1, 3.5], slide: [3.5, 4.4], verdict: [4.2, 4.6] } as const;

type Inked = [text: string, color: ColorName];

/** The functions that write a scene's lanes and headings. */
export function createLaneDrawers({ typesetter }: LayoutKit) {
  return {
    lane: (name: string, row: Box, color: ColorName, enters?: CueRange): Mark[] => [
      { box: getTrackBox(row), color: 'panel', enters },
      {
        label: typesetter.line(name, STYLE.smallLabel, { ...row, right: row.left + GUTTER - 10 }),
        color,
        enters,
      },
    ],
    /** A row of two texts, one at each end. */
    heading: (row: Box, [text, color]: Inked, [figure, ink]: Inked, enters?: CueRange): Mark[] => {
      const last = typesetter.line(
        figure,
        STYLE.smallLabel,
        { ...row, left: row.right - FIGURE_WIDTH },
        'end',
      );
      const first = typesetter.line(text, STYLE.label, { ...row, right: row.right - last.width - 24 });
      return [
        { label: first, color, enters },
        { label: last, color: ink, enters },
      ];
    },
    /** Text in the middle of a box, if it fits there. */
    within: (box: Box, [text, color]: Inked, enters: CueRange, isOnIt = true): Mark[] => {
      const label = typesetter.firstFitting([text], STYLE.label, inset(box, 14, 4), 'middle');
      return label && label.size * 1.3 < boxHeight(box) ? [{ label, color, enters, isOnIt }] : [];
    },
  };
}

export interface CoverFigure {
  name: string;
  time: string;
  color: ColorName;
}

/** For a cover: a stage's name over its time. */
export const drawCoverFigure = (
  { name, time, color }: CoverFigure,
  box: Box,
  align: Align,
  { typesetter }: LayoutKit,
): Mark[] => [
  {
    label: typesetter.line(name, { ...STYLE.figure, size: 50 }, sliceRows(box, 0, 0.38), align),
    color: 'text',
  },
  { label: typesetter.line(time, { ...STYLE.headline, size: 88 }, sliceRows(box, 0.38, 1), align), color },
];
