import { analyze } from '../../measurement/analysis/analyze';
import { chooseRun, readRecordings } from '../../measurement/formats/read';
import { stepIn } from '../../measurement/formats/saved-step';
import type { Kit } from '../../parts/kit';
import type { FilmName, Props } from '../props';
import { type FileNames, TIMINGS_PROP } from '../inline-files';
import { type ChangeSubject, changeSubjectOf } from './change';
import { type PairSubject, pairSubjectOf } from './pair';
import { profileOfRun, profileOfStep, type ProfileSubject } from './profile';
import { type RunSubject, runSubjectOf } from './run';
import { type SeriesSubject, seriesSubjectOf } from './series';
import { type TrialsSubject, trialsSubjectOf } from './trials';

/** Every subject that can be made from the input. A film or an act takes the one that it needs. */
export interface Material {
  /** The film that was asked for, or else the one that suits the input. */
  film: FilmName;
  /** The only measurement, or the first of several. */
  run?: RunSubject;
  profile?: ProfileSubject;
  pair?: PairSubject;
  trials?: TrialsSubject;
  change?: ChangeSubject;
  series?: SeriesSubject;
}

export function materialOf(props: Props, names: FileNames, kit: Kit): Material {
  function analysisOf(document: unknown, name: string, entry = props.entry) {
    const run = chooseRun(document, name, { ...props, entry });
    if (!run.device.name)
      kit.warnings.add(`${name} names no GPU. Give one with --gpu-name, or the gpuName prop.`);
    return analyze(run);
  }
  if (props.series?.length) {
    const members = props.series.flatMap((document, at) => {
      const name = names.series?.[at] ?? `Item ${at + 1} of the "series" prop`;
      // A file that holds several runs gives them all, unless one is chosen.
      const entries = props.entry
        ? [props.entry]
        : readRecordings(document, name).map((_, index) => index + 1);
      return entries.map((entry) => ({ analysis: analysisOf(document, name, entry), name }));
    });
    const series = seriesSubjectOf(members, props, kit);
    const run = members[0] && runSubjectOf(members[0].analysis, props, kit);
    return { film: props.film ?? 'series', series, run, profile: run && profileOfRun(run, kit) };
  }
  const name = names.timings ?? TIMINGS_PROP;
  const step = props.versus ? undefined : stepIn(props.timings, name);
  if (step) return { film: props.film ?? 'profile', profile: profileOfStep(step, props, kit) };

  const first = analysisOf(props.timings, name);
  const second = props.versus ? analysisOf(props.versus, names.versus ?? 'The "versus" prop') : undefined;
  const run = runSubjectOf(first, props, kit);
  const pair = second && pairSubjectOf([first, second], props, kit);
  return {
    film: props.film ?? (pair ? 'comparison' : 'explainer'),
    run,
    profile: profileOfRun(run, kit),
    pair,
    trials: trialsSubjectOf(pair?.sides[0] ?? run, kit),
    change: pair && changeSubjectOf(pair, props, kit),
  };
}
