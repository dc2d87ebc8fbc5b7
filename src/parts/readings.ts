// A reading is the data of one bar in a bar chart: a name, a formatted figure and an amount.
import type { ColorName } from './colors';

/** A named figure, such as "GPU works: 43.5 ms". The readings of one list are drawn on one scale. */
export interface Reading {
  name: string;
  /** The figure as the viewer reads it, such as "43.5 ms". */
  shown: string;
  color: ColorName;
  /** Sets the bar's length. A fact that has no size, such as "autograd: off", has no amount and no bar. */
  amount?: number;
  /** The amount that would fill the bar's track. By default, the greatest amount in the list fills it. */
  outOf?: number;
}

/** Returns a function that makes a reading from a time in milliseconds. */
export function createTimeReader(formatTime: (ms: number) => string) {
  return (name: string, ms: number | undefined = 0, color: ColorName): Reading => ({
    name,
    shown: formatTime(ms),
    amount: ms,
    color,
  });
}

/** Returns the share of its track that each reading's bar fills, from 0 to 1. */
export function computeBarLengths(readings: Reading[]): (number | undefined)[] {
  const fullAmount = Math.max(...readings.map(({ outOf, amount }) => outOf ?? amount ?? 0)) || 1;
  return readings.map(({ amount }) => amount && amount / fullAmount);
}
