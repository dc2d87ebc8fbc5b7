import { formatNumber, MS_PER_UNIT, roundToDigits, type TimeUnit, unitFor } from '../measurement/units';
import type { Wording } from './words/wording';

/** The one unit in which a film's times are compared. */
export function unitOf(shortestMs: number, longestMs: number): TimeUnit {
  // "1.27 ms instead of 1350 ms" reads better than "0.00127 s instead of 1.35 s".
  return longestMs >= 1 && longestMs < 9995 && shortestMs < 100 ? 'ms' : unitFor(longestMs);
}

/** Three digits, zeros too: "5.00 ms and 5.02 ms". A time far too long for `unit` takes its own. */
export function timeOf(ms: number, wanted: TimeUnit, { notation }: Wording): string {
  const unit = ms / MS_PER_UNIT[wanted] < 9995 ? wanted : unitFor(ms);
  const digits = { minimumSignificantDigits: ms > 0 ? 3 : 1, maximumSignificantDigits: 3 };
  const number = (ms / MS_PER_UNIT[unit]).toLocaleString(notation.tag, { ...digits, useGrouping: 'min2' });
  return `${number}\u00a0${notation.units[unit]}`;
}

/** "772 times", of the numbers as shown, so that it passes a viewer's calculator. Nothing unless above one. */
export function factorOf(longerMs: number, shorterMs: number, words: Wording): string | undefined {
  const ratio = roundToDigits(longerMs) / roundToDigits(shorterMs);
  const rounded = roundToDigits(ratio, ratio < 10 ? 2 : 3);
  const value = rounded < 10 ? rounded : Math.round(rounded);
  if (!Number.isFinite(value) || value <= 1) return undefined;
  return words.factor(formatNumber(value, words.notation), value);
}

/** Never 100%, unless it is all. */
export const percentOf = (share: number): string =>
  `${Math.min(Math.round(share * 100), share < 1 ? 99 : 100)}%`;
