import { formatLocaleNumber } from '../common/locale-number';
import { formatNumber, MS_PER_UNIT, roundToDigits, type TimeUnit, chooseTimeUnit } from '../common/units';
import type { Words } from '.';
import { fillValue } from './placeholders';

const SMALL_CHANGE = 1.1;
const LEAST_SHARE = 1e-4;

/** The one unit in which a film's times are compared. */
export function chooseSharedUnit(shortestMs: number, longestMs: number): TimeUnit {
  // "1.27 ms instead of 1350 ms" reads better than "0.00127 s instead of 1.35 s".
  return longestMs >= 1 && longestMs < 9995 && shortestMs < 100 ? 'ms' : chooseTimeUnit(longestMs);
}

/** Three digits, zeros too: "5.00 ms and 5.02 ms". A time far too long for `unit` takes its own. */
export function formatFilmTime(ms: number, wanted: TimeUnit, { notation }: Words): string {
  const unit = ms / MS_PER_UNIT[wanted] < 9995 ? wanted : chooseTimeUnit(ms);
  const digits = { minimumSignificantDigits: ms > 0 ? 3 : 1, maximumSignificantDigits: 3 };
  const number = formatLocaleNumber(ms / MS_PER_UNIT[unit], notation.tag, { ...digits, useGrouping: 'min2' });
  return `${number}\u00a0${notation.units[unit]}`;
}

/** Writes times that stand together on a card, whose bars show the scale. A second or more is not written in ms. */
export function createTimeFormatter(times: number[], words: Words): (ms: number) => string {
  const unit = chooseSharedUnit(Math.min(...times), Math.max(...times));
  return (ms) => formatFilmTime(ms, chooseTimeUnit(ms) === 's' ? 's' : unit, words);
}

/** Such as "772×", or nothing unless above one. It divides the rounded times, so that a viewer can check it. */
export function formatFactor(longerMs: number, shorterMs: number, words: Words): string | undefined {
  const ratio = roundToDigits(longerMs) / roundToDigits(shorterMs);
  const rounded = roundToDigits(ratio, ratio < 10 ? 2 : 3);
  const value = rounded < 10 ? rounded : Math.round(rounded);
  if (!Number.isFinite(value) || value <= 1) return undefined;
  return words.factor(formatNumber(value, words.notation), value);
}

/** How much faster or slower, either way: "4.4×", or for a small change "2%". */
export function formatSpeedChange(speedup: number, words: Words): string {
  const factor = Math.max(speedup, 1 / speedup);
  if (factor >= SMALL_CHANGE) return formatFactor(roundToDigits(factor, factor < 10 ? 2 : 3), 1, words) ?? '';
  return words.byPercent(formatNumber((factor - 1) * 100, words.notation, 2));
}

/** A speed-up's interval. One that lies wholly below 1 is inverted, to read as a slowdown's. */
export function formatSpeedupInterval([low, high]: [number, number], { notation }: Words): string {
  const ends = high < 1 ? [1 / high, 1 / low] : [low, high];
  const greater = Math.max(...ends);
  const digits = greater < SMALL_CHANGE ? 3 : greater < 10 ? 2 : 1;
  const options = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  return ends.map((it) => formatLocaleNumber(it, notation.tag, options)).join('–');
}

export const formatWholeNumber = (count: number, { notation }: Words): string =>
  formatNumber(count, notation, 21);

/** A share that may be minute, such as a rounding error. */
export function formatTinyPercent(share: number, { notation }: Words): string {
  const percent = (it: number) => `${formatNumber(it * 100, notation, 2)}%`;
  return share > 0 && share < LEAST_SHARE ? `<\u00a0${percent(LEAST_SHARE)}` : percent(share);
}

/** "the output is off by 43%", or only that it differs. */
export const describeOutputMismatch = (share: number | undefined, words: Words): string =>
  share ? fillValue(words.labels.outputOffBy, formatTinyPercent(share, words)) : words.labels.outputDiffers;

/** A whole percent. It never rounds up to 100%. */
export const formatWholePercent = (share: number): string =>
  `${Math.min(Math.round(share * 100), share < 1 ? 99 : 100)}%`;

/** Like `percentOf`, but a tiny share is "<1%" and never "0%". */
export const formatNonzeroPercent = (share: number): string =>
  share < 0.005 ? '<1%' : formatWholePercent(share);

export function formatMemorySize(mib: number, { notation, labels }: Words): string {
  const [value, unit] = mib < 1024 ? [mib, labels.mebibytes] : [mib / 1024, labels.gibibytes];
  return `${formatNumber(value, notation)}\u00a0${unit}`;
}
