import { type Box, boxHeight, inset, middleY, lerp, progressBetween, boxWidth } from './geometry';
import type { LayoutKit } from './layout-kit';
import { easeOut } from './motion';
import { Stroke } from './shapes';
import { useTheme } from './theme';
import { STYLE } from './typography/faces';
import { measureMinWidth } from './typography/typesetter';

/** Times in milliseconds. */
type Spread = Record<'min' | 'median' | 'max', number> & { samples?: readonly number[] };

export interface Samples {
  clock: Spread;
  /** Writes the ends of the range. */
  show: (ms: number) => string;
  /** Names the median's line, such as "median 43.5 ms". */
  caption: string;
  /** Present where the file holds every run. Its caption then replaces the two ends of the range. */
  mean?: { ms: number; caption: string };
}

/** Runs as dots along an axis of time. */
export interface Swarm {
  /** From the fastest run to the slowest. */
  range: Box;
  medianX: number;
  /** In the order of the runs. Empty where the file has statistics only. */
  dots: { x: number; y: number }[];
  radius: number;
}

const MOST_DOTS = 200;
const GOLDEN_STEP = 0.618034;
const LINE = 34;

/** The samples to draw. Of very many, it keeps the two extremes and some from all through the series. */
function thinned({ samples = [], min, max }: Spread): readonly number[] {
  if (samples.length <= MOST_DOTS) return samples;
  // Even steps could always hit, or always miss, a slow run that comes at regular intervals.
  const at = (index: number) =>
    Math.floor(((index + ((index * GOLDEN_STEP) % 1)) * samples.length) / MOST_DOTS);
  return [min, max, ...Array.from({ length: MOST_DOTS - 2 }, (_, index) => samples[at(index)] ?? min)];
}

/** A run to the right of `field` is left out. */
export function layOutSwarm(clock: Spread, field: Box, xOf: (ms: number) => number): Swarm {
  const xs = thinned(clock)
    .map(xOf)
    .filter((x) => x <= field.right + 0.5);
  const radius = xs.length > 60 && boxHeight(field) < 100 ? 5 : 7;
  const [top, bottom] = [field.top + radius - 2, field.bottom - radius + 2];
  return {
    range: { ...field, left: xOf(clock.min), right: Math.min(field.right, xOf(clock.max)) },
    medianX: xOf(clock.median),
    dots: xs.map((x, index) => ({ x, y: lerp(top, bottom, (0.5 + index * GOLDEN_STEP) % 1) })),
    radius,
  };
}

/** A swarm on an axis of its own. */
export function layOutScatter({ clock, show, caption, mean }: Samples, box: Box, { typesetter }: LayoutKit) {
  const { min, max } = clock;
  const field = inset(box, 8, LINE + 7);
  const xOf = (ms: number) => lerp(field.left, field.right, max > min ? (ms - min) / (max - min) : 0.5);
  const [above, below] = [
    { ...box, bottom: box.top + LINE },
    { ...box, top: box.bottom - LINE },
  ];
  const [low, high] = [show(min), show(max)];
  const isCrowded = measureMinWidth(`${low}  ${high}`, STYLE.plainLabel) > boxWidth(box);
  const ends =
    low === high
      ? [typesetter.line(high, STYLE.plainLabel, below, 'middle')]
      : [
          ...(isCrowded ? [] : [typesetter.line(low, STYLE.plainLabel, below)]),
          typesetter.line(high, STYLE.plainLabel, below, 'end'),
        ];
  return {
    ...layOutSwarm(clock, field, xOf),
    caption: typesetter.firstFitting([caption], STYLE.plainLabel, above),
    ends: mean ? [] : ends,
    mean: mean && {
      x: xOf(mean.ms),
      caption: typesetter.firstFitting([mean.caption], STYLE.plainLabel, below),
    },
  };
}

interface SwarmProps {
  scene: Swarm;
  color: string;
  /** The dots fall in one after another, and then the median is marked. */
  fallen: number;
  marked: number;
}

/** The share of the time that one dot takes to fall. */
const FALL = 0.15;

export function Swarm({ scene: { range, medianX, dots, radius }, color, fallen, marked }: SwarmProps) {
  const { text } = useTheme();
  const whisker = `M${range.left} ${middleY(range) - 14}v28m0 -14H${range.right}m0 -14v28`;
  return (
    <g data-part="samples">
      {dots.length === 0 && (
        <Stroke d={whisker} color={color} width={6} strokeOpacity={progressBetween(fallen, 0, FALL)} />
      )}
      {dots.map(({ x, y }, index) => {
        const start = (index / dots.length) * (1 - FALL);
        const landed = easeOut(progressBetween(fallen, start, start + FALL));
        const cy = y - (y - range.top) * (1 - landed);
        return (
          landed > 0 && (
            <circle key={index} cx={x} cy={cy} r={radius} fill={color} fillOpacity={0.8 * landed} />
          )
        );
      })}
      <Stroke
        d={`M${medianX} ${range.top - 1}V${range.bottom + 1}`}
        color={text}
        strokeOpacity={marked}
        data-median
      />
    </g>
  );
}
