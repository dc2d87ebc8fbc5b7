// The charts that show several runs together: their distributions, and a sweep's throughput and time.
import { quantileSorted, range } from 'd3-array';
import type { Curve } from '../../analysis/curve';
import { type ComparedClock, readClock } from '../../analysis/speedup';
import { PALETTE } from '../../common/palette';
import { formatSizeName } from '../../words/report/phrases';
import { CLOCKS } from '../recorded-fields';
import type { RunResult } from '../result';
import { type Axis, makeLinearAxis, makeSizeAxis, makeTimeAxisOfAnyRange } from './axis';
import { type Chart, listXValues, listYValues, type Point, type Series } from './chart';
import { CLOCK_COLOURS, pickSeriesColour } from './style';

/** More lines than this could not be told apart. */
const MOST_DISTRIBUTIONS = 8;

/**
 * Draws each run's cumulative distribution on one axis. Runs whose lines overlap differ only by their noise.
 */
export function buildDistributionCharts(results: RunResult[], clock: ComparedClock): Chart[] {
  const series = results.flatMap((result, index): Series[] => {
    const { samples } = readClock(result.analysis.run, clock);
    if (!samples) return [];
    const sorted = [...new Float64Array(samples).sort()];
    const points = range(101).map((percent): Point => [quantileSorted(sorted, percent / 100) ?? 0, percent]);
    return [{ label: result.name, colour: pickSeriesColour(index), points, style: 'line' }];
  });
  if (series.length < 2 || results.length > MOST_DISTRIBUTIONS) return [];
  const x = makeTimeAxisOfAnyRange(listXValues(series), 'time of a run');
  return [{ title: 'Distributions', x, y: makeLinearAxis([0, 100], '% of runs at or below'), series }];
}

/** Plots items a second and marks the size to choose. If the files count no items, it plots TFLOP/s. */
function buildThroughputChart({ members, choice }: Curve, x: Axis): Chart {
  const unit = choice ? 'Items a second' : 'TFLOP/s';
  const points = members.map(({ size, value, analysis }): Point => [
    size,
    choice ? value : (analysis.throughput?.tflops ?? NaN),
  ]);
  const series: Series[] = [{ label: unit, colour: PALETTE.accent, points, style: 'dotted-line' }];
  if (choice) {
    const label = `Choose ${formatSizeName(choice.analysis.run)}`;
    const verticalLine = [0, choice.value].map((value): Point => [choice.size, value]);
    series.push({ label, colour: PALETTE.event, points: verticalLine, style: 'dashed-line' });
  }
  return {
    title: 'Throughput against size',
    x,
    y: makeLinearAxis([0, ...listYValues(series)], unit),
    series,
  };
}

function buildTimeChart({ members, clock }: Curve, x: Axis): Chart {
  const series = [clock, 'submitMs' as const].map((key): Series => ({
    label: CLOCKS[key].label,
    colour: CLOCK_COLOURS[key],
    points: members.map(({ size, analysis }) => [size, analysis.run[key]?.median ?? 0]),
    style: 'dotted-line',
  }));
  // Both axes are logarithmic or neither is. Otherwise a time that is proportional to the size would seem to
  // bend.
  const y = makeTimeAxisOfAnyRange(listYValues(series), 'median', x.isLogarithmic ? 1 : Infinity);
  return { title: 'Time against size', x, y, series };
}

/** Leaves out a chart whose values the files do not hold. */
export function buildSweepCharts(curve: Curve): Chart[] {
  const x = makeSizeAxis(curve.members.map(({ size }) => size));
  const charts = [buildThroughputChart(curve, x), buildTimeChart(curve, x)];
  return charts.filter(({ series }) => listYValues(series).every(Number.isFinite));
}
