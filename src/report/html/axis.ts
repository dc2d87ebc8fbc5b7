// Makes the axes of the page's charts: a d3 scale that encloses the values, and labelled ticks.
import { extent, range } from 'd3-array';
import { type ScaleContinuousNumeric, scaleLinear, scaleLog } from 'd3-scale';
import { formatLocaleNumber } from '../../common/locale-number';
import { chooseTimeUnit, ENGLISH_NOTATION, MS_PER_UNIT } from '../../common/units';
import { formatPreciseDuration } from '../../words/report/quantities';

/** About this many steps between ticks fit across a phone. */
const TICK_STEPS = { linear: 4, logarithmic: 5 };
/**
 * If the largest value is more than this many times the smallest, a linear axis squeezes the small ones to
 * zero.
 */
const WIDEST_LINEAR_RATIO = 20;

export interface Axis {
  title: string;
  isLogarithmic?: boolean;
  ticks: { value: number; label: string }[];
  /** Gives a value's position, from 0 at the start of the axis to 1 at its end. */
  scale: ScaleContinuousNumeric<number, number>;
}

export function findExtent(values: readonly number[]): [low: number, high: number] {
  const [low = 0, high = 0] = extent(values);
  return [low, high];
}

function formatTick(value: number): string {
  const notation = Math.abs(value) >= 100_000 ? 'compact' : 'standard';
  return formatLocaleNumber(value, 'en', { notation, maximumSignificantDigits: 7, useGrouping: false });
}

/** Writes 8192 as it is, and larger powers of two with a binary prefix, such as "64Ki". */
function formatPowerOfTwo(value: number): string {
  if (value < 2 ** 14) return formatTick(value);
  const powerOf1024 = Math.min(4, Math.floor(Math.log2(value) / 10));
  return `${formatTick(value / 1024 ** powerOf1024)}${'KMGT'.charAt(powerOf1024 - 1)}i`;
}

/** The labels count in `unit`s. For example, a unit of 1000 labels milliseconds as seconds. */
export function makeLinearAxis(values: readonly number[], title: string, unit = 1): Axis {
  const [low, high] = findExtent(values);
  // Values that are all equal get a margin, or the axis would have no length.
  const areAllEqual = high - low <= Math.abs(high) * 1e-6;
  const margin = areAllEqual ? Math.abs(high) * 0.01 || unit : 0;
  const start = low >= 0 ? Math.max(0, low - margin) : low - margin;
  const scale = scaleLinear([start, high + margin], [0, 1]).nice(TICK_STEPS.linear);
  const ticks = scale.ticks(TICK_STEPS.linear).map((value) => ({ value, label: formatTick(value / unit) }));
  return { title, ticks, scale };
}

export function makeCountAxis(values: readonly number[], title: string): Axis {
  const axis = makeLinearAxis(values, title);
  return { ...axis, ticks: axis.ticks.filter(({ value }) => Number.isInteger(value)) };
}

export function makeTimeAxis(timesMs: readonly number[], title: string): Axis {
  const [, longestMs] = findExtent(timesMs);
  const unit = chooseTimeUnit(longestMs);
  return makeLinearAxis(timesMs, `${title}, ${ENGLISH_NOTATION.units[unit]}`, MS_PER_UNIT[unit]);
}

/**
 * The ticks stand at whole powers only. d3's own ticks also fall between them, too close together for labels.
 */
export function makeLogAxis(
  values: readonly number[],
  title: string,
  base: 2 | 10 = 10,
  formatLabel = formatTick,
): Axis {
  const scale = scaleLog(findExtent(values), [0, 1]).base(base).nice();
  const [first = 0, last = 0] = scale.domain().map((end) => Math.round(Math.log(end) / Math.log(base)));
  const powers = range(first, last + 1, Math.ceil((last - first) / TICK_STEPS.logarithmic));
  const ticks = powers.map((power) => ({ value: base ** power, label: formatLabel(base ** power) }));
  return { title: `${title} (log scale)`, ticks, scale, isLogarithmic: true };
}

function isWiderThan(ratio: number, values: readonly number[]): boolean {
  const [low, high] = findExtent(values);
  return low > 0 && high > low * ratio;
}

/**
 * The axis is logarithmic if the longest time is more than `ratio` times the shortest, and linear otherwise.
 */
export function makeTimeAxisOfAnyRange(
  timesMs: readonly number[],
  title: string,
  ratio = WIDEST_LINEAR_RATIO,
): Axis {
  if (isWiderThan(ratio, timesMs)) return makeLogAxis(timesMs, title, 10, formatPreciseDuration);
  return makeTimeAxis(timesMs, title);
}

/** Most sweeps double their sizes, and such sizes stand evenly apart on a scale of powers of two. */
export function makeSizeAxis(sizes: number[]): Axis {
  const arePowersOfTwo = sizes.every((size) => Number.isInteger(Math.log2(size)));
  if (arePowersOfTwo && isWiderThan(2, sizes)) return makeLogAxis(sizes, 'size', 2, formatPowerOfTwo);
  return isWiderThan(WIDEST_LINEAR_RATIO, sizes) ? makeLogAxis(sizes, 'size') : makeLinearAxis(sizes, 'size');
}
