import { quantileSorted, range } from 'd3-array';
import { coveringClock } from '../../measurement/analysis/lesson';
import { sweepsOf } from '../../measurement/analysis/sweeps';
import type { Clock } from '../../measurement/run';
import { type RunResult, tagOf } from '../report';
import { linearAxis, sizeAxis, wideTimeAxis } from './axis';
import { type Chart, type Point, type Series, valuesAlong } from './chart';
import { CLOCK_COLOURS, seriesColour } from './style';

const MOST_CURVES = 8;

const callTime = ({ analysis }: RunResult) => coveringClock(analysis.run, analysis.lesson);

/** Every run's distribution on one axis: curves that overlap differ by no more than their noise. */
export function distributionsChart(results: RunResult[]): Chart[] {
  // The curves are on the clock that the speed-ups were taken from.
  const isOnWall = results.some((it) => it.comparison?.clock === 'wallMs');
  const series = results.flatMap((result, index): Series[] => {
    const { samples } = isOnWall ? result.analysis.run.wallMs : callTime(result);
    if (!samples) return [];
    const sorted = [...new Float64Array(samples).sort()];
    const points = range(101).map((percent): Point => [quantileSorted(sorted, percent / 100) ?? 0, percent]);
    return [{ label: tagOf(result), colour: seriesColour(index), points, style: 'line' }];
  });
  if (series.length < 2 || results.length > MOST_CURVES) return [];
  const x = wideTimeAxis(valuesAlong(series, 0), 'time per call');
  return [{ title: 'Distributions', x, y: linearAxis([0, 100], '% of runs at or below'), series }];
}

export function sweepChart(results: RunResult[]): Chart[] {
  const sweeps = sweepsOf(results, ({ analysis }) => analysis.run);
  const series = sweeps.flatMap(({ name, members }, index): Series[] => {
    const curve = (label: string, colour: string, clockOf: (result: RunResult) => Clock): Series => ({
      label,
      colour,
      points: members.map(({ item, size }) => [size, clockOf(item).median]),
      style: 'dotted-line',
    });
    const [first] = members.map((it) => it.item);
    const label = [name, first?.analysis.run.device.name, first && `from ${tagOf(first)}`]
      .filter(Boolean)
      .join(' · ');
    if (sweeps.length > 1) return [curve(label, seriesColour(index), callTime)];
    const missed = members.some(({ item }) => item.analysis.lesson.kind === 'missed-work');
    return [
      curve(missed ? 'Events or wall' : 'Events', CLOCK_COLOURS.eventMs, callTime),
      curve('Submit', CLOCK_COLOURS.submitMs, ({ analysis }) => analysis.run.submitMs),
    ];
  });
  if (series.length === 0) return [];
  const x = sizeAxis(sweeps.flatMap(({ members }) => members.map((it) => it.size)));
  // With only one axis logarithmic, a time that is in step with the size would seem to bend.
  const y = wideTimeAxis(valuesAlong(series, 1), 'median', x.isLogarithmic ? 1 : Infinity);
  return [{ title: 'Time against size', x, y, series }];
}
