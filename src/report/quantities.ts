import { localized } from '../common/localized';
import type { OutputDifference } from '../measurement/formats/trials';
import { ENGLISH_NOTATION, formatNumber, MS_PER_UNIT, unitFor } from '../common/units';

/** One digit more than the video shows: the clocks of one run often differ only in the fourth. */
function inOwnUnit(ms: number): string {
  return formatNumber(ms / MS_PER_UNIT[unitFor(ms)], ENGLISH_NOTATION, 4);
}

export function duration(ms: number): string {
  return `${inOwnUnit(ms)} ${ENGLISH_NOTATION.units[unitFor(ms)]}`;
}

export function durationRange(lowMs: number, highMs: number): string {
  if (unitFor(lowMs) !== unitFor(highMs)) return `${duration(lowMs)}–${duration(highMs)}`;
  return `${inOwnUnit(lowMs)}–${duration(highMs)}`;
}

/** For counts, sizes and clock rates, which must keep all their digits. */
export function amount(value: number): string {
  return localized(value, 'en', { maximumFractionDigits: 1, useGrouping: 'min2' });
}

export function percent(share: number): string {
  return `${formatNumber(share * 100, ENGLISH_NOTATION, share < 0.1 ? 2 : 3)}%`;
}

/** Such as "1.5% of their size". An older file measured the error against the largest value. */
export const errorText = ({ relative = 0, scale }: OutputDifference): string =>
  `${percent(relative)} of ${scale ? 'their size' : 'the largest value'}`;
