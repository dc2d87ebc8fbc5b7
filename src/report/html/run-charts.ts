import type { Analysis } from '../../measurement/analysis/analyze';
import type { Clock, Run } from '../../measurement/run';
import { amount, duration } from '../quantities';
import { GAUGES } from '../telemetry';
import { countAxis, extentOf, linearAxis, timeAxis } from './axis';
import type { Chart, Point, Series } from './chart';
import { CLOCK_COLOURS, COLOURS } from './style';

const MOST_BINS = 40;
/** A sample this many times the width of the bulk above it would squeeze the histogram into one column. */
const OUTLIER_WIDTHS = 3;

const GAUGE_CHARTS = [
  { title: 'Clocks over the run', unit: 'MHz', colours: [COLOURS.green, COLOURS.accent] },
  { title: 'Power over the run', unit: 'W', colours: [COLOURS.yellow] },
];

function distribution({ samples = [], min, p95, max }: Clock, label: string, colour: string): Chart {
  const cutoff = p95 + OUTLIER_WIDTHS * (p95 - min);
  const shown = samples.filter((ms) => ms <= cutoff);
  const x = timeAxis(extentOf(shown), label);
  const [start, end] = extentOf(x.ticks.map((tick) => tick.value));
  const bins = Math.min(MOST_BINS, Math.max(10, Math.ceil(3 * Math.sqrt(shown.length))));
  const columnWidth = (end - start) / bins;
  const counts = new Map<number, number>();
  for (const ms of shown) {
    const bin = Math.max(0, Math.min(bins - 1, Math.floor(x.place(ms) * bins)));
    counts.set(bin, (counts.get(bin) ?? 0) + 1);
  }
  const points = [...counts].map(([bin, count]): Point => [start + bin * columnWidth, count]);
  const beyond = samples.length - shown.length;
  return {
    title: `${label}: distribution`,
    x,
    y: countAxis([0, Math.max(...counts.values())], 'runs'),
    series: [{ label, colour, points, style: 'columns' }],
    columnWidth,
    note: beyond > 0 ? `Off the axis: ${amount(beyond)} slower, up to ${duration(max)}.` : undefined,
  };
}

function runOrder({ samples = [], min, max }: Clock, label: string, colour: string): Chart {
  return {
    title: `${label}: in run order`,
    x: countAxis([1, samples.length], 'run'),
    y: timeAxis([min, max], label),
    series: [{ label, colour, points: samples.map((ms, index) => [index + 1, ms]), style: 'dotted-line' }],
  };
}

/** The wall clock repeats the events, unless they missed work. */
function sampleCharts({ run, lesson }: Analysis): Chart[] {
  const clocks = [
    ...(lesson.kind === 'missed-work' ? [['wallMs', 'Wall'] as const] : []),
    ['eventMs', 'Events'] as const,
    ['submitMs', 'Submit'] as const,
  ];
  return clocks
    .filter(([key]) => run[key].samples)
    .flatMap(([key, label]) =>
      [distribution, runOrder].map((draw) => draw(run[key], label, CLOCK_COLOURS[key])),
    );
}

function telemetryCharts({ telemetry, device }: Run): Chart[] {
  if (!telemetry) return [];
  return GAUGE_CHARTS.flatMap(({ title, unit, colours }) => {
    const series = GAUGES.filter((gauge) => gauge.unit === unit)
      .map(({ key, label }, index): Series => {
        const points = telemetry.atMs.flatMap((atMs, at): Point[] => {
          const reading = telemetry[key]?.[at];
          return typeof reading === 'number' ? [[atMs, reading]] : [];
        });
        return { label, colour: colours[index] ?? COLOURS.accent, points, style: 'line' };
      })
      .filter(({ points }) => points.length > 0);
    if (series.length === 0) return [];
    const [, endMs] = extentOf(telemetry.atMs);
    if (unit === 'W' && device.powerLimitW) {
      const points: Point[] = [
        [0, device.powerLimitW],
        [endMs, device.powerLimitW],
      ];
      series.push({ label: 'Power limit', colour: COLOURS.faint, points, style: 'dashed-line' });
    }
    const [, highest] = extentOf(series.flatMap(({ points }) => points.map(([, reading]) => reading)));
    return { title, x: timeAxis([0, endMs], 'time'), y: linearAxis([0, highest], unit), series };
  });
}

export function runCharts(analysis: Analysis): Chart[] {
  return [...sampleCharts(analysis), ...telemetryCharts(analysis.run)];
}
