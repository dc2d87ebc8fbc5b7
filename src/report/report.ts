// Builds a report's results from the recordings of its files. terminal.ts, json.ts and html/page.ts write
// them out.
import { sort } from 'd3-array';
import { chooseBaseline, findCurvesOrRanking, hasSeveralSizes } from '../analysis/baselines';
import { compareRuns } from '../analysis/comparison';
import { analyzeRun } from '../analysis/run-analysis';
import type { Curve } from '../analysis/curve';
import type { Ranking } from '../analysis/ranking';
import { analyzeTrace } from '../analysis/trace-analysis';
import type { Recording } from '../recording/run';
import { chooseResultNames } from './names';
import type { Result, RunResult } from './result';

export interface InputFile {
  file: string;
  recordings: Recording[];
}

export function listRunResults(results: Result[]): RunResult[] {
  return results.filter((result) => result.kind === 'run');
}

export const listRunAnalyses = (results: Result[]) => listRunResults(results).map(({ analysis }) => analysis);

/** Analyses and names each recording, and compares none. */
export function analyzeFiles(files: InputFile[]): Result[] {
  const unnamed = files.flatMap(({ file, recordings }) =>
    recordings.map((recording, index): Result => {
      const origin = { file, entry: recordings.length > 1 ? index + 1 : undefined, name: '' };
      return recording.kind === 'run'
        ? { kind: 'run', ...origin, analysis: analyzeRun(recording) }
        : { kind: 'trace', ...origin, analysis: analyzeTrace(recording) };
    }),
  );
  const names = chooseResultNames(unnamed);
  return unnamed.map((result, index) => ({ ...result, name: names[index] ?? '' }));
}

/** Marks each run as a baseline, or adds its comparison with its baseline. */
export function compareWithBaselines(results: Result[]): Result[] {
  const analyses = listRunAnalyses(results);
  const runs = analyses.map(({ run }) => run);
  return results.map((result) => {
    if (result.kind === 'trace') return result;
    const baselineAnalysis = chooseBaseline(result.analysis, analyses);
    if (baselineAnalysis === result.analysis) return { ...result, isBaseline: true };
    const baseline = listRunResults(results).find(({ analysis }) => analysis === baselineAnalysis);
    return { ...result, baseline, comparison: compareRuns(baselineAnalysis, result.analysis, runs) };
  });
}

/** Runs are compared only if they come from several files. The entries of a single file are just listed. */
export function buildReport(files: InputFile[]): Result[] {
  const results = analyzeFiles(files);
  const filesWithRuns = files.filter(({ recordings }) => recordings[0]?.kind === 'run');
  return filesWithRuns.length > 1 ? compareWithBaselines(results) : results;
}

/**
 * Puts a sweep in order, since a shell lists its files as 1, 128, 8. Results of one size keep their order.
 */
export function sortResultsBySize(results: Result[]): Result[] {
  if (!hasSeveralSizes(listRunAnalyses(results))) return results;
  return sort(results, (result) => (result.kind === 'run' ? (result.analysis.run.workload.size ?? 0) : 0));
}

export function findReportSeries(runs: RunResult[]): (Curve | Ranking)[] {
  const isEachInOwnFile = runs.every(({ entry }) => entry === undefined);
  return findCurvesOrRanking(listRunAnalyses(runs), isEachInOwnFile);
}

/** Lists the runs whose comparison the report tells. The sizes of one sweep are told as a curve instead. */
export function listComparedRuns(results: Result[]): RunResult[] {
  return listRunResults(results).filter(({ comparison }) => comparison && !comparison.isOfOneSweep);
}
