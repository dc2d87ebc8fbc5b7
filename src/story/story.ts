import type { CauseStory } from './cause';
import type { ChangeStory } from './change';
import type { PairStory } from './pair';
import type { ProfileStory } from './profile';
import type { RunStory } from './run';
import type { SeriesStory } from './series';
import type { TrialsStory } from './trials';

/** All that can be told of the input. A film or an act takes the subject that it needs. */
export interface Story {
  /** The film that was asked for, or else the one that suits the input. */
  film: 'explainer' | 'profile' | 'comparison' | 'series';
  /** The only measurement, or the first of several. */
  run?: RunStory;
  profile?: ProfileStory;
  cause?: CauseStory;
  pair?: PairStory;
  trials?: TrialsStory;
  change?: ChangeStory;
  series?: SeriesStory;
}

/** What the author calls things, as text for the screen. A name that was not given is empty. */
export interface AuthorNames {
  workload: string;
  versus: string;
  /** The timed line. */
  code: string;
  channel: string;
}
