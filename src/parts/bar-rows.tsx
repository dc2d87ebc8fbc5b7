import { pickTextColor, tint } from './colors';
import { type Box, splitIntoGrid, boxHeight, inset, sliceLeft, middleY, lerp, sliceRows } from './geometry';
import type { LayoutKit } from './layout-kit';
import type { Lane } from './lanes';
import { fadeInAfterMorph, easeInOut, lerpBox } from './motion';
import { widenToHairline } from './timeline/bars';
import { computeBarLengths, type Reading } from './readings';
import { Panel, Rect } from './shapes';
import { useTheme } from './theme';
import { STYLE } from './typography/faces';
import { Text } from './typography/text';
import { getLabelBox, type Label, measureMinWidth } from './typography/typesetter';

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

function noteOf(text: string, { track, filled = 0 }: Lane, { typesetter }: LayoutKit): Label {
  const end = lerp(track.left, track.right, filled);
  const style = { ...STYLE.label, size: 36 };
  return measureMinWidth(text, style) + 2 * NOTE_PADDING <= track.right - end
    ? typesetter.line(text, style, inset({ ...track, left: end }, NOTE_PADDING, 2))
    : typesetter.line(text, style, inset({ ...track, right: end }, NOTE_PADDING, 2), 'end');
}

/** Up to seven bars on one scale, one under another, in the middle of `room`. A long name is shortened, never a figure. */
export function layOutBarRows(readings: NotedReading[], room: Box, kit: LayoutKit): BarRow[] {
  const { typesetter, layout } = kit;
  const pitch = Math.min(TALLEST_ROW * layout.typeScale, boxHeight(room) / (readings.length - GAP_SHARE));
  const half = (pitch * (readings.length - GAP_SHARE)) / 2;
  const box = { ...room, top: middleY(room) - half, bottom: middleY(room) + half };
  const cells = splitIntoGrid(box, 1, readings.length, pitch * GAP_SHARE);
  const shares = computeBarLengths(readings);

  return readings.map(({ name, shown, color, note }, index) => {
    const cell = cells[index] ?? box;
    const caption = sliceRows(cell, 0, CAPTION_SHARE);
    const figure = typesetter.figure(shown, STYLE.figure, caption, measureMinWidth(name, STYLE.label) + 25);
    const lane = { track: sliceRows(cell, CAPTION_SHARE, 1), color, names: [], filled: shares[index] };
    return {
      lane,
      name: typesetter.line(name, STYLE.label, { ...caption, right: getLabelBox(figure).left - 24 }),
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
  const [moved, arrived] = [easeInOut(morph), fadeInAfterMorph(morph)];
  const track = lerpBox((from ?? lane).track, lane.track, moved);
  const share = filled ?? lane.filled ?? 0;
  const length = from ? lerp(from.filled ?? 0, share, moved) : share;
  const color = tint(fill ?? theme[lane.color], moved, theme[(from ?? lane).color]);
  return (
    <g data-part="row" opacity={from ? 1 : arrived}>
      <Panel box={track} radius={RADIUS} />
      {length > 0 && (
        <Rect
          box={widenToHairline(sliceLeft(track, length))}
          radius={RADIUS}
          fill={isOutline ? tint(color, 0.2, theme.panel) : color}
          {...(isOutline && { stroke: color, strokeWidth: 4, strokeDasharray: '14 10' })}
          data-row-bar
        />
      )}
      <Text label={name} opacity={arrived} />
      <Text label={figure} color={theme[lane.color]} opacity={arrived * read} />
      <Text
        label={note}
        color={note?.align === 'end' ? pickTextColor(color) : color}
        opacity={arrived * noted}
      />
    </g>
  );
}
