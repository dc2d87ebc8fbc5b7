import { group, sort } from 'd3-array';
import { type Analysis, analyzeRun } from '../analysis/run-analysis';
import { compareRuns, type Comparison } from '../analysis/comparison';
import { type Curve, analyzeSweeps, hasTime, type Ranking, rankRuns } from '../analysis/series';
import { analyzeTrace, type TraceAnalysis } from '../analysis/trace-analysis';
import type { Run } from '../recording/run';
import type { Trace } from '../recording/timeline';
import { chooseResultNames } from './names';

interface Origin {
  file: string;
  /** Counted from 1, where the file holds several runs. */
  entry?: number;
  /** What tables and plots call it. No other result of the report has this name. */
  name: string;
}

export interface RunResult extends Origin {
  kind: 'run';
  analysis: Analysis;
  isBaseline?: boolean;
  /** What `comparison` holds this run against. */
  baseline?: RunResult;
  comparison?: Comparison;
}

export interface TraceResult extends Origin {
  kind: 'trace';
  analysis: TraceAnalysis;
}

export type Result = RunResult | TraceResult;

export interface InputFile {
  file: string;
  recordings: (Run | Trace)[];
}

export function listRunResults(results: Result[]): RunResult[] {
  return results.filter((result) => result.kind === 'run');
}

export const hasManySizes = (runs: RunResult[]) =>
  new Set(runs.flatMap(({ analysis }) => analysis.run.workload.size ?? [])).size > 1;

/** A shell lists sizes as 1, 128, 8. Results of one size stay in the order given. */
export const sortResultsBySize = (results: Result[]) =>
  hasManySizes(listRunResults(results))
    ? sort(results, (it) => (it.kind === 'run' && it.analysis.run.workload.size) || 0)
    : results;

export function analyzeFiles(files: InputFile[]): Result[] {
  const results = files.flatMap(({ file, recordings }) =>
    recordings.map((recording, index): Result => {
      const origin = { file, entry: recordings.length > 1 ? index + 1 : undefined, name: '' };
      return recording.kind === 'run'
        ? { kind: 'run', ...origin, analysis: analyzeRun(recording) }
        : { kind: 'trace', ...origin, analysis: analyzeTrace(recording) };
    }),
  );
  const names = chooseResultNames(results);
  return results.map((result, at) => ({ ...result, name: names[at] ?? '' }));
}

/** A curve for each sweep among the runs. Three or more files of one size make a ranking. */
export function findReportSeries(runs: RunResult[]): (Curve | Ranking)[] {
  const analyses = runs.map((it) => it.analysis);
  if (hasManySizes(runs)) return analyzeSweeps(analyses);
  return runs.length > 2 && runs.every((it) => !it.entry && hasTime(it.analysis)) ? [rankRuns(analyses)] : [];
}

/** The results whose comparison is worth telling. The sizes of one sweep are told as a curve instead. */
export const listComparedRuns = (results: Result[]) =>
  listRunResults(results).filter((it) => it.comparison && !it.comparison.isOfOneSweep);

/** A run's baseline is the first run of its size or, if no other has that size, the first run of all. */
export function compareWithBaselines(results: Result[]): Result[] {
  const runs = listRunResults(results);
  const all = runs.map(({ analysis }) => analysis.run);
  const bySize = group(runs, ({ analysis }) => analysis.run.workload.size);
  return results.map((result) => {
    if (result.kind === 'trace') return result;
    const { size } = result.analysis.run.workload;
    const alike = (size !== undefined && bySize.get(size)) || [];
    const [baseline = result] = alike.length > 1 ? alike : runs;
    if (result === baseline) return { ...result, isBaseline: true };
    return { ...result, baseline, comparison: compareRuns(baseline.analysis, result.analysis, all) };
  });
}

/** Runs are compared only if they come from several files: the entries of one file are just listed. */
export function buildReport(files: InputFile[]): Result[] {
  const results = analyzeFiles(files);
  return files.filter((it) => it.recordings[0]?.kind === 'run').length < 2
    ? results
    : compareWithBaselines(results);
}
