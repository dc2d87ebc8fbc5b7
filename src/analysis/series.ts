// Analyzes many runs together, for the report and the films alike: sizes make a curve, and variants a ranking.
import { greatest } from 'd3-array';
import { analyzeSweep, type Curve } from './curve';
import { type Ranking, rankRuns } from './ranking';
import type { Analysis } from './run-analysis';
import { areSizesOfOneWorkload, findSweeps } from './sweeps';

/** Whether a run has a time to set beside others: its clocks neither read zero nor contradict each other. */
export const hasTime = ({ throughput, run }: Analysis): boolean =>
  throughput !== undefined && Math.min(run.eventMs.median, run.wallMs.median) > 0;

/** One curve for each sweep among the runs. */
export function analyzeSweeps(analyses: Analysis[]): Curve[] {
  return findSweeps(analyses.filter(hasTime), ({ run }) => run).map(analyzeSweep);
}

/** A film shows one thing: the latest sweep if all the runs are sizes of one workload, and otherwise a ranking. */
export function analyzeSeries(analyses: Analysis[]): Ranking | Curve {
  const areSizes = areSizesOfOneWorkload(analyses.map(({ run }) => run));
  const sweeps = areSizes ? findSweeps(analyses, ({ run }) => run) : [];
  const latest = greatest(sweeps, (sweep) => sweep.measuredAtMs);
  return latest ? analyzeSweep(latest) : rankRuns(analyses);
}
