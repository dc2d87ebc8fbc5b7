import { distinct } from '../../common/collections';
import type { Analysis } from '../../measurement/analysis/analyze';
import type { Captions } from '../../parts/captions';
import { type Credits, shortGpuName } from '../../parts/footer';
import type { Say } from '../../words/say';
import type { CurveSubject } from './curve';
import { creditsOfAll, type Side } from './pair';
import type { Both, PairStory } from './pair-story';
import type { RankingSubject } from './ranking';

export type SeriesSubject = RankingSubject | CurveSubject;

export const NEEDS_SERIES = 'several measurements: give them with --series or the "series" prop';

/** Two calls to be played on one scale, and what to say of them. */
export interface Ends {
  sides: Both<Side>;
  captions: Captions;
}

/** What the subjects of a ranking and of a curve have in common. */
export interface ToldSeries {
  say: Say;
  ends: Ends;
  /** Why the two ends differ, where one thing accounts for it. */
  reason?: PairStory['reason'];
  credits: Credits;
  /** Each measurement, with the name that its notices give it. */
  analyses: [name: string, analysis: Analysis][];
}

/** The footer names a GPU only if all share it. Several are named beside their bars. */
export function creditsOfSeries(
  told: { credits: Credits }[],
  analyses: Analysis[],
  workload: string,
): Credits {
  const gpus = distinct(analyses.map(({ run }) => shortGpuName(run.device.name)));
  return creditsOfAll(
    told.map((it) => it.credits),
    [gpus.length === 1 ? gpus.join() : '', workload],
  );
}
