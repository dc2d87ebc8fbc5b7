import { quantileSorted, quickselect } from 'd3-array';

export interface Statistics {
  min: number;
  median: number;
  p95: number;
  max: number;
}

/**
 * Interpolates between neighbours, as NumPy does. It copies the values once and selects without sorting, since
 * d3's `quantile` copies them at every call, which is slow for a million.
 */
export function makeQuantileFinder(values: readonly number[]): (share: number) => number {
  if (values.length === 0) throw new RangeError('A quantile needs at least one value');
  const order = new Float64Array(values);
  return (share) => {
    const position = (order.length - 1) * share;
    const below = Math.floor(position);
    quickselect(order, below);
    quickselect(order, below + 1, below);
    return quantileSorted([...order.subarray(below, below + 2)], position - below) ?? NaN;
  };
}

export const median = (values: readonly number[]): number => makeQuantileFinder(values)(0.5);

export function summarize(values: readonly number[]): Statistics {
  const at = makeQuantileFinder(values);
  return { min: at(0), median: at(0.5), p95: at(0.95), max: at(1) };
}

/** Skips the gaps in a series. Nothing when no value is known. */
export function summarizeKnown(values: readonly (number | null | undefined)[] = []): Statistics | undefined {
  const known = values.filter((value) => typeof value === 'number');
  return known.length > 0 ? summarize(known) : undefined;
}

/** The range that is left when `share` of the values is cut from each end. */
export function computeMiddleRange(values: readonly number[], share = 0.25): [low: number, high: number] {
  const at = makeQuantileFinder(values);
  return [at(share), at(1 - share)];
}

/** The width of the middle half of the samples, as a share of their median. */
export function computeSpread({
  samples,
  median,
}: {
  samples?: readonly number[];
  median: number;
}): number | undefined {
  if (!samples || samples.length < 2) return undefined;
  const [low, high] = computeMiddleRange(samples);
  const spread = (high - low) / median;
  return Number.isFinite(spread) ? spread : undefined;
}

/** Two of the values that enclose the true median with this confidence: the sign test, exactly. */
export function computeMedianInterval(
  sorted: ArrayLike<number>,
  confidence: number,
): [number, number] | undefined {
  const count = sorted.length;
  let [outside, chance, logTerm] = [-1, 0, -count * Math.LN2];
  while ((chance += Math.exp(logTerm)) <= (1 - confidence) / 2) {
    outside += 1;
    logTerm += Math.log((count - outside) / (outside + 1));
  }
  const [low, high] = [sorted[outside], sorted[count - 1 - outside]];
  return low === undefined || high === undefined ? undefined : [low, high];
}
