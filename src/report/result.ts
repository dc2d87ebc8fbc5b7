// A report is a list of results: one for each run or trace in the files, with its analysis and its name.
import type { Comparison } from '../analysis/comparison';
import type { Analysis } from '../analysis/run-analysis';
import type { TraceAnalysis } from '../analysis/trace-analysis';

interface Origin {
  file: string;
  /** The result's place in a file that holds several runs, counted from 1. */
  entry?: number;
  /** What tables and plots call the result. No other result of the report has this name. */
  name: string;
}

export interface RunResult extends Origin {
  kind: 'run';
  analysis: Analysis;
  /** Whether other runs are compared with this one. */
  isBaseline?: boolean;
  /** The run that this one is compared with. It is present exactly where `comparison` is. */
  baseline?: RunResult;
  comparison?: Comparison;
}

export interface TraceResult extends Origin {
  kind: 'trace';
  analysis: TraceAnalysis;
}

export type Result = RunResult | TraceResult;
