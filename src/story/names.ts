// The names that a film shows: those that the author gave, and those of workloads and functions in a recording.
import { toScreenText } from '../common/screen-text';
import type { Props } from '../props/props';
import type { Run } from '../recording/run';

/** The names from the props, safe to draw. A name that the author did not give is empty. */
export interface AuthorNames {
  workload: string;
  /** The name of the second measurement of a pair. */
  versus: string;
  /** The timed line, such as "model(x)". */
  code: string;
  channel: string;
}

export function readAuthorNames(props: Props): AuthorNames {
  return {
    workload: toScreenText(props.workloadName),
    versus: toScreenText(props.versusName),
    code: toScreenText(props.code),
    channel: toScreenText(props.channel),
  };
}

/** The probe calls an unnamed workload "model.py:make". Only "make" means anything to a viewer. */
export function stripFileName(workloadName: string): string {
  return toScreenText(workloadName).replace(/^\S+\.py:(?=\S)/, '');
}

/** Names the workloads of several runs. The file names stay only if nothing else tells the workloads apart. */
export function listDistinctNames(runs: Run[]): string[] {
  const fullNames = runs.map((run) => toScreenText(run.workload.name));
  const shortNames = fullNames.map(stripFileName);
  return new Set(shortNames).size < new Set(fullNames).size ? fullNames : shortNames;
}

const TENSOR_METHODS = ['item', 'cpu', 'cuda', 'to', 'tolist', 'numpy', 'copy_', 'nonzero'];

/** Writes a function's name as a call, such as ".item()" or "GradScaler.step()". */
export function formatCalledName(name: string): string {
  return toScreenText(TENSOR_METHODS.includes(name) ? `.${name}()` : `${name}()`);
}
