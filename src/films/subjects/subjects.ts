import type { Cause } from './cause';
import type { ChangeSubject } from './change';
import type { PairSubject } from './pair';
import type { ProfileSubject } from './profile';
import type { RunSubject } from './run';
import type { SeriesSubject } from './series';
import type { TrialsSubject } from './trials';

/** All that can be told of the input. A film or an act takes the subject that it needs. */
export interface Subjects {
  /** The film that was asked for, or else the one that suits the input. */
  film: 'explainer' | 'profile' | 'comparison' | 'series';
  /** The only measurement, or the first of several. */
  run?: RunSubject;
  profile?: ProfileSubject;
  cause?: Cause;
  pair?: PairSubject;
  trials?: TrialsSubject;
  change?: ChangeSubject;
  series?: SeriesSubject;
}

/** What the author calls things, as text for the screen. A name that was not given is empty. */
export interface Names {
  workload: string;
  versus: string;
  /** The timed line. */
  code: string;
  channel: string;
}
