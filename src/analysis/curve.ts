// Describes how the time or the throughput of a sweep changes with the size, and which size to use.
import { greatest, max } from 'd3-array';
import { chooseCommonClock, compareRuns, type Comparison } from './comparison';
import { hasFinding } from './findings';
import type { Analysis } from './run-analysis';
import { type ComparedClock, readClock } from './speedup';
import type { Sweep } from './sweeps';

/** A curve counts as level while its values stay within this factor of each other. */
const LEVEL_FACTOR = 1.2;

export interface Point {
  analysis: Analysis;
  size: number;
  ms: number;
  /** What the curve shows: items a second, or else the time. */
  value: number;
  /** Which side is the bottleneck, where the file shows it. */
  limit?: 'cpu' | 'gpu';
}

export interface Curve {
  kind: 'curve';
  clock: ComparedClock;
  name: string;
  /** It is of throughput where every run says how many items it handles. */
  of: 'throughput' | 'time';
  /** The smallest size comes first. */
  members: Point[];
  /** Throughput can level off, or fall after a peak. Time can hold before it grows. */
  shape: 'grows' | 'flat' | 'levelsOff' | 'falls' | 'holds';
  /** The point at which it levels off, peaks or stops holding. Otherwise the last point. */
  turn: Point;
  /** For throughput, the size to use: the smallest that is level with the best, or the peak. */
  choice?: Point;
  /** By what share the curve still rises where it is called level. */
  rise: number;
  /** The point from which the GPU is the bottleneck, where the CPU is before it. */
  takeover?: Point;
  /** How the time of the largest size compares with that of the smallest. */
  ends: Comparison['verdict'];
}

type Points = [Point, ...Point[]];

function findLimitingSide(analysis: Analysis): Point['limit'] {
  if (hasFinding(analysis, 'too-short')) return 'cpu';
  return analysis.breakdown && (analysis.breakdown.starved ? 'cpu' : 'gpu');
}

/** A stretch of a curve is called level only if the size at least doubles along it. */
const isLongStretch = (from: Point, to: Point) => to.size >= 2 * from.size;

function findCurveShape(points: Points, quantity: Curve['of']): Pick<Curve, 'shape' | 'turn'> {
  const [first] = points;
  const last = points.at(-1) ?? first;
  const highest = greatest(points, (point) => point.value) ?? last;
  const isNearHighest = (point: Point) => point.value * LEVEL_FACTOR > highest.value;
  if (points.every(isNearHighest)) return { shape: 'flat', turn: last };
  if (!isNearHighest(last)) return { shape: 'falls', turn: highest };
  if (quantity === 'time') {
    const firstRisen = points.findIndex((point) => point.value >= first.value * LEVEL_FACTOR);
    const lastLevel = points[firstRisen - 1];
    if (lastLevel && isLongStretch(first, lastLevel)) return { shape: 'holds', turn: lastLevel };
    return { shape: 'grows', turn: last };
  }
  const knee = points.find(isNearHighest) ?? last;
  if (knee === first) return { shape: 'flat', turn: last };
  return isLongStretch(knee, last) ? { shape: 'levelsOff', turn: knee } : { shape: 'grows', turn: last };
}

function findGpuTakeover(points: Points): Point | undefined {
  const lastCpuBound = points.findLastIndex(({ limit }) => limit === 'cpu');
  const next = points[lastCpuBound + 1];
  return lastCpuBound >= 0 && next?.limit === 'gpu' ? next : undefined;
}

export function analyzeSweep(sweep: Sweep<Analysis>): Curve {
  const analyses = sweep.members.map(({ item }) => item);
  const clock = chooseCommonClock(analyses);
  const quantity = analyses.every(({ run }) => run.workload.items) ? 'throughput' : 'time';
  const points = sweep.members.map(({ item: analysis, size }): Point => {
    const ms = readClock(analysis.run, clock).median;
    const value = quantity === 'time' ? ms : ((analysis.run.workload.items ?? 0) * 1000) / ms;
    return { analysis, size, ms, value, limit: findLimitingSide(analysis) };
  }) as Points;

  const [first] = points;
  const { shape, turn } = findCurveShape(points, quantity);
  const levelPoints = points.filter(({ size }) =>
    shape === 'levelsOff' ? size >= turn.size : size <= turn.size,
  );
  const bestSize = shape === 'flat' ? first : turn;
  return {
    kind: 'curve',
    clock,
    name: sweep.name,
    of: quantity,
    members: points,
    shape,
    turn,
    choice: quantity === 'throughput' ? bestSize : undefined,
    rise: (max(levelPoints, (point) => point.value) ?? 0) / (levelPoints[0] ?? turn).value - 1,
    takeover: findGpuTakeover(points),
    ends: compareRuns(first.analysis, (points.at(-1) ?? first).analysis).verdict,
  };
}
