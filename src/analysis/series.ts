// Judges many runs together, for the report and the films alike: sizes make a curve, and variants a ranking.
import { greatest, max } from 'd3-array';
import type { Analysis } from './run-analysis';
import { type Comparison, compareRuns, isAfterWithoutBefore } from './comparison';
import type { ComparedClock } from './speedup';
import { areSizesOfOneWorkload, type Sweep, findSweeps } from './sweeps';

/** A curve counts as level while its values stay within this factor of each other. */
const HARDLY = 1.2;

export interface RankedRun {
  analysis: Analysis;
  ms: number;
  /** Noise could explain its gap to the member above, and to all that are level with that one. */
  isLevel: boolean;
  /** From this member to the fastest. */
  comparison: Comparison;
  /** Its ratio to the fastest is a speed-up: neither unlike work, nor another size, nor half of another pair. */
  isComparable: boolean;
  /** Nothing shows that it gives the output of the fastest. */
  isUnverified: boolean;
}

export interface Ranking {
  kind: 'ranking';
  clock: ComparedClock;
  /** The members are sizes of one workload, but no two are of one recording. */
  isOfSizes: boolean;
  /** The fastest first. */
  members: RankedRun[];
  /** How many members tie for the first place. */
  leaders: number;
  /** `unpaired`: the fastest is the second half of a pair, given without the first. `unlike`: the jobs differ. */
  outcome: 'won' | 'shared' | 'tie' | 'unlike' | 'unpaired';
  /** Whether a doubt or an unverified output qualifies a gap between the members. */
  isInDoubt: boolean;
}

export interface Point {
  analysis: Analysis;
  size: number;
  ms: number;
  /** What the curve shows: items a second, or else the time. */
  value: number;
  /** What sets the pace, where the file shows it. */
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
  /** The size to use: the smallest whose throughput is level with the best, or the peak. Only of throughput. */
  choice?: Point;
  /** By what share the curve still rises where it is called level. */
  rise: number;
  /** The size from which the GPU sets the pace, where the CPU does before it. */
  takeover?: Point;
  /** How the time of the largest size compares with that of the smallest. */
  ends: Comparison['verdict'];
}

/** Two recordings of the one variant that several pairs were timed against. It takes one place in a ranking. */
const isSamePartner = ({ run: a }: Analysis, { run: b }: Analysis) =>
  [a, b].every((it) => it.pair && it.output?.sha256 && it.workload.fingerprint) &&
  a.pair?.id !== b.pair?.id &&
  a.device.name === b.device.name &&
  a.workload.fingerprint === b.workload.fingerprint &&
  a.output?.sha256 === b.output?.sha256;

/** Runs that stand together share one clock: the wall clock, if the events of any of them missed work. */
export const chooseCommonClock = (analyses: Analysis[]): ComparedClock =>
  analyses.some(({ lesson }) => lesson.kind === 'missed-work') ? 'wallMs' : 'eventMs';

/** Whether a run has a time to set beside others: its clocks neither read zero nor contradict each other. */
export const hasTime = ({ throughput, run }: Analysis) =>
  throughput !== undefined && Math.min(run.eventMs.median, run.wallMs.median) > 0;

const isUnlike = ({ outcome, isOfTwoSizes }: Comparison) =>
  outcome === 'unlike' || outcome === 'output-differs' || isOfTwoSizes;

/** Runs recorded apart hold only hashes of their outputs, and rounding alone makes hashes differ. */
export const isOutputUnverified = ({ work, likeness }: Comparison) =>
  work === 'unverified' && likeness.workload !== 'same' && likeness.output !== 'same';

