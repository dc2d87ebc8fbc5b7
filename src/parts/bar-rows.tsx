// A horizontal bar chart. Each row is a bar, with its name above on the left and its figure above on the right.
import { pickTextColor, tint } from './colors';
import { type Box, boxHeight, inset, lerp, middleY, sliceLeft, sliceRows, splitIntoGrid } from './geometry';
import type { Lane } from './lanes';
import type { LayoutKit } from './layout-kit';
import { easeInOut, fadeInAfterMorph, lerpBox } from './motion';
import { computeBarLengths, type Reading } from './readings';
import { getOutlineStyle, Panel, Rect, widenToHairline } from './shapes';
import { useTheme } from './theme';
import { STYLE } from './typography/faces';
import { Text } from './typography/text';
import { getLabelBox, type Label, measureMinWidth } from './typography/typesetter';

export interface NotedReading extends Reading {
  /** A word or two after the bar's end. If the bar leaves no room there, the note goes inside the bar. */
  note?: string;
}

export interface BarRow {
  lane: Lane;
  name: Label;
  figure: Label;
  note?: Label;
}

const MAX_ROW_HEIGHT = 190;
/** The share of a row's height that separates it from the next row. */
const GAP_SHARE = 0.17;
/** The share of the remaining height that the name and the figure take. */
const CAPTION_SHARE = 0.5;
const NOTE_PADDING = 18;
const BAR_RADIUS = 14;

function layOutNote(text: string, { track, filled = 0 }: Lane, { typesetter }: LayoutKit): Label {
  const barEnd = lerp(track.left, track.right, filled);
  const style = { ...STYLE.label, size: 36 };
  const fitsAfterBar = measureMinWidth(text, style) + 2 * NOTE_PADDING <= track.right - barEnd;
  return fitsAfterBar
    ? typesetter.line(text, style, inset({ ...track, left: barEnd }, NOTE_PADDING, 2))
    : typesetter.line(text, style, inset({ ...track, right: barEnd }, NOTE_PADDING, 2), 'end');
}

/** Lays out up to seven bars on one scale, centred in `room`. A long name is shortened, but a figure never is. */
export function layOutBarRows(readings: NotedReading[], room: Box, kit: LayoutKit): BarRow[] {
  const { typesetter, layout } = kit;
  // No gap follows the last row.
  const heightInRows = readings.length - GAP_SHARE;
  const rowHeight = Math.min(MAX_ROW_HEIGHT * layout.typeScale, boxHeight(room) / heightInRows);
  const halfHeight = (rowHeight * heightInRows) / 2;
  const chart = { ...room, top: middleY(room) - halfHeight, bottom: middleY(room) + halfHeight };
  const cells = splitIntoGrid(chart, 1, readings.length, rowHeight * GAP_SHARE);
  const barLengths = computeBarLengths(readings);

  return readings.map(({ name, shown, color, note }, index) => {
    const cell = cells[index] ?? chart;
    const caption = sliceRows(cell, 0, CAPTION_SHARE);
    const figure = typesetter.figure(shown, STYLE.figure, caption, measureMinWidth(name, STYLE.label) + 25);
    const lane = { track: sliceRows(cell, CAPTION_SHARE, 1), color, names: [], filled: barLengths[index] };
    return {
      lane,
      name: typesetter.line(name, STYLE.label, { ...caption, right: getLabelBox(figure).left - 24 }),
      figure,
      note: note ? layOutNote(note, lane, kit) : undefined,
    };
  });
}

interface BarRowProps {
  row: BarRow;
  /** The previous act's lane, which turns into this bar as `morph` runs. Without one, the row fades in. */
  from?: Lane;
  morph?: number;
  /** Overrides the bar's length, as a share of its track, so that an act can animate it. */
  filled?: number;
  /** Overrides the bar's colour. */
  fill?: string;
  /** Draws the bar as a dashed outline, for a time that is estimated rather than measured. */
  isOutline?: boolean;
  nameOpacity?: number;
  figureOpacity?: number;
  /** By default, the note appears with the figure. */
  noteOpacity?: number;
}

export function BarRow(props: BarRowProps) {
  const {
    row,
    from,
    morph = 1,
    filled,
    fill,
    isOutline,
    nameOpacity = 1,
    figureOpacity = 1,
    noteOpacity = figureOpacity,
  } = props;
  const { lane, name, figure, note } = row;
  const theme = useTheme();
  const easedMorph = easeInOut(morph);
  const textOpacity = fadeInAfterMorph(morph);
  const previous = from ?? lane;
  const track = lerpBox(previous.track, lane.track, easedMorph);
  const finalLength = filled ?? lane.filled ?? 0;
  const length = from ? lerp(from.filled ?? 0, finalLength, easedMorph) : finalLength;
  const color = tint(fill ?? theme[lane.color], easedMorph, theme[previous.color]);
  const barStyle = isOutline ? getOutlineStyle(color, theme.panel) : { fill: color };
  const isNoteInsideBar = note?.align === 'end';
  return (
    <g data-part="row" opacity={from ? 1 : textOpacity}>
      <Panel box={track} radius={BAR_RADIUS} />
      {length > 0 && (
        <Rect
          box={widenToHairline(sliceLeft(track, length))}
          radius={BAR_RADIUS}
          {...barStyle}
          data-row-bar
        />
      )}
      <Text label={name} opacity={textOpacity * nameOpacity} />
      <Text label={figure} color={theme[lane.color]} opacity={textOpacity * figureOpacity} />
      <Text
        label={note}
        color={isNoteInsideBar ? pickTextColor(color) : color}
        opacity={textOpacity * noteOpacity}
      />
    </g>
  );
}
