// The charts of one run: its samples as a histogram and in order, and the card's clocks and power meanwhile.
import { rollups } from 'd3-array';
import type { Analysis } from '../../analysis/run-analysis';
import { PALETTE } from '../../common/palette';
import type { Clock, Run } from '../../recording/run';
import { describeSamplesOffAxis, describeSteadyMemoryClock } from '../../words/report/page';
import { type ClockKey, CLOCKS, type GaugeKey, GAUGES } from '../recorded-fields';
import { findExtent, makeCountAxis, makeLinearAxis, makeTimeAxis } from './axis';
import { type Chart, listXValues, listYValues, type Point, type Series } from './chart';
import { CLOCK_COLOURS } from './style';

const FEWEST_BINS = 10;
const MOST_BINS = 40;
/**
 * Samples this many times (p95 - min) above p95 are left out: they would squeeze the histogram into one
 * column.
 */
const OUTLIER_WIDTHS = 3;

function buildHistogram({ samples = [], min, p95, max }: Clock, label: string, colour: string): Chart {
  const cutoffMs = p95 + OUTLIER_WIDTHS * (p95 - min);
  const shown = samples.filter((ms) => ms <= cutoffMs);
  const x = makeTimeAxis(shown, label);
  const [start, end] = findExtent(x.scale.domain());
  const binCount = Math.min(MOST_BINS, Math.max(FEWEST_BINS, Math.ceil(3 * Math.sqrt(shown.length))));
  const columnWidth = (end - start) / binCount;
  function findBinStart(ms: number): number {
    const bin = Math.max(0, Math.min(binCount - 1, Math.floor(x.scale(ms) * binCount)));
    return start + bin * columnWidth;
  }
  const points = rollups(shown, (inBin) => inBin.length, findBinStart);
  const outlierCount = samples.length - shown.length;
  return {
    title: `${label}: distribution`,
    x,
    y: makeCountAxis([0, ...points.map(([, count]) => count)], 'runs'),
    series: [{ label, colour, points, style: 'columns' }],
    columnWidth,
    note: outlierCount > 0 ? describeSamplesOffAxis(outlierCount, max) : undefined,
  };
}

function buildRunOrderChart({ samples = [], min, max }: Clock, label: string, colour: string): Chart {
  return {
    title: `${label}: in run order`,
    x: makeCountAxis([1, samples.length], 'run'),
    y: makeTimeAxis([min, max], label),
    series: [{ label, colour, points: samples.map((ms, index) => [index + 1, ms]), style: 'dotted-line' }],
  };
}

function buildSampleCharts(run: Run, key: ClockKey): Chart[] {
  const clock = run[key];
  if (!clock?.samples) return [];
  const { label } = CLOCKS[key];
  const colour = CLOCK_COLOURS[key];
  return [buildHistogram(clock, label, colour), buildRunOrderChart(clock, label, colour)];
}

/** A reading that the driver did not give is left out, and is never drawn as zero. */
function buildGaugeSeries({ telemetry }: Run, key: GaugeKey, colour: string): Series {
  const points = (telemetry?.atMs ?? []).flatMap((atMs, index): Point[] => {
    const reading = telemetry?.[key]?.[index];
    return typeof reading === 'number' ? [[atMs, reading]] : [];
  });
  return { label: GAUGES[key].label, colour, points, style: 'dotted-line' };
}

/** Returns no chart if none of the gauges was read. */
function buildGaugeChart(title: string, unit: string, gauges: Series[], note?: string): Chart[] {
  const series = gauges.filter(({ points }) => points.length > 0);
  if (series.length === 0) return [];
  const x = makeTimeAxis([0, ...listXValues(series)], 'time');
  return [{ title, x, y: makeLinearAxis(listYValues(series), unit), series, note }];
}

/**
 * A steady memory clock gets only a note. On one axis with it, the SM clock's dips would be too small to see.
 */
function buildClockRateChart(run: Run): Chart[] {
  const title = 'Clock speeds during the measurement';
  const sm = buildGaugeSeries(run, 'smClockMHz', PALETTE.event);
  const memory = buildGaugeSeries(run, 'memoryClockMHz', PALETTE.accent);
  const [lowestMHz, highestMHz] = findExtent(listYValues([memory]));
  if (sm.points.length === 0 || lowestMHz < highestMHz) return buildGaugeChart(title, 'MHz', [sm, memory]);
  const note = memory.points.length > 0 ? describeSteadyMemoryClock(lowestMHz) : undefined;
  return buildGaugeChart(title, 'SM clock, MHz', [sm], note);
}

function buildPowerChart(run: Run): Chart[] {
  const power = buildGaugeSeries(run, 'powerW', PALETTE.timer);
  const limitW = run.device.powerLimitW;
  const points = limitW ? power.points.map(([atMs]): Point => [atMs, limitW]) : [];
  const limit: Series = { label: 'Power limit', colour: PALETTE.faint, points, style: 'dashed-line' };
  return buildGaugeChart('Power during the measurement', 'W', [power, limit]);
}

export function buildRunCharts({ run, lesson }: Analysis): Chart[] {
  return [
    // The wall clock only repeats the events, unless they missed work.
    ...(lesson.kind === 'missed-work' ? buildSampleCharts(run, 'wallMs') : []),
    ...buildSampleCharts(run, 'eventMs'),
    ...buildSampleCharts(run, 'submitMs'),
    ...buildClockRateChart(run),
    ...buildPowerChart(run),
  ];
}
