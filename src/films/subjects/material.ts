import { analyze } from '../../measurement/analysis/analyze';
import { chooseRun } from '../../measurement/formats/read';
import type { Kit } from '../../storyboard/kit';
import type { Props } from '../../storyboard/props';
import type { FileNames } from '../inline-files';
import { type ChangeSubject, changeSubjectOf } from './change';
import { type PairSubject, pairSubjectOf } from './pair';
import { type RunSubject, runSubjectOf } from './run';
import { type TrialsSubject, trialsSubjectOf } from './trials';

/** All that the input gives films and acts to tell of. Each takes the subject that it needs. */
export interface Material {
  /** The only measurement, or the first of several. */
  run?: RunSubject;
  pair?: PairSubject;
  trials?: TrialsSubject;
  change?: ChangeSubject;
}

export function materialOf(props: Props, names: FileNames, kit: Kit): Material {
  function analysisOf(document: unknown, name: string) {
    const run = chooseRun(document, name, props);
    if (!run.device.name)
      kit.warnings.add(`${name} names no GPU. Give one with --gpu-name, or the gpuName prop.`);
    return analyze(run);
  }
  const first = analysisOf(props.timings, names.timings ?? 'The "timings" prop');
  const second = props.versus ? analysisOf(props.versus, names.versus ?? 'The "versus" prop') : undefined;
  const run = runSubjectOf(first, props, kit);
  const pair = second && pairSubjectOf([first, second], props, kit);
  return {
    run,
    pair,
    trials: trialsSubjectOf(pair?.sides[0] ?? run, kit),
    change: pair && changeSubjectOf(pair, props, kit),
  };
}
