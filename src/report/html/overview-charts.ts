import { quantileSorted, range } from 'd3-array';
import { PALETTE } from '../../common/palette';
import type { Curve } from '../../analysis/series';
import type { ComparedClock } from '../../analysis/speedup';
import { formatSizeName } from '../names';
import type { RunResult } from '../report';
import { makeLinearAxis, makeSizeAxis, makeTimeAxisOfAnyRange } from './axis';
import { type Chart, type Point, type Series, listCoordinates } from './chart';
import { CLOCK_COLOURS, pickSeriesColour } from './style';

const MOST_CURVES = 8;

/** Every run's distribution on one axis: curves that overlap differ by no more than their noise. */
export function buildDistributionCharts(results: RunResult[], clock: ComparedClock): Chart[] {
  const series = results.flatMap((result, index): Series[] => {
    const { samples } = result.analysis.run[clock];
    if (!samples) return [];
    const sorted = [...new Float64Array(samples).sort()];
    const points = range(101).map((percent): Point => [quantileSorted(sorted, percent / 100) ?? 0, percent]);
    return [{ label: result.name, colour: pickSeriesColour(index), points, style: 'line' }];
  });
  if (series.length < 2 || results.length > MOST_CURVES) return [];
  const x = makeTimeAxisOfAnyRange(listCoordinates(series, 0), 'time per call');
  return [{ title: 'Distributions', x, y: makeLinearAxis([0, 100], '% of runs at or below'), series }];
}

/** A sweep's throughput, where its files count items or arithmetic, and then its time. */
export function buildSweepCharts({ members, choice, clock }: Curve): Chart[] {
  const x = makeSizeAxis(members.map((it) => it.size));
  function curve(label: string, colour: string, of: (it: Curve['turn']) => number | undefined): Series {
    return { label, colour, points: members.map((it) => [it.size, of(it) ?? NaN]), style: 'dotted-line' };
  }
  const unit = choice ? 'Items a second' : 'TFLOP/s';
  const rates = [curve(unit, PALETTE.accent, (it) => (choice ? it.value : it.analysis.throughput?.tflops))];
  if (choice) {
    const label = `Choose ${formatSizeName(choice.analysis.run)}`;
    const points = [0, choice.value].map((value): Point => [choice.size, value]);
    rates.push({ label, colour: PALETTE.event, points, style: 'dashed-line' });
  }
  const times = [
    curve(clock === 'wallMs' ? 'Wall' : 'Events', CLOCK_COLOURS[clock], (it) => it.ms),
    curve('Submit', CLOCK_COLOURS.submitMs, (it) => it.analysis.run.submitMs.median),
  ];
  // With only one axis logarithmic, a time that is in step with the size would seem to bend.
  const y = makeTimeAxisOfAnyRange(listCoordinates(times, 1), 'median', x.isLogarithmic ? 1 : Infinity);
  return [
    {
      title: 'Throughput against size',
      x,
      y: makeLinearAxis([0, ...listCoordinates(rates, 1)], unit),
      series: rates,
    },
    { title: 'Time against size', x, y, series: times },
  ].filter(({ series }) => listCoordinates(series, 1).every(Number.isFinite));
}
