// A swarm shows a measurement's runs: one dot for each run along an axis of time, and a line at the median.
import { range } from 'd3-array';
import { type Box, lerp, middleY, progressBetween } from './geometry';
import { easeOut } from './motion';
import { Stroke } from './shapes';
import { useTheme } from './theme';

/** The times of the runs, in milliseconds. Some files hold only the statistics, and no samples. */
interface RunTimes {
  min: number;
  median: number;
  max: number;
  samples?: readonly number[];
}

export interface Swarm {
  /** Reaches from the fastest run to the slowest. */
  range: Box;
  medianX: number;
  /** The dots are in the order of the runs. There are none if the file has only statistics. */
  dots: { x: number; y: number }[];
}

const MAX_DOTS = 200;
const DOT_RADIUS = 7;
/** The fractional parts of this number's multiples look random and never cluster, and are the same in every render. */
const GOLDEN_STEP = 0.618034;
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
  const top = field.top + DOT_RADIUS - 2;
  const bottom = field.bottom - DOT_RADIUS + 2;
  return {
    range: { ...field, left: timeToX(times.min), right: Math.min(field.right, timeToX(times.max)) },
    medianX: timeToX(times.median),
    dots: xs.map((x, index) => ({ x, y: lerp(top, bottom, (0.5 + index * GOLDEN_STEP) % 1) })),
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
  const { range: extent, medianX, dots } = scene;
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
        return <circle key={index} cx={x} cy={cy} r={DOT_RADIUS} fill={color} fillOpacity={0.8 * landed} />;
      })}
      <Stroke d={medianLine} color={text} strokeOpacity={medianOpacity} data-median />
    </g>
  );
}
