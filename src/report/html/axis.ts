import { extent, range } from 'd3-array';
import { type ScaleContinuousNumeric, scaleLinear, scaleLog } from 'd3-scale';
import { formatLocaleNumber } from '../../common/locale-number';
import { ENGLISH_NOTATION, MS_PER_UNIT, chooseTimeUnit } from '../../common/units';
import { formatPreciseDuration } from '../../words/report/quantities';

/** About as many steps as fit across a phone. */
const STEPS = { linear: 4, logarithmic: 5 };
/** Beyond this ratio, the small values would all lie on the baseline of a linear axis. */
const LOGARITHMIC_RATIO = 20;

export interface Axis {
  title: string;
  isLogarithmic?: boolean;
  ticks: { value: number; label: string }[];
  /** From 0 at the start of the axis to 1 at its end. */
  place: ScaleContinuousNumeric<number, number>;
}

export function findExtent(values: readonly number[]): [low: number, high: number] {
  const [low = 0, high = 0] = extent(values);
  return [low, high];
}

function tickLabel(value: number): string {
  const notation = Math.abs(value) >= 100_000 ? 'compact' : 'standard';
  return formatLocaleNumber(value, 'en', { notation, maximumSignificantDigits: 7, useGrouping: false });
}

function powerOfTwoLabel(value: number): string {
  if (value < 2 ** 14) return tickLabel(value);
  const thousands = Math.min(4, Math.floor(Math.log2(value) / 10));
  return `${tickLabel(value / 1024 ** thousands)}${'KMGT'.charAt(thousands - 1)}i`;
}

/** Round ticks that enclose the values. Labels count in `unit`s. */
export function makeLinearAxis(values: readonly number[], title: string, unit = 1): Axis {
  const [low, high] = findExtent(values);
  const margin = high - low > Math.abs(high) * 1e-6 ? 0 : Math.abs(high) * 0.01 || unit;
  const from = low >= 0 ? Math.max(0, low - margin) : low - margin;
  const place = scaleLinear([from, high + margin], [0, 1]).nice(STEPS.linear);
  const ticks = place.ticks(STEPS.linear).map((value) => ({ value, label: tickLabel(value / unit) }));
  return { title, ticks, place };
}

export function makeCountAxis(values: readonly number[], title: string): Axis {
  const axis = makeLinearAxis(values, title);
  return { ...axis, ticks: axis.ticks.filter(({ value }) => Number.isInteger(value)) };
}

export function makeTimeAxis(timesMs: readonly number[], title: string): Axis {
  const unit = chooseTimeUnit(findExtent(timesMs)[1]);
  return makeLinearAxis(timesMs, `${title}, ${ENGLISH_NOTATION.units[unit]}`, MS_PER_UNIT[unit]);
}

/** Ticks stand at whole powers only: d3's own fall between them, too close for labels. */
export function makeLogAxis(
  values: readonly number[],
  title: string,
  base: 2 | 10 = 10,
  label = tickLabel,
): Axis {
  const place = scaleLog(findExtent(values), [0, 1]).base(base).nice();
  const [first = 0, last = 0] = place.domain().map((end) => Math.round(Math.log(end) / Math.log(base)));
  const powers = range(first, last + 1, Math.ceil((last - first) / STEPS.logarithmic));
  const ticks = powers.map((power) => ({ value: base ** power, label: label(base ** power) }));
  return { title: `${title} (log scale)`, ticks, place, isLogarithmic: true };
}

function spansOver(ratio: number, values: readonly number[]): boolean {
  const [low, high] = findExtent(values);
  return low > 0 && high > low * ratio;
}

/** Logarithmic where the longest time is over `ratio` times the shortest. */
export function makeTimeAxisOfAnyRange(
  timesMs: readonly number[],
  title: string,
  ratio = LOGARITHMIC_RATIO,
): Axis {
  return spansOver(ratio, timesMs)
    ? makeLogAxis(timesMs, title, 10, formatPreciseDuration)
    : makeTimeAxis(timesMs, title);
}

/** Sweeps mostly double their sizes, and those stand evenly apart on a scale of powers of two. */
export function makeSizeAxis(sizes: number[]): Axis {
  const isDoubling = sizes.every((size) => Number.isInteger(Math.log2(size)));
  if (isDoubling && spansOver(2, sizes)) return makeLogAxis(sizes, 'size', 2, powerOfTwoLabel);
  return spansOver(LOGARITHMIC_RATIO, sizes) ? makeLogAxis(sizes, 'size') : makeLinearAxis(sizes, 'size');
}
