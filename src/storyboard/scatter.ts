import { ascending } from '../measurement/analysis/statistics';
import type { Clock } from '../measurement/run';
import type { Kit } from './film';
import { type Box, inset, mix, widthOf } from './geometry';
import { STYLE } from './typography/faces';
import { type Label, leastWidth } from './typography/typesetter';

export interface Samples {
  clock: Clock;
  /** Writes the ends of the range. */
  show: (ms: number) => string;
  /** What the dots and the line are, the fullest first. */
  captions: string[];
}

export interface Scatter {
  /** From the fastest run to the slowest. */
  range: Box;
  medianX: number;
  /** Empty where the file has statistics only. */
  dots: { x: number; y: number }[];
  caption?: Label;
  ends: Label[];
}

const MOST_DOTS = 150;
const GOLDEN_STEP = 0.618034;
const LINE = 34;

/** Real samples only: of very many, evenly spaced ranks from the least to the greatest. */
function thinned({ samples = [], min, max }: Clock): number[] {
  const stride = Math.ceil(samples.length / (MOST_DOTS * 100));
  const sorted = ascending(
    stride > 1 ? [min, max, ...samples.filter((_, at) => at % stride === 0)] : samples,
  );
  const count = Math.min(MOST_DOTS, sorted.length);
  const rankStep = (sorted.length - 1) / Math.max(1, count - 1);
  return Array.from({ length: count }, (_, index) => sorted[Math.round(index * rankStep)] ?? 0);
}

export function scatterOf({ clock, show, captions }: Samples, box: Box, { type }: Kit): Scatter {
  const { min, median, max } = clock;
  const field = inset(box, 8, LINE + 7);
  const xOf = (ms: number) => mix(field.left, field.right, max > min ? (ms - min) / (max - min) : 0.5);
  const [above, below] = [
    { ...box, bottom: box.top + LINE },
    { ...box, top: box.bottom - LINE },
  ];
  const [low, high] = [show(min), show(max)];
  const isCrowded = leastWidth(`${low}  ${high}`, STYLE.plainLabel) > widthOf(box);
  const ends =
    low === high
      ? [type.line(high, STYLE.plainLabel, below, 'middle')]
      : [
          ...(isCrowded ? [] : [type.line(low, STYLE.plainLabel, below)]),
          type.line(high, STYLE.plainLabel, below, 'end'),
        ];
  return {
    range: { ...field, left: xOf(min), right: xOf(max) },
    medianX: xOf(median),
    dots: thinned(clock).map((ms, index) => ({
      x: xOf(ms),
      y: mix(field.top + 5, field.bottom - 5, (0.5 + index * GOLDEN_STEP) % 1),
    })),
    caption: type.firstFitting(captions, STYLE.plainLabel, above),
    ends,
  };
}
