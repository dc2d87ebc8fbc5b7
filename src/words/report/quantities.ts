import { formatLocaleNumber } from '../../common/locale-number';
import type { OutputDifference } from '../../recording/schema/trials';
import { ENGLISH_NOTATION, formatNumber, MS_PER_UNIT, chooseTimeUnit } from '../../common/units';

/** One digit more than the video shows: the clocks of one run often differ only in the fourth. */
function inOwnUnit(ms: number): string {
  return formatNumber(ms / MS_PER_UNIT[chooseTimeUnit(ms)], ENGLISH_NOTATION, 4);
}

export function formatPreciseDuration(ms: number): string {
  return `${inOwnUnit(ms)} ${ENGLISH_NOTATION.units[chooseTimeUnit(ms)]}`;
}

export function formatDurationRange(lowMs: number, highMs: number): string {
  if (chooseTimeUnit(lowMs) !== chooseTimeUnit(highMs))
    return `${formatPreciseDuration(lowMs)}–${formatPreciseDuration(highMs)}`;
  return `${inOwnUnit(lowMs)}–${formatPreciseDuration(highMs)}`;
}

/** For counts, sizes and clock rates, which must keep all their digits. */
export function formatAmount(value: number): string {
  return formatLocaleNumber(value, 'en', { maximumFractionDigits: 1, useGrouping: 'min2' });
}

export function formatPrecisePercent(share: number): string {
  return `${formatNumber(share * 100, ENGLISH_NOTATION, share < 0.1 ? 2 : 3)}%`;
}

/** Such as "1.5% of their size". An older file measured the error against the largest value. */
export const formatOutputError = ({ relative = 0, scale }: OutputDifference): string =>
  `${formatPrecisePercent(relative)} of ${scale ? 'their size' : 'the largest value'}`;
