import { greatest, max } from 'd3-array';
import type { Analysis } from './analyze';
import { type Comparison, compare } from './comparison';
import type { ComparedClock } from './speedup';
import { areSizesOfOneWorkload, sweepsOf } from './sweeps';

/** Over a doubling of the size or more, a figure that moves by less than this factor has hardly moved. */
const HARDLY = 1.2;

export interface Ranked {
  analysis: Analysis;
  ms: number;
  /** It ties with the member above, and with all that tie with that one: the gaps are within noise. */
  isLevel: boolean;
  /** From this member to the fastest. */
  comparison: Comparison;
}

export interface Ranking {
  kind: 'ranking';
  clock: ComparedClock;
  /** The members are sizes of one workload, but no two are of one recording. */
  isOfSizes: boolean;
  /** The fastest first. */
  members: Ranked[];
}

export interface Point {
  analysis: Analysis;
  size: number;
  ms: number;
  /** What the curve shows: items a second, or else the time. */
  value: number;
  /** Which of the two sets the pace, where the file shows it. */
  limit?: 'cpu' | 'gpu';
}

export interface Curve {
  kind: 'curve';
  clock: ComparedClock;
  name: string;
  of: 'throughput' | 'time';
  /** In order of size. */
  members: Point[];
  /** Throughput can level off, or fall after a peak. Time can hold before it grows. */
  shape: 'grows' | 'flat' | 'levelsOff' | 'falls' | 'holds';
  /** Where it levels off, peaks or stops holding. Otherwise the last point. */
  turn: Point;
  /** By what share the curve still rises where it is called level. */
  rise: number;
  /** The size from which the GPU sets the pace, where the CPU does before it. */
  takeover?: Point;
  /** How the time of the largest size compares with that of the smallest. */
  ends: Comparison['verdict'];
}

/** A variant that several pairs were timed against takes one place. */
const isSamePartner = ({ run: a }: Analysis, { run: b }: Analysis) =>
  [a, b].every((it) => it.pair && it.output?.sha256 && it.workload.fingerprint) &&
  a.pair?.id !== b.pair?.id &&
  a.device.name === b.device.name &&
  a.workload.fingerprint === b.workload.fingerprint &&
  a.output?.sha256 === b.output?.sha256;

function rankingOf(analyses: Analysis[], clock: ComparedClock): Ranking {
  const once = analyses.filter((it, at) => !analyses.slice(0, at).some((other) => isSamePartner(it, other)));
  const sorted = (once.length > 2 ? once : analyses).toSorted(
    (a, b) => a.run[clock].median - b.run[clock].median,
  );
  const runs = analyses.map(({ run }) => run);
  let tied: Analysis[] = [];
  const members = sorted.map((analysis) => {
    const isParted = (other: Analysis) => compare(analysis, other).verdict === 'faster';
    const isLevel = tied.length > 0 && !tied.some(isParted);
    tied = isLevel ? [...tied, analysis] : [analysis];
    const comparison = compare(analysis, sorted[0] ?? analysis, runs);
    return { analysis, ms: analysis.run[clock].median, isLevel, comparison };
  });
  return { kind: 'ranking', clock, members, isOfSizes: areSizesOfOneWorkload(runs) };
}

function limitOf({ breakdown, findings }: Analysis): Point['limit'] {
  if (findings.some(({ code }) => code === 'too-short')) return 'cpu';
  return breakdown && (breakdown.starved ? 'cpu' : 'gpu');
}

function shapeOf(points: [Point, ...Point[]], of: Curve['of']): Pick<Curve, 'shape' | 'turn'> {
  const [first, last] = [points[0], points.at(-1) ?? points[0]];
  const best = greatest(points, (it) => it.value) ?? last;
  const spansDoubling = (from: Point, to: Point) => to.size >= 2 * from.size;
  if (points.every(({ value }) => value * HARDLY > best.value)) return { shape: 'flat', turn: last };
  if (last.value * HARDLY <= best.value) return { shape: 'falls', turn: best };
  if (of === 'time') {
    const held = points[points.findIndex(({ value }) => value >= first.value * HARDLY) - 1];
    return held && spansDoubling(first, held)
      ? { shape: 'holds', turn: held }
      : { shape: 'grows', turn: last };
  }
  const knee = points.find(({ value }) => value * HARDLY > best.value) ?? last;
  if (knee === first) return { shape: 'flat', turn: last };
  return spansDoubling(knee, last) ? { shape: 'levelsOff', turn: knee } : { shape: 'grows', turn: last };
}

const clockOf = (analyses: Analysis[]): ComparedClock =>
  analyses.some(({ lesson }) => lesson.kind === 'missed-work') ? 'wallMs' : 'eventMs';

/** The sizes of one workload as the curve of their latest sweep, which may leave some out. Others as a ranking. */
export function seriesOf(given: Analysis[]): Ranking | Curve {
  const sweeps = areSizesOfOneWorkload(given.map(({ run }) => run)) ? sweepsOf(given, ({ run }) => run) : [];
  const sweep = greatest(sweeps, (it) => it.measuredAtMs);
  if (!sweep) return rankingOf(given, clockOf(given));

  const analyses = sweep.members.map(({ item }) => item);
  const clock = clockOf(analyses);
  const of = analyses.every(({ run }) => run.workload.items) ? 'throughput' : 'time';
  const members = sweep.members.map(({ item: analysis, size }): Point => {
    const ms = analysis.run[clock].median;
    const value = of === 'time' ? ms : ((analysis.run.workload.items ?? 0) * 1000) / ms;
    return { analysis, size, ms, value, limit: limitOf(analysis) };
  }) as [Point, ...Point[]];
  const lastOfCpu = members.findLastIndex(({ limit }) => limit === 'cpu');
  const takeover = members[lastOfCpu + 1];
  const { shape, turn } = shapeOf(members, of);
  const level = members.filter(({ size }) => (shape === 'levelsOff' ? size >= turn.size : size <= turn.size));
  return {
    kind: 'curve',
    clock,
    name: sweep.name,
    of,
    members,
    shape,
    turn,
    rise: (max(level, (it) => it.value) ?? 0) / (level[0] ?? turn).value - 1,
    takeover: lastOfCpu >= 0 && takeover?.limit === 'gpu' ? takeover : undefined,
    ends: compare(members[0].analysis, (members.at(-1) ?? members[0]).analysis).verdict,
  };
}
