// A stopwatch with its reading, on a dark plate that keeps it legible over a lane's bars.
import { type ColorName, makeLegible } from './colors';
import { type Box, boxHeight, inset, middleY } from './geometry';
import type { LayoutKit } from './layout-kit';
import { Rect, Stroke } from './shapes';
import { useTheme } from './theme';
import { STYLE } from './typography/faces';
import { measureTextWidth } from './typography/measure';
import { Text } from './typography/text';
import type { Label } from './typography/typesetter';

export interface Stopwatch {
  /** The lane along which the plate may move. */
  track: Box;
  /** The reading once the watch has stopped. */
  label: Label;
}

const DIAL_WIDTH = 70;
const PADDING = 18;
const MAX_HEIGHT = 64;

export function layOutStopwatch(text: string, track: Box, { typesetter }: LayoutKit): Stopwatch {
  const row = inset(track, 0, Math.max(6, (boxHeight(track) - MAX_HEIGHT) / 2));
  return { track: row, label: typesetter.line(text, STYLE.figure, inset(row, DIAL_WIDTH, 2)) };
}

/** Returns the width of the plate for a reading. Every digit counts as a zero, so that the plate does not shake. */
export function measureStopwatch({ label }: Stopwatch, text: string): number {
  return DIAL_WIDTH + measureTextWidth(text.replace(/\d/g, '0'), label.face, label.size) + PADDING;
}

interface StopwatchProps {
  scene: Stopwatch;
  left: number;
  /** The present reading. */
  text: string;
  /** How many turns the hand has made. */
  turns: number;
  color: ColorName;
}

export function Stopwatch({ scene, left, text, turns, color }: StopwatchProps) {
  const theme = useTheme();
  const box = { ...scene.track, left, right: left + measureStopwatch(scene, text) };
  const ink = makeLegible(theme[color], theme.code);
  return (
    <g data-part="stopwatch">
      <Rect box={box} radius={16} fill={theme.code} />
      <g transform={`translate(${left + DIAL_WIDTH / 2} ${middleY(box) + 3})`}>
        <circle r={18} fill="none" stroke={ink} strokeWidth={4} />
        <Stroke d="M-6 -25H6M0 -25V-19" color={ink} />
        <Stroke d="M0 0V-12" color={ink} transform={`rotate(${360 * turns})`} />
      </g>
      <Text label={{ ...scene.label, text, x: left + DIAL_WIDTH }} color={ink} />
    </g>
  );
}
