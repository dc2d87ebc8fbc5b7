import { group } from 'd3-array';
import { type Analysis, analyze } from '../measurement/analysis/analyze';
import { compare, type Comparison } from '../measurement/analysis/comparison';
import { analyzeTrace, type TraceAnalysis } from '../measurement/analysis/trace-analysis';
import type { Run } from '../measurement/run';
import type { Trace } from '../measurement/timeline';

interface Origin {
  file: string;
  /** Counted from 1, where the file holds several runs. */
  entry?: number;
  /** Its place in the report, counted from 1. Tables and plots call it by this. */
  number: number;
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

export function runsOf(results: Result[]): RunResult[] {
  return results.filter((result) => result.kind === 'run');
}

export function originOf({ file, entry }: Result): string {
  return entry === undefined ? file : `${file}, entry ${entry}`;
}

export function tagOf({ number }: Result): string {
  return `[${number}]`;
}

export function resultsOf(files: InputFile[]): Result[] {
  let number = 0;
  return files.flatMap(({ file, recordings }) =>
    recordings.map((recording, index): Result => {
      const origin = { file, entry: recordings.length > 1 ? index + 1 : undefined, number: ++number };
      return recording.kind === 'run'
        ? { kind: 'run', ...origin, analysis: analyze(recording) }
        : { kind: 'trace', ...origin, analysis: analyzeTrace(recording) };
    }),
  );
}

/** Each run is held against the first run of its own size or, if it is the only one, against the very first. */
export function comparedWithFirst(results: Result[]): Result[] {
  const runs = runsOf(results);
  const all = runs.map(({ analysis }) => analysis.run);
  const bySize = group(runs, ({ analysis }) => analysis.run.workload.size);
  return results.map((result) => {
    if (result.kind === 'trace') return result;
    const { size } = result.analysis.run.workload;
    const alike = (size !== undefined && bySize.get(size)) || [];
    const [baseline = result] = alike.length > 1 ? alike : runs;
    if (result === baseline) return { ...result, isBaseline: true };
    return { ...result, baseline, comparison: compare(baseline.analysis, result.analysis, all) };
  });
}

/** The configurations of one file are listed. Runs from several files are compared with the first run. */
export function buildReport(files: InputFile[]): Result[] {
  const results = resultsOf(files);
  return files.filter((it) => it.recordings[0]?.kind === 'run').length < 2
    ? results
    : comparedWithFirst(results);
}
