import { sort, sum } from 'd3-array';
import { formatLocaleNumber } from './locale-number';

export type TimeUnit = 'us' | 'ms' | 's';

export interface Notation {
  /** A BCP 47 tag; it decides the decimal mark and the grouping of digits. */
  tag: string;
  units: Record<TimeUnit, string>;
}

export const ENGLISH_NOTATION: Notation = { tag: 'en', units: { us: 'µs', ms: 'ms', s: 's' } };

export const MS_PER_UNIT: Record<TimeUnit, number> = { us: 0.001, ms: 1, s: 1000 };

const NO_BREAK_SPACE = '\u00a0';

export function roundToDigits(value: number, digits = 3): number {
  return Number(value.toPrecision(digits));
}

export function chooseTimeUnit(ms: number): TimeUnit {
  const rounded = roundToDigits(ms);
  if (rounded >= 1000) return 's';
  return rounded >= 1 ? 'ms' : 'us';
}

export function formatNumber(value: number, notation = ENGLISH_NOTATION, digits = 3): string {
  return formatLocaleNumber(value, notation.tag, { maximumSignificantDigits: digits, useGrouping: 'min2' });
}

/** At most three significant digits, in the unit that fits unless one is given. */
export function formatDuration(ms: number, notation = ENGLISH_NOTATION, unit = chooseTimeUnit(ms)): string {
  return formatNumber(ms / MS_PER_UNIT[unit], notation) + NO_BREAK_SPACE + notation.units[unit];
}

/** The most rows in a list of shares. In a longer list, the last row stands for all the rest. */
export const MAX_SHARE_ROWS = 4;

/**
 * Whole percents that add up to 100, each within a point of its share. A gap left by rounding goes first to the
 * row for the rest. The report and the films both round here, so they show the same figures.
 */
export function roundToWholePercents(all: number[]): number[] {
  const hasRest = all.length > MAX_SHARE_ROWS;
  const shares = hasRest ? [...all.slice(0, MAX_SHARE_ROWS - 1), sum(all.slice(MAX_SHARE_ROWS - 1))] : all;
  const rows = shares.map((share) => ({ exact: share * 100, whole: Math.round(share * 100) }));
  const gap = 100 - sum(rows, (it) => it.whole);
  const errorIfMoved = ({ exact, whole }: (typeof rows)[0]) => Math.abs(whole + Math.sign(gap) - exact);
  const isSpareRest = (row: (typeof rows)[0]) => hasRest && row === rows.at(-1) && errorIfMoved(row) < 1;
  const moved = sort(rows, (it) => (isSpareRest(it) ? 0 : errorIfMoved(it))).slice(0, Math.abs(gap));
  for (const row of moved) row.whole += Math.sign(gap);
  return rows.map(({ whole }) => whole);
}
