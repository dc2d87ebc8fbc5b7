// Formats the times, factors, counts and shares that a film shows, in the film's language.
import { formatLocaleNumber } from '../common/locale-number';
import { chooseTimeUnit, formatNumber, MS_PER_UNIT, roundToDigits, type TimeUnit } from '../common/units';
import type { Words } from '.';
import { fillValue } from './placeholders';

/** A speed-up below this is written as a percentage, such as "2%", and not as a factor. */
const MIN_FACTOR = 1.1;
/** A smaller share than this is written as "< 0.01%". */
const MIN_SHARE = 1e-4;
/** From this value on, a number rounded to three significant digits has five digits. */
const FIVE_DIGITS = 9995;

/** Chooses the one unit in which a film compares its times. */
export function chooseSharedUnit(shortestMs: number, longestMs: number): TimeUnit {
  // "1.27 ms instead of 1350 ms" reads better than "0.00127 s instead of 1.35 s".
  const suitsMilliseconds = longestMs >= 1 && longestMs < FIVE_DIGITS && shortestMs < 100;
  return suitsMilliseconds ? 'ms' : chooseTimeUnit(longestMs);
}

/** Formats a time with three digits, zeros included: "5.00 ms". A time that is far too long for the unit gets its own. */
export function formatFilmTime(
  ms: number,
  preferredUnit: TimeUnit,
  { notation }: Pick<Words, 'notation'>,
): string {
  const unit = ms / MS_PER_UNIT[preferredUnit] < FIVE_DIGITS ? preferredUnit : chooseTimeUnit(ms);
  const number = formatLocaleNumber(ms / MS_PER_UNIT[unit], notation.tag, {
    minimumSignificantDigits: ms > 0 ? 3 : 1,
    maximumSignificantDigits: 3,
    useGrouping: 'min2',
  });
  return `${number}\u00a0${notation.units[unit]}`;
}

/** Returns a formatter for times that stand together on one card. They share a unit, unless one is a second or more. */
export function createTimeFormatter(times: number[], words: Words): (ms: number) => string {
  const unit = chooseSharedUnit(Math.min(...times), Math.max(...times));
  return (ms) => formatFilmTime(ms, chooseTimeUnit(ms) === 's' ? 's' : unit, words);
}

const roundFactor = (factor: number) => roundToDigits(factor, factor < 10 ? 2 : 3);

/**
 * Formats the ratio of two times, such as "772×", or returns nothing if it is not above 1. It divides the times
 * as they are shown, rounded, so that a viewer who checks the division gets the same result.
 */
export function formatFactor(longerMs: number, shorterMs: number, words: Words): string | undefined {
  const rounded = roundFactor(roundToDigits(longerMs) / roundToDigits(shorterMs));
  const factor = rounded < 10 ? rounded : Math.round(rounded);
  if (!Number.isFinite(factor) || factor <= 1) return undefined;
  return words.factor(formatNumber(factor, words.notation), factor);
}

/** Formats the size of a speed-up or a slowdown: "4.4×", or "2%" for a small one. */
export function formatSpeedChange(speedup: number, words: Words): string {
  const factor = Math.max(speedup, 1 / speedup);
  if (factor >= MIN_FACTOR) return formatFactor(roundFactor(factor), 1, words) ?? '';
  return words.byPercent(formatNumber((factor - 1) * 100, words.notation, 2));
}

function chooseDecimalPlaces(factor: number): number {
  if (factor < MIN_FACTOR) return 3;
  return factor < 10 ? 2 : 1;
}

/** Formats the confidence interval of a speed-up, such as "4.33–4.41". One below 1 is inverted, to describe a slowdown. */
export function formatSpeedupInterval([low, high]: [number, number], { notation }: Words): string {
  const bounds = high < 1 ? [1 / high, 1 / low] : [low, high];
  const places = chooseDecimalPlaces(Math.max(...bounds));
  const options = { minimumFractionDigits: places, maximumFractionDigits: places };
  return bounds.map((bound) => formatLocaleNumber(bound, notation.tag, options)).join('–');
}

/** Formats a number with all of its digits. 21 is the most that `Intl` allows. */
export function formatWholeNumber(count: number, { notation }: Words): string {
  return formatNumber(count, notation, 21);
}

/** Formats a count with its noun in the right form, such as "218 kernels". */
export function formatCounted(count: number, noun: keyof Words['counts'], words: Words): string {
  return words.counts[noun](formatWholeNumber(count, words), count);
}

/** Formats a share that may be tiny, such as a rounding error. */
export function formatTinyPercent(share: number, { notation }: Words): string {
  const format = (value: number) => `${formatNumber(value * 100, notation, 2)}%`;
  return share > 0 && share < MIN_SHARE ? `<\u00a0${format(MIN_SHARE)}` : format(share);
}

/** Says "the output is off by 43%", or only that it differs if the error is unknown. */
export function describeOutputMismatch(relativeError: number | undefined, words: Words): string {
  if (!relativeError) return words.labels.outputDiffers;
  return fillValue(words.labels.outputOffBy, formatTinyPercent(relativeError, words));
}

/** Formats a share as a whole percentage. A share below 1 is never rounded up to "100%". */
export function formatWholePercent(share: number): string {
  return `${Math.min(Math.round(share * 100), share < 1 ? 99 : 100)}%`;
}

/** Like `formatWholePercent`, but a tiny share is "<1%" and never "0%". */
export function formatNonzeroPercent(share: number): string {
  return share < 0.005 ? '<1%' : formatWholePercent(share);
}

export function formatMemorySize(mib: number, { notation, labels }: Words): string {
  const [value, unit] = mib < 1024 ? [mib, labels.mebibytes] : [mib / 1024, labels.gibibytes];
  return `${formatNumber(value, notation)}\u00a0${unit}`;
}
