// Reads the measurements that the props hold, and analyses each of them once.
import { type Analysis, analyzeRun } from '../analysis/run-analysis';
import type { FileNames } from '../props/inline-files';
import type { Props } from '../props/props';
import { chooseRun, readRecordings } from '../recording/read';
import type { Run } from '../recording/run';
import { isTrace } from '../recording/trace/read-trace';

/** An analysis, with the name that messages use for its file. */
export interface NamedAnalysis {
  analysis: Analysis;
  fileName: string;
}

function analyzeAndCheckGpuName(run: Run, fileName: string, warnings: Set<string>): Analysis {
  if (!run.device.name)
    warnings.add(`${fileName} names no GPU. Give one with --gpu-name or the "gpuName" prop.`);
  return analyzeRun(run);
}

/** Analyses one run of a file. If the file holds several, the `entry` prop chooses among them. */
export function analyzeChosenRun(
  document: unknown,
  fileName: string,
  props: Props,
  warnings: Set<string>,
): Analysis {
  return analyzeAndCheckGpuName(chooseRun(document, fileName, props), fileName, warnings);
}

/** Analyses the files of the `series` prop. A file gives all of its runs, unless the `entry` prop chooses one. */
export function analyzeSeriesFiles(props: Props, files: FileNames, warnings: Set<string>): NamedAnalysis[] {
  return (props.series ?? []).flatMap((document, index) => {
    const fileName = files.series?.[index] ?? `Item ${index + 1} of the "series" prop`;
    // A trace cannot be part of a series, and `chooseRun` explains that to the user.
    const runs =
      props.entry || isTrace(document)
        ? [chooseRun(document, fileName, props)]
        : (readRecordings(document, fileName, props.gpuName) as Run[]);
    return runs.map((run) => ({ analysis: analyzeAndCheckGpuName(run, fileName, warnings), fileName }));
  });
}
