// Rounds and formats times, numbers and percentages. The report and the films both do so here, and so always
// show the same figures.
import { sort, sum } from 'd3-array';
import { formatLocaleNumber } from './locale-number';

export type TimeUnit = 'us' | 'ms' | 's';

/** How one language writes numbers and units of time. */
export interface Notation {
  /** A BCP 47 tag; it decides the decimal mark and the grouping of digits. */
  tag: string;
  units: Record<TimeUnit, string>;
}

export const ENGLISH_NOTATION: Notation = { tag: 'en', units: { us: 'µs', ms: 'ms', s: 's' } };

export const MS_PER_UNIT: Record<TimeUnit, number> = { us: 0.001, ms: 1, s: 1000 };

const NO_BREAK_SPACE = '\u00a0';

/** Rounds to a number of significant digits. */
export function roundToDigits(value: number, digits = 3): number {
  return Number(value.toPrecision(digits));
}

/** Chooses the unit after rounding, so that 999.9 ms is written as "1 s" and not as "1000 ms". */
export function chooseTimeUnit(ms: number): TimeUnit {
  const rounded = roundToDigits(ms);
  if (rounded >= 1000) return 's';
  return rounded >= 1 ? 'ms' : 'us';
}

export function formatNumber(value: number, notation = ENGLISH_NOTATION, digits = 3): string {
  return formatLocaleNumber(value, notation.tag, { maximumSignificantDigits: digits, useGrouping: 'min2' });
}

/** Formats a time with at most three significant digits, such as "43.5 ms". By default, its size decides the unit. */
export function formatDuration(ms: number, notation = ENGLISH_NOTATION, unit = chooseTimeUnit(ms)): string {
  return formatNumber(ms / MS_PER_UNIT[unit], notation) + NO_BREAK_SPACE + notation.units[unit];
}

/** A list of shares has at most this many rows. If there are more shares, the last row stands for all the rest. */
export const MAX_SHARE_ROWS = 4;

/**
 * Rounds shares that add up to 1 to whole percents that add up to 100, each within a point of its exact value.
 * If plain rounding misses 100, the rows that it harms least are moved by a point, starting with the row for the rest.
 */
export function roundToWholePercents(allShares: number[]): number[] {
  const hasRestRow = allShares.length > MAX_SHARE_ROWS;
  const shares = hasRestRow
    ? [...allShares.slice(0, MAX_SHARE_ROWS - 1), sum(allShares.slice(MAX_SHARE_ROWS - 1))]
    : allShares;
  const rows = shares.map((share) => ({ exact: share * 100, whole: Math.round(share * 100) }));
  const missingPoints = 100 - sum(rows, (row) => row.whole);
  const step = Math.sign(missingPoints);
  const leastHarmedFirst = sort(rows, (row) => {
    const errorIfMoved = Math.abs(row.whole + step - row.exact);
    const isRestRow = hasRestRow && row === rows.at(-1);
    return isRestRow && errorIfMoved < 1 ? 0 : errorIfMoved;
  });
  for (const row of leastHarmedFirst.slice(0, Math.abs(missingPoints))) row.whole += step;
  return rows.map((row) => row.whole);
}