export function rankRuns(analyses: Analysis[]): Ranking {
  const clock = chooseCommonClock(analyses);
  const once = analyses.filter((it, at) => !analyses.slice(0, at).some((other) => isSamePartner(it, other)));
  const sorted = (once.length > 2 ? once : analyses).toSorted(
    (a, b) => a.run[clock].median - b.run[clock].median,
  );
  const runs = analyses.map(({ run }) => run);
  let tied: Analysis[] = [];
  const members = sorted.map((analysis, place): RankedRun => {
    const isParted = (other: Analysis) => compareRuns(analysis, other).verdict === 'faster';
    const isLevel = tied.length > 0 && !tied.some(isParted);
    tied = isLevel ? [...tied, analysis] : [analysis];
    const comparison = compareRuns(analysis, sorted[0] ?? analysis, runs);
    const isComparable = place === 0 || !(isUnlike(comparison) || comparison.outcome === 'unpaired');
    const isUnverified = place > 0 && isComparable && isOutputUnverified(comparison);
    return { analysis, ms: analysis.run[clock].median, isLevel, comparison, isComparable, isUnverified };
  });
  const gaps = members.slice(1).map((it) => it.comparison);
  const leaders = 1 + [...members.slice(1), { isLevel: false }].findIndex(({ isLevel }) => !isLevel);
  const hasUnpaired = gaps.some(({ outcome }) => outcome === 'unpaired');
  function outcomeOf(): Ranking['outcome'] {
    if (hasUnpaired && sorted[0] && isAfterWithoutBefore(sorted[0].run, runs)) return 'unpaired';
    if (gaps.some(isUnlike)) return 'unlike';
    return leaders === members.length ? 'tie' : leaders > 1 ? 'shared' : 'won';
  }
  return {
    kind: 'ranking',
    clock,
    isOfSizes: areSizesOfOneWorkload(runs),
    members,
    leaders,
    outcome: outcomeOf(),
    isInDoubt: hasUnpaired || gaps.some((it) => it.isInDoubt && ['faster', 'slower'].includes(it.outcome)),
  };
}

function findLimitingSide({ breakdown, findings }: Analysis): Point['limit'] {
  if (findings.some(({ code }) => code === 'too-short')) return 'cpu';
  return breakdown && (breakdown.starved ? 'cpu' : 'gpu');
}

function findCurveShape(points: [Point, ...Point[]], of: Curve['of']): Pick<Curve, 'shape' | 'turn'> {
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

function analyzeSweep(sweep: Sweep<Analysis>): Curve {
  const analyses = sweep.members.map(({ item }) => item);
  const clock = chooseCommonClock(analyses);
  const of = analyses.every(({ run }) => run.workload.items) ? 'throughput' : 'time';
  const members = sweep.members.map(({ item: analysis, size }): Point => {
    const ms = analysis.run[clock].median;
    const value = of === 'time' ? ms : ((analysis.run.workload.items ?? 0) * 1000) / ms;
    return { analysis, size, ms, value, limit: findLimitingSide(analysis) };
  }) as [Point, ...Point[]];
  const lastOfCpu = members.findLastIndex(({ limit }) => limit === 'cpu');
  const takeover = members[lastOfCpu + 1];
  const { shape, turn } = findCurveShape(members, of);
  const level = members.filter(({ size }) => (shape === 'levelsOff' ? size >= turn.size : size <= turn.size));
  return {
    kind: 'curve',
    clock,
    name: sweep.name,
    of,
    members,
    shape,
    turn,
    choice: of === 'time' ? undefined : shape === 'flat' ? members[0] : turn,
    rise: (max(level, (it) => it.value) ?? 0) / (level[0] ?? turn).value - 1,
    takeover: lastOfCpu >= 0 && takeover?.limit === 'gpu' ? takeover : undefined,
    ends: compareRuns(members[0].analysis, (members.at(-1) ?? members[0]).analysis).verdict,
  };
}

/** One curve for each sweep among the runs. */
export const analyzeSweeps = (given: Analysis[]) =>
  findSweeps(given.filter(hasTime), ({ run }) => run).map(analyzeSweep);

/** For a film: the curve of the latest sweep where all runs are sizes of one workload, and else a ranking. */
export function analyzeSeries(given: Analysis[]): Ranking | Curve {
  const sweeps = areSizesOfOneWorkload(given.map(({ run }) => run))
    ? findSweeps(given, ({ run }) => run)
    : [];
  const latest = greatest(sweeps, (it) => it.measuredAtMs);
  return latest ? analyzeSweep(latest) : rankRuns(given);
}
