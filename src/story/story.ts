// A story is the analysis made ready to tell in one language: its figures are formatted, and its wording is chosen.
// The cover, the acts, the subtitles and the post all read from it, so they cannot disagree.
import type { Props } from '../props/props';
import type { CauseStory } from './cause';
import type { ChangeStory } from './change';
import type { CureStory } from './cure';
import type { CurveStory } from './curve';
import type { LineStory } from './line';
import type { PairStory } from './pair';
import type { ProfileStory } from './profile';
import type { RankingStory } from './ranking';
import type { RunStory } from './run';
import type { SharesStory } from './shares';
import type { TrialsStory } from './trials';

export type SeriesStory = RankingStory | CurveStory;

/** Everything that can be told about the recordings. A part is absent if they lack the facts for it. */
export interface Story {
  /** The film that the author asked for, or else the one that suits the recordings. */
  film: NonNullable<Props['film']>;
  /** What the timers read for the only measurement, or for the first of several. A trace has none. */
  run?: RunStory;
  /** Where the time of that measurement's call, or of a trace's step, goes. */
  profile?: ProfileStory;
  /** The cause that the act "why" draws. */
  cause?: CauseStory;
  /** The measurements before and after a change. */
  pair?: PairStory;
  /** The cures that `--tune` tried. */
  trials?: TrialsStory;
  /** The lines of code that differ between the two sides of `pair`. */
  change?: ChangeStory;
  series?: SeriesStory;
  /** What fills the GPU's time in `profile`. */
  getShares: () => SharesStory | undefined;
  /** The costly line of `profile`. */
  getLine: () => LineStory | undefined;
  /** The first cure for `profile`, or the author's own change in its place. */
  getCure: () => CureStory | undefined;
}
