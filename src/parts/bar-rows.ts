import { type Box, grid, heightOf, inset, middleY, mix, slice } from './geometry';
import type { Kit } from './kit';
import type { Lane } from './lanes';
import { type Reading, barLengthsOf } from './readings';
import { STYLE } from './typography/faces';
import { boxOf, type Label, leastWidth } from './typography/typesetter';

export interface NotedReading extends Reading {
  /** A word or two that stand after the bar's end, or inside a bar that leaves no room there. */
  note?: string;
}

/** A bar under its name and its figure. */
export interface BarRow {
  lane: Lane;
  name: Label;
  figure: Label;
  note?: Label;
}

const TALLEST_ROW = 190;
const GAP_SHARE = 0.17;
const CAPTION_SHARE = 0.5;
const NOTE_PADDING = 18;

function noteOf(text: string, { track, filled = 0 }: Lane, { typesetter }: Kit): Label {
  const end = mix(track.left, track.right, filled);
  const style = { ...STYLE.label, size: 36 };
  return leastWidth(text, style) + 2 * NOTE_PADDING <= track.right - end
    ? typesetter.line(text, style, inset({ ...track, left: end }, NOTE_PADDING, 2))
    : typesetter.line(text, style, inset({ ...track, right: end }, NOTE_PADDING, 2), 'end');
}

/** Up to seven bars on one scale, one under another, in the middle of `room`. A long name is shortened, never a figure. */
export function barRowsOf(readings: NotedReading[], room: Box, kit: Kit): BarRow[] {
  const { typesetter, layout } = kit;
  const pitch = Math.min(TALLEST_ROW * layout.typeScale, heightOf(room) / (readings.length - GAP_SHARE));
  const half = (pitch * (readings.length - GAP_SHARE)) / 2;
  const box = { ...room, top: middleY(room) - half, bottom: middleY(room) + half };
  const cells = grid(box, 1, readings.length, pitch * GAP_SHARE);
  const shares = barLengthsOf(readings);

  return readings.map(({ name, shown, color, note }, index) => {
    const cell = cells[index] ?? box;
    const caption = slice(cell, 0, CAPTION_SHARE);
    const figure = typesetter.line(shown, STYLE.figure, caption, 'end');
    const lane = { track: slice(cell, CAPTION_SHARE, 1), color, names: [], filled: shares[index] };
    return {
      lane,
      name: typesetter.line(name, STYLE.label, { ...caption, right: boxOf(figure).left - 24 }),
      figure,
      note: note ? noteOf(note, lane, kit) : undefined,
    };
  });
}
