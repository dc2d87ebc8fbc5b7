// Decides how the runs of one report relate: which is whose baseline, and whether they make curves or a
// ranking.
import type { Analysis } from './run-analysis';
import type { Curve } from './curve';
import { type Ranking, rankRuns } from './ranking';
import { analyzeSweeps, hasTime } from './series';

/** Two variants are told as a comparison, so a ranking starts at three. */
const FEWEST_RANKED = 3;

export function hasSeveralSizes(analyses: Analysis[]): boolean {
  const sizes = analyses.flatMap(({ run }) => run.workload.size ?? []);
  return new Set(sizes).size > 1;
}

/**
 * A run's baseline is the first run of its size. If no other run has that size, it is the first run of all.
 */
export function chooseBaseline(analysis: Analysis, all: Analysis[]): Analysis {
  const { size } = analysis.run.workload;
  const ofSameSize = size === undefined ? [] : all.filter(({ run }) => run.workload.size === size);
  const candidates = ofSameSize.length > 1 ? ofSameSize : all;
  return candidates[0] ?? analysis;
}

/**
 * Runs of several sizes make a curve for each sweep, and runs of one size make a ranking. The entries of one
 * file are not ranked, since they need not be variants of one task.
 */
export function findCurvesOrRanking(analyses: Analysis[], isEachInOwnFile: boolean): (Curve | Ranking)[] {
  if (hasSeveralSizes(analyses)) return analyzeSweeps(analyses);
  const canRank = analyses.length >= FEWEST_RANKED && isEachInOwnFile && analyses.every(hasTime);
  return canRank ? [rankRuns(analyses)] : [];
}
