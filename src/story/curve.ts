import { formatLocaleNumber } from '../common/locale-number';
import type { Curve, Point } from '../analysis/series';
import type { LayoutKit } from '../parts/layout-kit';
import type { Reading } from '../parts/readings';
import type { Words } from '../words';
import { formatSpeedChange, formatWholePercent, formatFilmTime, chooseSharedUnit } from '../words/figures';
import { fillValue } from '../words/placeholders';
import { mapBoth, buildPairSide } from './pair';
import type { BeforeAndAfter } from './pair-wording';
import { buildRunStory, stripFileName } from './run';
import { buildSeriesCredits, type SeriesStoryBase } from './series';
import type { AuthorNames } from './story';

type Cases = Words['series']['curve'];

interface LabelledPoint extends Reading {
  point: Point;
  /** The size as the axis writes it. */
  tick: string;
  time: string;
}

/** The sizes of one sweep. */
export interface CurveStory extends SeriesStoryBase {
  kind: 'curve';
  curve: Curve;
  points: LabelledPoint[];
  /** "Batch" or "size". */
  sizeName: string;
  /** Keys in `words`, for the curve's shape and for what sets its pace. */
  shape: keyof Cases['shapes'];
  pace: keyof Cases['paces'];
  /** Writes a value of the curve. */
  show: (value: number) => string;
}

const SHAPES: Record<Curve['of'], Partial<Record<Curve['shape'], CurveStory['shape']>>> = {
  throughput: { grows: 'grows', flat: 'flat', levelsOff: 'levelsOff', falls: 'falls' },
  time: { grows: 'timeGrows', flat: 'timeFlat', holds: 'timeHolds' },
};
const ENDS = {
  slower: 'longer',
  faster: 'noLonger',
  'within-noise': 'noLonger',
  'noise-unknown': 'unclear',
} as const;
const COLORS = { cpu: 'cpu', gpu: 'gpu', unknown: 'accent' } as const;
/** From here on a number is written as "2.07M". */
const COMPACT = 100_000;

function numberOf(value: number, digits: number, { notation }: Words): string {
  return value < COMPACT
    ? formatLocaleNumber(value, notation.tag, { maximumSignificantDigits: digits, useGrouping: 'min2' })
    : formatLocaleNumber(value, notation.tag, { maximumSignificantDigits: 3, notation: 'compact' });
}

function paceOf({ members, takeover }: Curve): CurveStory['pace'] {
  const limits = new Set(members.map(({ limit }) => limit));
  return takeover ? 'takeover' : limits.size > 1 ? 'mixed' : (members[0]?.limit ?? 'unknown');
}

export function buildCurveStory(curve: Curve, names: AuthorNames, kit: LayoutKit): CurveStory {
  const { words } = kit;
  const { members, turn, takeover } = curve;
  const times = members.map(({ ms }) => ms);
  const unit = chooseSharedUnit(Math.min(...times), Math.max(...times));
  const isBatch = members.every(({ analysis, size }) => analysis.run.workload.items === size);
  const sizeName = words.labels[isBatch ? 'batch' : 'size'];

  const show = (value: number) =>
    curve.of === 'time'
      ? formatFilmTime(value, unit, words)
      : fillValue(words.labels.perSecond, numberOf(value, 3, words));
  function told(point: Point): LabelledPoint {
    const [tick, time] = [numberOf(point.size, 6, words), formatFilmTime(point.ms, unit, words)];
    const color = COLORS[point.limit ?? 'unknown'];
    return { point, tick, time, name: `${sizeName} ${tick}`, shown: show(point.value), color };
  }
  const points = members.map(told);
  const [first, last] = [told(members[0] ?? turn), told(members.at(-1) ?? turn)];
  const contrast: BeforeAndAfter<LabelledPoint> =
    curve.shape === 'falls'
      ? [told(turn), last]
      : curve.shape === 'holds'
        ? [first, told(turn)]
        : [first, last];

  // The axis shows the size, so a part such as "batch N" is dropped from the name.
  const steady = stripFileName(curve.name)
    .split(', ')
    .filter((part) => !/^(batch|батч|size|размер)?[ =]?N(×N)?$/i.test(part));
  const workload = names.workload || steady.join(', ');
  const calls = members.map(({ analysis }) => buildRunStory(analysis, names, kit, unit));
  const sides = mapBoth([first, last], ({ point: { analysis }, name, color }) =>
    buildPairSide(buildRunStory(analysis, names, kit, unit), analysis.run[curve.clock], [name], color, words),
  );

  const ratioOf = ([from, to]: BeforeAndAfter<LabelledPoint>, of: 'size' | 'value' | 'ms') =>
    formatSpeedChange(to.point[of] / from.point[of], words);
  const figures = {
    gpu: sides[0].figures.gpu,
    workload,
    size: sizeName,
    smallest: first.tick,
    largest: last.tick,
    turn: told(turn).tick,
    takeover: takeover && told(takeover).tick,
    share: formatWholePercent(Math.max(curve.rise, 0.01)),
    before: first.time,
    after: last.time,
  };
  const sayOf = (two: BeforeAndAfter<LabelledPoint>, of: 'value' | 'ms') =>
    kit.sayWith({ ...figures, change: ratioOf(two, of), growth: ratioOf(two, 'size') });
  const sayOfEnds = sayOf([first, last], 'ms');
  const ends = ENDS[curve.ends];
  return {
    kind: 'curve',
    curve,
    points,
    sizeName,
    shape: SHAPES[curve.of][curve.shape] ?? 'timeVaries',
    pace: paceOf(curve),
    show,
    say: sayOf(contrast, 'value'),
    ends: {
      sides,
      captions: {
        tone: 'info',
        title: sayOfEnds((it) => it.series.curve.ends.title),
        headline: sayOfEnds((it) => it.series.curve.ends[ends]),
        detail: sayOfEnds((it) => it.series.curve.ends.detail),
      },
    },
    credits: buildSeriesCredits(calls, calls, workload),
    analyses: points.map(({ name, point }) => [name, point.analysis]),
  };
}
