import { tickStep } from 'd3-array';
import { localized } from '../../common/localized';
import { ENGLISH_NOTATION, MS_PER_UNIT, unitFor } from '../../common/units';
import { duration } from '../quantities';

/** As many as fit across a phone. */
const MOST_STEPS = 5;
/** Rounding the step can make half as many again. */
const ABOUT_STEPS = 3.5;
/** Beyond this ratio, the small values would all lie on the baseline of a linear axis. */
const LOGARITHMIC_RATIO = 20;

export interface Axis {
  title: string;
  isLogarithmic?: boolean;
  ticks: { value: number; label: string }[];
  /** From 0 at the start of the axis to 1 at its end. */
  place: (value: number) => number;
}

export type Extent = [low: number, high: number];

export function extentOf(values: readonly number[]): Extent {
  return [
    values.reduce((a, b) => Math.min(a, b), Infinity),
    values.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
}

function tickLabel(value: number): string {
  return localized(value, 'en', {
    notation: Math.abs(value) >= 100_000 ? 'compact' : 'standard',
    maximumSignificantDigits: 7,
    useGrouping: false,
  });
}

function powerOfTwoLabel(value: number): string {
  const thousands = Math.min(4, Math.floor(Math.log2(value) / 10));
  return value < 2 ** 14
    ? tickLabel(value)
    : `${tickLabel(value / 1024 ** thousands)}${'KMGT'.charAt(thousands - 1)}i`;
}

function axisOver(
  [low, high]: Extent,
  title: string,
  ticks: Axis['ticks'],
  scale = (it: number) => it,
): Axis {
  const place = (value: number): number => (scale(value) - scale(low)) / (scale(high) - scale(low)) || 0;
  return { title, ticks, place };
}

/** Round ticks that enclose the extent. Labels count in `unit`s. */
export function linearAxis([low, high]: Extent, title: string, { unit = 1, leastStep = 0 } = {}): Axis {
  const margin = high - low > Math.abs(high) * 1e-6 ? 0 : Math.abs(high) * 0.01 || unit;
  const [from, to] = [low >= 0 ? Math.max(0, low - margin) : low - margin, high + margin];
  const step = Math.max(leastStep, tickStep(from, to, ABOUT_STEPS));
  const [first, last] = [Math.floor(from / step), Math.ceil(to / step)];
  const ticks = Array.from({ length: Math.min(last - first, 2 * MOST_STEPS) + 1 }, (_, index) => {
    const value = (first + index) * step;
    return { value, label: tickLabel(value / unit) };
  });
  return axisOver([first * step, last * step], title, ticks);
}

export function countAxis(extent: Extent, title: string): Axis {
  return linearAxis(extent, title, { leastStep: 1 });
}

export function timeAxis(extentMs: Extent, title: string): Axis {
  const unit = unitFor(extentMs[1]);
  return linearAxis(extentMs, `${title}, ${ENGLISH_NOTATION.units[unit]}`, { unit: MS_PER_UNIT[unit] });
}

function logAxis([low, high]: Extent, title: string, base: number, label: (value: number) => string): Axis {
  const exponentOf = (value: number): number => Number((Math.log(value) / Math.log(base)).toFixed(9));
  const [first, last] = [Math.floor(exponentOf(low)), Math.ceil(exponentOf(high))];
  const stride = Math.ceil((last - first) / MOST_STEPS);
  const ticks = Array.from({ length: Math.floor((last - first) / stride) + 1 }, (_, index) => {
    const value = base ** (first + index * stride);
    return { value, label: label(value) };
  });
  return {
    ...axisOver([base ** first, base ** last], `${title} (log scale)`, ticks, Math.log),
    isLogarithmic: true,
  };
}

export function logTimeAxis([low, high]: Extent, title: string): Axis {
  return low > 0 && high > low ? logAxis([low, high], title, 10, duration) : timeAxis([low, high], title);
}

export function wideTimeAxis([low, high]: Extent, title: string): Axis {
  return (high / low > LOGARITHMIC_RATIO ? logTimeAxis : timeAxis)([low, high], title);
}

/** Sweeps mostly double their sizes, and those stand evenly apart on a scale of powers of two. */
export function sizeAxis(sizes: number[]): Axis {
  const extent = extentOf(sizes);
  const doubling = sizes.every((size) => Number.isInteger(Math.log2(size)));
  const wide = extent[0] > 0 && extent[1] / extent[0] > (doubling ? 2 : LOGARITHMIC_RATIO);
  return wide
    ? logAxis(extent, 'size', doubling ? 2 : 10, doubling ? powerOfTwoLabel : tickLabel)
    : linearAxis(extent, 'size');
}
