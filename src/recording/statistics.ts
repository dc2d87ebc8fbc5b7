// Medians and other quantiles of a list of samples.
import { quantileSorted, quickselect } from 'd3-array';

export interface Statistics {
  min: number;
  median: number;
  p95: number;
  max: number;
}

/**
 * Returns a function that gives the quantile at a share from 0 to 1, interpolated as NumPy does. The values are
 * copied once and never sorted. d3's `quantile` copies them at every call, which is slow for a million.
 */
export function makeQuantileFinder(values: readonly number[]): (share: number) => number {
  if (values.length === 0) throw new RangeError('A quantile needs at least one value');
  const copy = new Float64Array(values);
  return (share) => {
    const position = (copy.length - 1) * share;
    const below = Math.floor(position);
    // These two calls move the neighbours of `position` to where sorting would put them.
    quickselect(copy, below);
    quickselect(copy, below + 1, below);
    return quantileSorted([...copy.subarray(below, below + 2)], position - below) ?? NaN;
  };
}

export const median = (values: readonly number[]): number => makeQuantileFinder(values)(0.5);

export function summarize(values: readonly number[]): Statistics {
  const findQuantile = makeQuantileFinder(values);
  return { min: findQuantile(0), median: findQuantile(0.5), p95: findQuantile(0.95), max: findQuantile(1) };
}

/** Summarizes a series that may have gaps. It returns undefined if no value is known. */
export function summarizeKnown(values: readonly (number | null | undefined)[] = []): Statistics | undefined {
  const known = values.filter((value) => typeof value === 'number');
  return known.length > 0 ? summarize(known) : undefined;
}

/** The range that is left when `share` of the values is cut from each end. */
export function computeMiddleRange(values: readonly number[], share = 0.25): [low: number, high: number] {
  const findQuantile = makeQuantileFinder(values);
  return [findQuantile(share), findQuantile(1 - share)];
}

/** The interquartile range of a clock's samples, as a share of their median. */
export function computeSpread(clock: { samples?: readonly number[]; median: number }): number | undefined {
  if (!clock.samples || clock.samples.length < 2) return undefined;
  const [low, high] = computeMiddleRange(clock.samples);
  const spread = (high - low) / clock.median;
  return Number.isFinite(spread) ? spread : undefined;
}

/**
 * Two of the values that enclose the true median with the given confidence, by the exact sign test. It returns
 * undefined if there are too few values for that confidence.
 */
export function computeMedianInterval(
  sorted: ArrayLike<number>,
  confidence: number,
): [number, number] | undefined {
  const count = sorted.length;
  const allowedChance = (1 - confidence) / 2;
  // The number of values below the true median is binomial. The loop adds up the chances of 0, 1, 2... such values.
  // It works with logarithms, because 2 ** -count underflows.
  let logChance = -count * Math.LN2;
  let tailChance = Math.exp(logChance);
  let lowIndex = -1;
  while (tailChance <= allowedChance) {
    lowIndex += 1;
    logChance += Math.log((count - lowIndex) / (lowIndex + 1));
    tailChance += Math.exp(logChance);
  }
  const low = sorted[lowIndex];
  const high = sorted[count - 1 - lowIndex];
  return low === undefined || high === undefined ? undefined : [low, high];
}
