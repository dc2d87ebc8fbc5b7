// Writes the report's numbers with their units: times, counts, shares, sizes and rates.
import { formatLocaleNumber } from '../../common/locale-number';
import { chooseTimeUnit, ENGLISH_NOTATION, formatNumber, MS_PER_UNIT } from '../../common/units';

/**
 * Tables show one digit more than sentences do, since the clocks of one run often differ only in the fourth.
 */
const TABLE_DIGITS = 4;
const BYTE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];

function formatTimeWithoutUnit(ms: number): string {
  return formatNumber(ms / MS_PER_UNIT[chooseTimeUnit(ms)], ENGLISH_NOTATION, TABLE_DIGITS);
}

/** Writes a time for a table, such as "43.47 ms". */
export function formatPreciseDuration(ms: number): string {
  return `${formatTimeWithoutUnit(ms)} ${ENGLISH_NOTATION.units[chooseTimeUnit(ms)]}`;
}

/** Writes "1.5–2 ms", or "500 µs–2 ms" if the two ends need different units. */
export function formatDurationRange(lowMs: number, highMs: number): string {
  const hasOneUnit = chooseTimeUnit(lowMs) === chooseTimeUnit(highMs);
  const low = hasOneUnit ? formatTimeWithoutUnit(lowMs) : formatPreciseDuration(lowMs);
  return `${low}–${formatPreciseDuration(highMs)}`;
}

/** Writes a count, a size or a clock rate, which must keep all of its digits. */
export function formatAmount(value: number): string {
  return formatLocaleNumber(value, 'en', { maximumFractionDigits: 1, useGrouping: 'min2' });
}

/** Writes "1 kernel" or "1,200 kernels". */
export function formatCountedNoun(count: number, singular: string, plural = `${singular}s`): string {
  const number = formatLocaleNumber(count, 'en', { maximumFractionDigits: 1 });
  return `${number} ${count === 1 ? singular : plural}`;
}

/** Writes a share for a table, such as "88.8%" or "0.12%". */
export function formatPrecisePercent(share: number): string {
  return `${formatNumber(share * 100, ENGLISH_NOTATION, share < 0.1 ? 2 : 3)}%`;
}

/**
 * Writes a share for a sentence, in whole percents. Only exactly nothing is "0%", and only everything is
 * "100%".
 */
export function formatRoundedPercent(share: number): string {
  if (share > 0 && share < 0.005) return 'under 1%';
  if (share >= 0.995 && share < 1) return 'over 99%';
  return `${Math.round(share * 100)}%`;
}

/** Writes the share in "saves 3% at most". A bound is never written as less than 1%. */
export function formatUpperBoundPercent(share: number): string {
  return formatRoundedPercent(Math.max(share, 0.01));
}

export function formatByteCount(count: number): string {
  // A count that rounds up to 1000 takes the next unit, so 999,999 bytes are "1 MB".
  const roundedUp = Math.max(1, count / 0.9995);
  const power = Math.min(BYTE_UNITS.length - 1, Math.floor(Math.log10(roundedUp) / 3));
  return `${formatNumber(count / 1000 ** power)} ${BYTE_UNITS[power] ?? ''}`;
}

export function formatMebibytes(size: number): string {
  return size < 1 ? `${formatAmount(size * 1024)} KiB` : `${formatAmount(size)} MiB`;
}

export const formatTflops = (rate: number) => `${formatNumber(rate)}\u00a0TFLOP/s`;

export const formatBandwidth = (rate: number) => `${formatNumber(rate)}\u00a0GB/s`;
