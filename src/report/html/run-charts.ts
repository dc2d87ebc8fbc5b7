import { rollups } from 'd3-array';
import { PALETTE } from '../../common/palette';
import type { Analysis } from '../../analysis/run-analysis';
import type { Clock, Run } from '../../recording/run';
import { formatAmount, formatPreciseDuration } from '../../words/report/quantities';
import type { Gauge } from '../figure-tables';
import { makeCountAxis, findExtent, makeLinearAxis, makeTimeAxis } from './axis';
import { type Chart, type Point, type Series, listCoordinates } from './chart';
import { CLOCK_COLOURS } from './style';

const MOST_BINS = 40;
/** Samples this many times (p95 - min) above p95 are left out: they would squeeze the histogram into one column. */
const OUTLIER_WIDTHS = 3;

function distribution({ samples = [], min, p95, max }: Clock, label: string, colour: string): Chart {
  const cutoff = p95 + OUTLIER_WIDTHS * (p95 - min);
  const shown = samples.filter((ms) => ms <= cutoff);
  const x = makeTimeAxis(shown, label);
  const [start, end] = findExtent(x.place.domain());
  const bins = Math.min(MOST_BINS, Math.max(10, Math.ceil(3 * Math.sqrt(shown.length))));
  const columnWidth = (end - start) / bins;
  const binStart = (ms: number) =>
    start + Math.max(0, Math.min(bins - 1, Math.floor(x.place(ms) * bins))) * columnWidth;
  const points = rollups(shown, (inBin) => inBin.length, binStart);
  const beyond = samples.length - shown.length;
  return {
    title: `${label}: distribution`,
    x,
    y: makeCountAxis([0, ...points.map(([, count]) => count)], 'runs'),
    series: [{ label, colour, points, style: 'columns' }],
    columnWidth,
    note:
      beyond > 0
        ? `Off the axis: ${formatAmount(beyond)} slower, up to ${formatPreciseDuration(max)}.`
        : undefined,
  };
}

function runOrder({ samples = [], min, max }: Clock, label: string, colour: string): Chart {
  return {
    title: `${label}: in run order`,
    x: makeCountAxis([1, samples.length], 'run'),
    y: makeTimeAxis([min, max], label),
    series: [{ label, colour, points: samples.map((ms, index) => [index + 1, ms]), style: 'dotted-line' }],
  };
}

function sampleCharts(run: Run, key: 'wallMs' | 'eventMs' | 'submitMs', label: string): Chart[] {
  const draws = run[key].samples ? [distribution, runOrder] : [];
  return draws.map((draw) => draw(run[key], label, CLOCK_COLOURS[key]));
}

function gaugeSeries({ telemetry }: Run, key: Gauge['key'], label: string, colour: string): Series {
  const points = (telemetry?.atMs ?? []).flatMap((atMs, index): Point[] => {
    const reading = telemetry?.[key]?.[index];
    return typeof reading === 'number' ? [[atMs, reading]] : [];
  });
  return { label, colour, points, style: 'dotted-line' };
}

function overTheRun(title: string, unit: string, series: Series[], note?: string): Chart[] {
  const known = series.filter(({ points }) => points.length > 0);
  if (known.length === 0) return [];
  const x = makeTimeAxis([0, ...listCoordinates(known, 0)], 'time');
  return [{ title, x, y: makeLinearAxis(listCoordinates(known, 1), unit), series: known, note }];
}

/** A steady memory clock is only noted: on one axis with it, the SM clock's dips would be too small to see. */
function clocksChart(run: Run): Chart[] {
  const sm = gaugeSeries(run, 'smClockMHz', 'SM clock', PALETTE.event);
  const memory = gaugeSeries(run, 'memoryClockMHz', 'Memory clock', PALETTE.accent);
  const [low, high] = findExtent(listCoordinates([memory], 1));
  const title = 'Clocks over the run';
  if (sm.points.length === 0 || low < high) return overTheRun(title, 'MHz', [sm, memory]);
  const note = memory.points.length > 0 ? `The memory clock held at ${formatAmount(low)} MHz.` : undefined;
  return overTheRun(title, 'SM clock, MHz', [sm], note);
}

function powerChart(run: Run): Chart[] {
  const power = gaugeSeries(run, 'powerW', 'Power', PALETTE.timer);
  const limitW = run.device.powerLimitW;
  const points = limitW ? power.points.map(([atMs]): Point => [atMs, limitW]) : [];
  const limit: Series = { label: 'Power limit', colour: PALETTE.faint, points, style: 'dashed-line' };
  return overTheRun('Power over the run', 'W', [power, limit]);
}

export function buildRunCharts({ run, lesson }: Analysis): Chart[] {
  return [
    // The wall clock repeats the events, unless they missed work.
    ...(lesson.kind === 'missed-work' ? sampleCharts(run, 'wallMs', 'Wall') : []),
    ...sampleCharts(run, 'eventMs', 'Events'),
    ...sampleCharts(run, 'submitMs', 'Submit'),
    ...clocksChart(run),
    ...powerChart(run),
  ];
}
