import type { ColorName } from './colors';

/** A named figure, such as "GPU works: 43.5 ms". Readings that stand together are drawn as bars on one scale. */
export interface Reading {
  name: string;
  shown: string;
  color: ColorName;
  /** Absent for a fact that has no size, such as "autograd: off". */
  amount?: number;
  /** The amount that would fill the bar. Without it, the greatest of the readings does. */
  outOf?: number;
}

/** Returns the function that makes a reading of a time, written by `show`. */
export const createTimeReader =
  (show: (ms: number) => string) =>
  (name: string, ms: number | undefined = 0, color: ColorName): Reading => ({
    name,
    shown: show(ms),
    amount: ms,
    color,
  });

/** How much of its track each reading's bar fills, from 0 to 1. */
export function computeBarLengths(readings: Reading[]): (number | undefined)[] {
  const greatest = Math.max(...readings.map((it) => it.outOf ?? it.amount ?? 0)) || 1;
  return readings.map(({ amount }) => amount && amount / greatest);
}
