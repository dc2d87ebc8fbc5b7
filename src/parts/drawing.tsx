// A drawing is an animated picture written as plain data, so an act that uses one needs no component of its own.
// It is a list of marks. As in Vega or Observable Plot, a mark is one graphic element: a rectangle, a path or a
// text. Each mark names the cues during which it enters, moves and leaves.
import { sort } from 'd3-array';
import { type ColorName, makeLegible, pickTextColor, tint } from './colors';
import { type Box, boxHeight, boxWidth, lerp, progressBetween } from './geometry';
import type { Lane } from './lanes';
import { easeInOut, lerpBox } from './motion';
import { getOutlineStyle, Rect, Stroke } from './shapes';
import { useTheme } from './theme';
import { CodeText, Text } from './typography/text';
import type { Label } from './typography/typesetter';

/** A cue, which is a named motion of an act, or a part of one: `['grow', 0.5, 1]` is the second half of `grow`. */
export type CueRange = [cue: string, from?: number, to?: number];

interface BaseMark {
  color: ColorName;
  /** What lies behind the mark. A weak rectangle is mixed with it, and a text is kept legible on it. */
  surface?: ColorName;
  /** When the mark appears. By default, it appears as the act opens. */
  enters?: CueRange;
  /** When the mark fades out. By default, it stays. */
  leaves?: CueRange;
}

interface RectMark extends BaseMark {
  box: Box;
  /** The boxes to which the rectangle moves, one after another. */
  moves?: [CueRange, Box][];
  radius?: number;
  /** At 1, the default, the rectangle has its full colour. At 0 it has the colour of a panel. */
  strength?: number;
  /** Moves at an even speed, as a bar that grows with time does. */
  isSteady?: boolean;
  /** Draws a dashed outline, for what is estimated rather than measured. */
  isOutline?: boolean;
  /** Draws a square box as a circle. */
  isRound?: boolean;
}

/** A solid path is drawn gradually from its start as it enters. A dashed or a filled one fades in. */
interface PathMark extends BaseMark {
  d: string;
  width?: number;
  isDashed?: boolean;
  /** Fills the path instead of stroking it. The number is the colour's strength, from 0 to 1. */
  fill?: number;
  /** A path that morphs into `d`. The two may differ only in their numbers. */
  from?: [CueRange, string];
}

interface TextMark extends BaseMark {
  label: Label;
  /** The text lies on a shape of `color`, so it is written in a colour that contrasts with that. */
  isOnFill?: boolean;
  /** The text is Python, and gets the colours of code. */
  isCode?: boolean;
}

export type Mark = RectMark | PathMark | TextMark;

const isRectMark = (mark: Mark): mark is RectMark => 'box' in mark;

/** Spreads `count` motions evenly over a cue, each lasting `share` of it, and returns the range of one of them. */
export function stagger(cue: string, index: number, count: number, share = 1 / count): CueRange {
  const from = ((1 - share) * index) / Math.max(1, count - 1);
  return [cue, from, from + share];
}

/** A rectangle morphs to or from a lane only if one of its sides has at least this many pixels. */
const MIN_LANE_LENGTH = 200;
const MAX_LANES = 4;

/** Picks the rectangles that morph between acts: the largest few, ordered from the top down. */
function pickLargestRects(rects: RectMark[]): RectMark[] {
  const longRects = rects.filter(({ box }) => Math.max(boxWidth(box), boxHeight(box)) >= MIN_LANE_LENGTH);
  const largest = sort(longRects, ({ box }) => -boxWidth(box) * boxHeight(box)).slice(0, MAX_LANES);
  return sort(largest, ({ box }) => box.top);
}

/** Returns the large rectangles that a drawing ends with, as lanes that the next act can morph from. */
export function findFinalLanes(marks: Mark[]): Lane[] | undefined {
  const finalRects = marks
    .filter(isRectMark)
    .filter((rect) => !rect.leaves)
    .map((rect) => ({ ...rect, box: rect.moves?.at(-1)?.[1] ?? rect.box }));
  const lanes = pickLargestRects(finalRects).map(({ box, color }) => ({
    track: box,
    color,
    names: [],
    filled: color === 'panel' ? 0 : 1,
  }));
  return lanes.length > 0 ? lanes : undefined;
}

