import { inkOn, tint } from './colors';
import { type Box, grid, heightOf, inset, leftPart, middleY, mix, slice } from './geometry';
import type { Kit } from './kit';
import type { Lane } from './lanes';
import { arrival, easeInOut, mixBoxes } from './motion';
import { visible } from './plot/plot';
import { barLengthsOf, type Reading } from './readings';
import { Panel, Rect } from './shapes';
import { useTheme } from './theme';
import { STYLE } from './typography/faces';
import { Text } from './typography/text';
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
    const figure = typesetter.figure(shown, STYLE.figure, caption, leastWidth(name, STYLE.label) + 25);
    const lane = { track: slice(cell, CAPTION_SHARE, 1), color, names: [], filled: shares[index] };
    return {
      lane,
      name: typesetter.line(name, STYLE.label, { ...caption, right: boxOf(figure).left - 24 }),
      figure,
      note: note ? noteOf(note, lane, kit) : undefined,
    };
  });
}

const RADIUS = 14;

interface BarRowProps {
  row: BarRow;
  /** The earlier act's lane that turns into this bar as `morph` runs. Without one, the row fades in. */
  from?: Lane;
  morph?: number;
  /** Override the bar's length and colour while it is animated. */
  filled?: number;
  fill?: string;
  /** Draws the bar dashed, for a time that is estimated and not measured. */
  isOutline?: boolean;
  /** The opacity of the figure, and of the note. */
  read?: number;
  noted?: number;
}

export function BarRow({
  row,
  from,
  morph = 1,
  filled,
  fill,
  isOutline,
  read = 1,
  noted = read,
}: BarRowProps) {
  const theme = useTheme();
  const { lane, name, figure, note } = row;
  const [moved, arrived] = [easeInOut(morph), arrival(morph)];
  const track = mixBoxes((from ?? lane).track, lane.track, moved);
  const share = filled ?? lane.filled ?? 0;
  const length = from ? mix(from.filled ?? 0, share, moved) : share;
  const color = tint(fill ?? theme[lane.color], moved, theme[(from ?? lane).color]);
  return (
    <g data-part="row" opacity={from ? 1 : arrived}>
      <Panel box={track} radius={RADIUS} />
      {length > 0 && (
        <Rect
          box={visible(leftPart(track, length))}
          radius={RADIUS}
          fill={isOutline ? tint(color, 0.2, theme.panel) : color}
          {...(isOutline && { stroke: color, strokeWidth: 4, strokeDasharray: '14 10' })}
          data-row-bar
        />
      )}
      <Text label={name} opacity={arrived} />
      <Text label={figure} color={theme[lane.color]} opacity={arrived * read} />
      <Text label={note} color={note?.align === 'end' ? inkOn(color) : color} opacity={arrived * noted} />
    </g>
  );
}
