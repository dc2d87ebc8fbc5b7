import { coveringClock } from '../../measurement/analysis/lesson';
import { ascending, quantile } from '../../measurement/analysis/statistics';
import type { Run } from '../../measurement/run';
import { type RunResult, tagOf } from '../report';
import { linearAxis, sizeAxis, wideTimeAxis } from './axis';
import { type Chart, extentAlong, type Point, type Series } from './chart';
import { CLOCK_COLOURS, SERIES_COLOURS, seriesColour } from './style';

const PERCENTILES = Array.from({ length: 101 }, (_, percentile) => percentile);

/** Every run's distribution on one axis: curves that overlap differ by no more than their noise. */
export function distributionsChart(results: RunResult[]): Chart[] {
  const series = results.flatMap((result, index): Series[] => {
    const { samples } = coveringClock(result.analysis.run, result.analysis.lesson);
    if (!samples) return [];
    const sorted = ascending(samples);
    const points = PERCENTILES.map((percentile): Point => [quantile(sorted, percentile / 100), percentile]);
    return [{ label: tagOf(result), colour: seriesColour(index), points, style: 'line' }];
  });
  if (series.length < 2 || results.length > SERIES_COLOURS.length) return [];
  const x = wideTimeAxis(extentAlong(series, 0), 'time per call');
  return [{ title: 'Distributions', x, y: linearAxis([0, 100], '% of runs at or below'), series }];
}

/** Runs of one sweep share a GPU and a name, but for the numbers that stand by themselves in it. */
function sweepOf({ workload, device }: Run): string {
  const name = workload.name.replace(/(?<![\p{L}\d=.-])\d+(?:\.\d+)?(?![\p{L}\d])/gu, 'N');
  return device.name === undefined ? name : `${name} · ${device.name}`;
}

export function sweepChart(results: RunResult[]): Chart[] {
  const sweeps = new Map<string, RunResult[]>();
  const sizeOf = ({ analysis }: RunResult): number => analysis.run.workload.size ?? 0;
  for (const result of results.filter(sizeOf).sort((a, b) => sizeOf(a) - sizeOf(b))) {
    const name = sweepOf(result.analysis.run);
    sweeps.set(name, [...(sweeps.get(name) ?? []), result]);
  }
  const swept = [...sweeps].filter(([, members]) => new Set(members.map(sizeOf)).size > 1);
  const series = swept.flatMap(([name, members], index): Series[] => {
    const time = members.map((it): Point => [
      sizeOf(it),
      coveringClock(it.analysis.run, it.analysis.lesson).median,
    ]);
    if (swept.length > 1)
      return [{ label: name, colour: seriesColour(index), points: time, style: 'dotted-line' }];
    const submit = members.map((it): Point => [sizeOf(it), it.analysis.run.submitMs.median]);
    const missed = members.some((it) => it.analysis.lesson.kind === 'missed-work');
    return [
      {
        label: missed ? 'Events or wall' : 'Events',
        colour: CLOCK_COLOURS.eventMs,
        points: time,
        style: 'dotted-line',
      },
      { label: 'Submit', colour: CLOCK_COLOURS.submitMs, points: submit, style: 'dotted-line' },
    ];
  });
  if (series.length === 0) return [];
  const y = wideTimeAxis(extentAlong(series, 1), 'median');
  return [
    {
      title: 'Time against size',
      x: sizeAxis(swept.flatMap(([, members]) => members.map(sizeOf))),
      y,
      series,
    },
  ];
}
