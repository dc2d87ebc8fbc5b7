import { localized } from './localized';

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

export function unitFor(ms: number): TimeUnit {
  const rounded = roundToDigits(ms);
  if (rounded >= 1000) return 's';
  return rounded >= 1 ? 'ms' : 'us';
}

export function formatNumber(value: number, notation = ENGLISH_NOTATION, digits = 3): string {
  return localized(value, notation.tag, { maximumSignificantDigits: digits, useGrouping: 'min2' });
}

/** At most three significant digits, in the unit that fits unless one is given. */
export function formatDuration(ms: number, notation = ENGLISH_NOTATION, unit = unitFor(ms)): string {
  return formatNumber(ms / MS_PER_UNIT[unit], notation) + NO_BREAK_SPACE + notation.units[unit];
}
