// The story of a sweep: how the time or the throughput of one workload changes with its size.
import { readClock } from '../analysis/speedup';
import type { Curve, Point } from '../analysis/curve';
import { formatLocaleNumber } from '../common/locale-number';
import type { LayoutKit } from '../parts/layout-kit';
import type { Reading } from '../parts/readings';
import type { Words } from '../words';
import { chooseSharedUnit, formatFilmTime, formatSpeedChange, formatWholePercent } from '../words/figures';
import { fillValue } from '../words/placeholders';
import { type AuthorNames, stripFileName } from './names';
import { buildPairSide, mapBoth } from './pair';
import type { BeforeAndAfter } from './pair-wording';
import { buildRunStory } from './run';
import { buildSeriesCredits, type SeriesStoryBase } from './series';

type CurveTexts = Words['series']['curve'];

interface LabelledPoint extends Reading {
  point: Point;
  /** The size as the axis writes it. */
  tick: string;
  time: string;
}

export interface CurveStory extends SeriesStoryBase {
  kind: 'curve';
  curve: Curve;
  points: LabelledPoint[];
  /** The word "batch" or "size". */
  sizeName: string;
  /** The key of the texts about the curve's shape. */
  shape: keyof CurveTexts['shapes'];
  /** The key of the texts that say whether the CPU or the GPU is the bottleneck. */
  pace: keyof CurveTexts['paces'];
  /** Formats a value of the curve, which is a time or a throughput. */
  formatValue: (value: number) => string;
}

const SHAPE_KEYS: Record<Curve['of'], Partial<Record<Curve['shape'], CurveStory['shape']>>> = {
  throughput: { grows: 'grows', flat: 'flat', levelsOff: 'levelsOff', falls: 'falls' },
  time: { grows: 'timeGrows', flat: 'timeFlat', holds: 'timeHolds' },
};

/** The headline for each verdict on the largest size's time against the smallest's. */
const ENDS_KEYS = {
  slower: 'longer',
  faster: 'noLonger',
  'within-noise': 'noLonger',
  'noise-unknown': 'unclear',
} as const;

const BOTTLENECK_COLORS = { cpu: 'cpu', gpu: 'gpu', unknown: 'accent' } as const;

/** From this value on, a number is written in the compact form, such as "2.07M". */
const MIN_COMPACT_VALUE = 100_000;

function formatAxisNumber(value: number, digits: number, { notation }: Words): string {
  return value < MIN_COMPACT_VALUE
    ? formatLocaleNumber(value, notation.tag, { maximumSignificantDigits: digits, useGrouping: 'min2' })
    : formatLocaleNumber(value, notation.tag, { maximumSignificantDigits: 3, notation: 'compact' });
}

function choosePaceKey({ members, takeover }: Curve): CurveStory['pace'] {
  if (takeover) return 'takeover';
  const bottlenecks = new Set(members.map(({ limit }) => limit));
  return bottlenecks.size > 1 ? 'mixed' : (members[0]?.limit ?? 'unknown');
}

/** The axis shows the size, so a part of the workload's name such as "batch N" is dropped. */
function nameSweep(curve: Curve): string {
  return stripFileName(curve.name)
    .split(', ')
    .filter((part) => !/^(batch|батч|size|размер)?[ =]?N(×N)?$/i.test(part))
    .join(', ');
}

/** Chooses the two points that the headline compares. For some shapes, one of them is where the curve turns. */
function chooseComparedPoints(
  { shape, turn }: Curve,
  [first, last]: BeforeAndAfter<Point>,
): BeforeAndAfter<Point> {
  if (shape === 'falls') return [turn, last];
  return shape === 'holds' ? [first, turn] : [first, last];
}

export function buildCurveStory(curve: Curve, names: AuthorNames, kit: LayoutKit): CurveStory {
  const { words } = kit;
  const { members, turn, takeover } = curve;
  const times = members.map(({ ms }) => ms);
  const unit = chooseSharedUnit(Math.min(...times), Math.max(...times));
  const isBatch = members.every(({ analysis, size }) => analysis.run.workload.items === size);
  const sizeName = words.labels[isBatch ? 'batch' : 'size'];

  function formatValue(value: number): string {
    if (curve.of === 'time') return formatFilmTime(value, unit, words);
    return fillValue(words.labels.perSecond, formatAxisNumber(value, 3, words));
  }
  function labelPoint(point: Point): LabelledPoint {
    const tick = formatAxisNumber(point.size, 6, words);
    return {
      point,
      tick,
      time: formatFilmTime(point.ms, unit, words),
      name: `${sizeName} ${tick}`,
      shown: formatValue(point.value),
      color: BOTTLENECK_COLORS[point.limit ?? 'unknown'],
    };
  }
  const points = members.map(labelPoint);
  const ends: BeforeAndAfter<Point> = [members[0] ?? turn, members.at(-1) ?? turn];
  const [first, last] = mapBoth(ends, labelPoint);

  const workload = names.workload || nameSweep(curve);
  const runs = members.map(({ analysis }) => buildRunStory(analysis, names, kit, unit));
  const sides = mapBoth([first, last], ({ point: { analysis }, name, color }) =>
    buildPairSide(
      buildRunStory(analysis, names, kit, unit),
      readClock(analysis.run, curve.clock),
      [name],
      color,
      words,
    ),
  );
  const figures = {
    gpu: sides[0].figures.gpu,
    workload,
    size: sizeName,
    smallest: first.tick,
    largest: last.tick,
    turn: labelPoint(turn).tick,
    takeover: takeover && labelPoint(takeover).tick,
    share: formatWholePercent(Math.max(curve.rise, 0.01)),
    before: first.time,
    after: last.time,
  };
  /** Returns a formatter whose {change} and {growth} compare two points. */
  function sayComparing([from, to]: BeforeAndAfter<Point>, quantity: 'value' | 'ms') {
    const change = formatSpeedChange(to[quantity] / from[quantity], words);
    return kit.sayWith({ ...figures, change, growth: formatSpeedChange(to.size / from.size, words) });
  }
  const sayAboutEnds = sayComparing(ends, 'ms');
  return {
    kind: 'curve',
    curve,
    points,
    sizeName,
    shape: SHAPE_KEYS[curve.of][curve.shape] ?? 'timeVaries',
    pace: choosePaceKey(curve),
    formatValue,
    say: sayComparing(chooseComparedPoints(curve, ends), 'value'),
    ends: {
      sides,
      captions: {
        tone: 'info',
        title: sayAboutEnds((it) => it.series.curve.ends.title),
        headline: sayAboutEnds((it) => it.series.curve.ends[ENDS_KEYS[curve.ends]]),
        detail: sayAboutEnds((it) => it.series.curve.ends.detail),
      },
    },
    credits: buildSeriesCredits(runs, runs, workload),
    analyses: points.map(({ name, point }) => [name, point.analysis]),
  };
}
