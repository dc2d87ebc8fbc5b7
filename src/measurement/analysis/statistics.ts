import { quickselect } from 'd3-array';

export interface Statistics {
  min: number;
  median: number;
  p95: number;
  max: number;
}

export function ascending(values: readonly number[]): Float64Array {
  return new Float64Array(values).sort();
}

/** Interpolates between neighbours, as NumPy does: the median of an even count is the mean of the middle two. */
export function quantile(sorted: ArrayLike<number>, share: number): number {
  const position = (sorted.length - 1) * share;
  const below = sorted[Math.floor(position)];
  const above = sorted[Math.ceil(position)];
  if (below === undefined || above === undefined) throw new RangeError('A quantile needs at least one value');
  return below + (above - below) * (position % 1);
}

/** Puts only the two values that a quantile needs in their places: sorting a million samples is slow. */
export function quantilesOf(values: readonly number[]): (share: number) => number {
  const order = new Float64Array(values);
  return (share) => {
    const below = Math.floor((order.length - 1) * share);
    quickselect(order, below);
    quickselect(order, below + 1, below);
    return quantile(order, share);
  };
}

export function median(values: readonly number[]): number {
  return quantilesOf(values)(0.5);
}

export function summarize(values: readonly number[]): Statistics {
  const at = quantilesOf(values);
  return { min: at(0), median: at(0.5), p95: at(0.95), max: at(1) };
}

/** Skips the gaps in a series. Nothing when no value is known. */
export function summarizeKnown(values: readonly (number | null | undefined)[] = []): Statistics | undefined {
  const known = values.filter((value) => typeof value === 'number');
  return known.length > 0 ? summarize(known) : undefined;
}

/** The range that is left when `share` of the values is cut from each end. */
export function middleRange(values: readonly number[], share = 0.25): [low: number, high: number] {
  const at = quantilesOf(values);
  return [at(share), at(1 - share)];
}

/** The width of the middle half of the samples, as a share of their median. */
export function spreadOf({
  samples,
  median,
}: {
  samples?: readonly number[];
  median: number;
}): number | undefined {
  if (!samples || samples.length < 2) return undefined;
  const [low, high] = middleRange(samples);
  const spread = (high - low) / median;
  return Number.isFinite(spread) ? spread : undefined;
}

/** Two of the values that enclose the true median with this confidence: the sign test, exactly. */
export function medianInterval(sorted: ArrayLike<number>, confidence: number): [number, number] | undefined {
  const count = sorted.length;
  let [outside, chance, logTerm] = [-1, 0, -count * Math.LN2];
  while ((chance += Math.exp(logTerm)) <= (1 - confidence) / 2) {
    outside += 1;
    logTerm += Math.log((count - outside) / (outside + 1));
  }
  const [low, high] = [sorted[outside], sorted[count - 1 - outside]];
  return low === undefined || high === undefined ? undefined : [low, high];
}