/** Makes the large rectangles that a drawing opens with start as the previous act's lanes, and move from there. */
export function morphFromLanes(lanes: Lane[] = [], marks: Mark[]): Mark[] {
  const openingRects = pickLargestRects(marks.filter(isRectMark).filter((rect) => !rect.enters));
  return marks.map((mark) => {
    if (!isRectMark(mark) || !openingRects.includes(mark)) return mark;
    const lane = lanes[openingRects.indexOf(mark)] ?? lanes.at(-1);
    if (!lane) return mark;
    const moves: RectMark['moves'] = [[['rearrange'], mark.box], ...(mark.moves ?? [])];
    return { ...mark, box: lane.track, moves, enters: ['clear', 0, 0.1] };
  });
}

const PATH_NUMBER = /-?[\d.]+/g;

/** Interpolates each number of one SVG path with the number at the same place in the other. */
function lerpPath(from: string, to: string, progress: number): string {
  const starts = from.match(PATH_NUMBER)?.map(Number) ?? [];
  return to.replace(PATH_NUMBER, (end) => String(lerp(starts.shift() ?? 0, Number(end), progress)));
}

interface MarkProps<Kind extends Mark> {
  mark: Kind;
  opacity: number;
  /** Returns the eased progress of a motion in this frame. */
  getProgress: (when: CueRange) => number;
}

function TextMarkView({ mark, opacity }: MarkProps<TextMark>) {
  const theme = useTheme();
  const color = mark.surface ? makeLegible(theme[mark.color], theme[mark.surface]) : theme[mark.color];
  if (mark.isCode) return <CodeText label={mark.label} opacity={opacity} />;
  const textColor = mark.isOnFill ? pickTextColor(color) : color;
  return <Text label={mark.label} color={textColor} opacity={opacity} />;
}

function PathMarkView(props: MarkProps<PathMark> & { entered: number; staying: number }) {
  const { mark, opacity, getProgress, entered, staying } = props;
  const theme = useTheme();
  const color = theme[mark.color];
  const d = mark.from ? lerpPath(mark.from[1], mark.d, getProgress(mark.from[0])) : mark.d;
  if (mark.fill) return <path d={d} fill={tint(color, mark.fill, theme.background)} opacity={opacity} />;
  const style = mark.isDashed ? { strokeDasharray: '4 14', opacity } : { drawn: entered, opacity: staying };
  return <Stroke d={d} color={color} width={mark.width} {...style} />;
}

function RectMarkView({ mark, opacity, getProgress }: MarkProps<RectMark>) {
  const theme = useTheme();
  const color = theme[mark.color];
  let { box } = mark;
  for (const [when, target] of mark.moves ?? []) box = lerpBox(box, target, getProgress(when));
  const corners = mark.isRound ? { rx: boxWidth(box) / 2 } : { radius: mark.radius };
  const style = mark.isOutline
    ? getOutlineStyle(color, theme.panel)
    : { fill: tint(color, mark.strength ?? 1, theme[mark.surface ?? 'panel']) };
  return <Rect box={box} opacity={opacity} {...corners} {...style} />;
}

/** `cues` holds each cue's progress in this frame. Without it, the drawing is shown as it ends. */
export function Drawing({ marks, cues }: { marks: Mark[]; cues?: Record<string, number> }) {
  const getLinearProgress = ([cue, from = 0, to = 1]: CueRange) =>
    progressBetween(cues?.[cue] ?? 1, from, to);
  const getProgress = (when: CueRange) => easeInOut(getLinearProgress(when));
  return marks.map((mark, index) => {
    const entered = getLinearProgress(mark.enters ?? ['enter', 0.4, 1]);
    const staying = mark.leaves ? 1 - getLinearProgress(mark.leaves) : 1;
    const shared = { opacity: entered * staying, getProgress };
    if (shared.opacity <= 0) return null;
    if ('label' in mark) return <TextMarkView key={index} mark={mark} {...shared} />;
    if ('d' in mark)
      return <PathMarkView key={index} mark={mark} entered={entered} staying={staying} {...shared} />;
    const getMotion = mark.isSteady ? getLinearProgress : getProgress;
    return <RectMarkView key={index} mark={mark} {...shared} getProgress={getMotion} />;
  });
}
