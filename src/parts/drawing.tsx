// A drawing is a list of marks as plain data. Each says by which cue it comes, moves and goes.
import { sort } from 'd3-array';
import { type ColorName, pickTextColor, tint } from './colors';
import { type Box, boxHeight, middleX, middleY, lerp, progressBetween, boxWidth } from './geometry';
import type { Lane } from './lanes';
import { easeInOut, lerpBox } from './motion';
import { Rect, Stroke } from './shapes';
import { useTheme } from './theme';
import { Text } from './typography/text';
import type { Label } from './typography/typesetter';

/** A cue, or the part of it between two shares of its time. */
export type CueRange = [cue: string, from?: number, to?: number];

interface Timed {
  color: ColorName;
  /** Without `enters`, the mark appears as the act opens. */
  enters?: CueRange;
  leaves?: CueRange;
}

/** A box, which goes through its `moves` in turn. `strength` is its colour's share against the panel's. */
type Block = Timed & {
  box: Box;
  moves?: [CueRange, Box][];
  radius?: number;
  strength?: number;
  isOutline?: boolean;
  isRound?: boolean;
};
/** A line is drawn from its start as it enters. A dashed or a filled one fades in. `from` is a path to morph from. */
type Line = Timed & {
  d: string;
  width?: number;
  isDashed?: boolean;
  fill?: number;
  from?: [CueRange, string];
};
/** Text, in its colour or, with `isOnIt`, in the ink that reads on that colour. It travels from `from`'s middle. */
type Note = Timed & { label: Label; isOnIt?: boolean; from?: [CueRange, Box] };

export type Mark = Block | Line | Note;

/** Staggers `count` motions over a cue, each `share` of it long, and gives the time of one. */
export function stagger(cue: string, index: number, count: number, share = 1 / count): CueRange {
  const from = ((1 - share) * index) / Math.max(1, count - 1);
  return [cue, from, from + share];
}

const LEAST_LANE = 200;
const MOST_LANES = 4;

/** The largest of the long blocks, from the top down. */
function largestOf(blocks: Block[]): Block[] {
  const long = blocks.filter(({ box }) => Math.max(boxWidth(box), boxHeight(box)) >= LEAST_LANE);
  const largest = sort(long, ({ box }) => -boxWidth(box) * boxHeight(box)).slice(0, MOST_LANES);
  return sort(largest, ({ box }) => box.top);
}

/** What a drawing leaves for the next act to turn into its own. */
export function findFinalLanes(marks: Mark[]): Lane[] | undefined {
  const resting = marks.flatMap((it) =>
    'box' in it && !it.leaves ? { ...it, box: it.moves?.at(-1)?.[1] ?? it.box } : [],
  );
  const lanes = largestOf(resting).map(({ box, color }) => ({
    track: box,
    color,
    names: [],
    filled: color === 'panel' ? 0 : 1,
  }));
  return lanes.length > 0 ? lanes : undefined;
}

/** The large blocks with which a drawing opens start as the lanes that the act before has left. */
export function morphFromLanes(lanes: Lane[] = [], marks: Mark[]): Mark[] {
  const opening: Mark[] = largestOf(marks.filter((it) => 'box' in it).filter((it) => !it.enters));
  return marks.map((mark) => {
    const lane = opening.includes(mark) && (lanes[opening.indexOf(mark)] ?? lanes.at(-1));
    if (!lane || !('box' in mark)) return mark;
    const moves: Block['moves'] = [[['rearrange'], mark.box], ...(mark.moves ?? [])];
    return { ...mark, box: lane.track, moves, enters: ['clear', 0, 0.1] };
  });
}

const NUMBER = /-?[\d.]+/g;

/** The two paths differ only in their numbers. */
function mixPaths(from: string, to: string, progress: number): string {
  const starts = from.match(NUMBER)?.map(Number) ?? [];
  return to.replace(NUMBER, (end) => String(lerp(starts.shift() ?? 0, Number(end), progress)));
}

/** Without `cues`, the marks are drawn in their final places. */
export function Drawing({ marks, cues }: { marks: Mark[]; cues?: Record<string, number> }) {
  const theme = useTheme();
  const progress = ([cue, from = 0, to = 1]: CueRange) => progressBetween(cues?.[cue] ?? 1, from, to);
  return marks.map((mark, key) => {
    const [entered, color] = [progress(mark.enters ?? ['enter', 0.4, 1]), theme[mark.color]];
    const staying = mark.leaves ? 1 - progress(mark.leaves) : 1;
    const opacity = entered * staying;
    if (opacity <= 0) return null;
    if ('label' in mark) {
      const { label, from } = mark;
      const away = from ? 1 - easeInOut(progress(from[0])) : 0;
      const [x, y] = from ? [middleX(from[1]) - label.x, middleY(from[1]) - label.y] : [0, 0];
      const moved = { ...label, x: label.x + x * away, y: label.y + y * away };
      return (
        <Text key={key} label={moved} color={mark.isOnIt ? pickTextColor(color) : color} opacity={opacity} />
      );
    }
    if ('d' in mark) {
      const { from, width, isDashed, fill } = mark;
      const d = from ? mixPaths(from[1], mark.d, easeInOut(progress(from[0]))) : mark.d;
      if (fill) return <path key={key} d={d} fill={tint(color, fill, theme.background)} opacity={opacity} />;
      const style = isDashed ? { strokeDasharray: '4 14', opacity } : { drawn: entered, opacity: staying };
      return <Stroke key={key} d={d} color={color} width={width} {...style} />;
    }
    const { moves = [], radius, strength = 1, isOutline } = mark;
    const box = moves.reduce((now, [when, to]) => lerpBox(now, to, easeInOut(progress(when))), mark.box);
    const paint = isOutline
      ? { fill: tint(color, 0.2, theme.panel), stroke: color, strokeWidth: 4, strokeDasharray: '14 10' }
      : { fill: tint(color, strength, theme.panel) };
    const corners = mark.isRound ? { rx: boxWidth(box) / 2 } : { radius };
    return <Rect key={key} box={box} opacity={opacity} {...corners} {...paint} />;
  });
}
