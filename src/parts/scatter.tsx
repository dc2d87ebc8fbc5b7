// A strip plot of a measurement's runs: one dot for each run along an axis of time, and a line at the median.
import { range } from 'd3-array';
import { type Box, boxHeight, boxWidth, inset, lerp, middleY, progressBetween } from './geometry';
import type { LayoutKit } from './layout-kit';
import { easeOut } from './motion';
import { Stroke } from './shapes';
import { useTheme } from './theme';
import { STYLE } from './typography/faces';
import { type Label, measureMinWidth } from './typography/typesetter';

/** The times of the runs, in milliseconds. Some files hold only the statistics, and no samples. */
interface RunTimes {
  min: number;
  median: number;
  max: number;
  samples?: readonly number[];
}

/** The content of a small plot with its own labels, as on a card of the checklist. */
export interface Samples {
  clock: RunTimes;
  /** Formats the times at the two ends of the axis. */
  show: (ms: number) => string;
  /** The label of the median's line, such as "median 43.5 ms". */
  caption: string;
  /** If the file holds every run, the mean is marked too. Its caption replaces the labels of the two ends. */
  mean?: { ms: number; caption: string };
}

/** The dots of a strip plot, laid out. */
export interface Swarm {
  /** Reaches from the fastest run to the slowest. */
  range: Box;
  medianX: number;
  /** The dots are in the order of the runs. There are none if the file has only statistics. */
  dots: { x: number; y: number }[];
  radius: number;
}

const MAX_DOTS = 200;
/** The fractional parts of this number's multiples look random and never cluster, and are the same in every render. */
const GOLDEN_STEP = 0.618034;
const LABEL_HEIGHT = 34;
/** The share of the whole animation that one dot takes to fall into place. */
const FALL_SHARE = 0.15;

/** Picks the samples to draw. Of a long series, it keeps the two extremes and others from all through it. */
function pickSamples({ samples = [], min, max }: RunTimes): readonly number[] {
  if (samples.length <= MAX_DOTS) return samples;
  const picked = range(MAX_DOTS - 2).map((index) => {
    // Even steps could always hit, or always miss, a slow run that comes at regular intervals.
    const jitter = (index * GOLDEN_STEP) % 1;
    return samples[Math.floor(((index + jitter) * samples.length) / MAX_DOTS)] ?? min;
  });
  return [min, max, ...picked];
}

/** Places the dots in `field`, on the caller's axis. A run that falls beyond the field's right edge is left out. */
export function layOutSwarm(times: RunTimes, field: Box, timeToX: (ms: number) => number): Swarm {
  const xs = pickSamples(times)
    .map(timeToX)
    .filter((x) => x <= field.right + 0.5);
  const isCrowded = xs.length > 60 && boxHeight(field) < 100;
  const radius = isCrowded ? 5 : 7;
  const top = field.top + radius - 2;
  const bottom = field.bottom - radius + 2;
  return {
    range: { ...field, left: timeToX(times.min), right: Math.min(field.right, timeToX(times.max)) },
    medianX: timeToX(times.median),
    dots: xs.map((x, index) => ({ x, y: lerp(top, bottom, (0.5 + index * GOLDEN_STEP) % 1) })),
    radius,
  };
}

/** Labels the two ends of the axis. If only one label fits, it is that of the slowest run. */
function layOutAxisEnds(fastest: string, slowest: string, box: Box, { typesetter }: LayoutKit): Label[] {
  const style = STYLE.plainLabel;
  if (fastest === slowest) return [typesetter.line(slowest, style, box, 'middle')];
  if (measureMinWidth(`${fastest}  ${slowest}`, style) > boxWidth(box)) {
    return [typesetter.line(slowest, style, box, 'end')];
  }
  return [typesetter.line(fastest, style, box), typesetter.line(slowest, style, box, 'end')];
}

/** Lays out a labelled plot whose axis reaches from the fastest run to the slowest. */
export function layOutScatter({ clock, show, caption, mean }: Samples, box: Box, kit: LayoutKit) {
  const { typesetter } = kit;
  const { min, max } = clock;
  const field = inset(box, 8, LABEL_HEIGHT + 7);
  const timeToX = (ms: number) => lerp(field.left, field.right, max > min ? (ms - min) / (max - min) : 0.5);
  const above = { ...box, bottom: box.top + LABEL_HEIGHT };
  const below = { ...box, top: box.bottom - LABEL_HEIGHT };
  const ends = layOutAxisEnds(show(min), show(max), below, kit);
  return {
    ...layOutSwarm(clock, field, timeToX),
    caption: typesetter.firstFitting([caption], STYLE.plainLabel, above),
    ends: mean ? [] : ends,
    mean: mean && {
      x: timeToX(mean.ms),
      caption: typesetter.firstFitting([mean.caption], STYLE.plainLabel, below),
    },
  };
}

interface SwarmProps {
  scene: Swarm;
  color: string;
  /** The progress of the dots, which fall into place one after another. */
  dotsProgress: number;
  medianOpacity: number;
}

/** Draws the dots. If there are none, a whisker shows the range of the runs instead. */
export function Swarm({ scene, color, dotsProgress, medianOpacity }: SwarmProps) {
  const { range: extent, medianX, dots, radius } = scene;
  const { text } = useTheme();
  const whisker = `M${extent.left} ${middleY(extent) - 14}v28m0 -14H${extent.right}m0 -14v28`;
  const medianLine = `M${medianX} ${extent.top - 1}V${extent.bottom + 1}`;
  return (
    <g data-part="samples">
      {dots.length === 0 && (
        <Stroke
          d={whisker}
          color={color}
          width={6}
          strokeOpacity={progressBetween(dotsProgress, 0, FALL_SHARE)}
        />
      )}
      {dots.map(({ x, y }, index) => {
        const start = (index / dots.length) * (1 - FALL_SHARE);
        const landed = easeOut(progressBetween(dotsProgress, start, start + FALL_SHARE));
        if (landed <= 0) return null;
        const cy = lerp(y, extent.top, 1 - landed);
        return <circle key={index} cx={x} cy={cy} r={radius} fill={color} fillOpacity={0.8 * landed} />;
      })}
      <Stroke d={medianLine} color={text} strokeOpacity={medianOpacity} data-median />
    </g>
  );
}
