import { distinct } from '../common/collections';
import type { Analysis } from '../analysis/run-analysis';
import type { Captions } from '../parts/captions';
import { type Credits, shortenGpuName } from '../parts/footer';
import type { TextFormatter } from '../words/placeholders';
import type { CurveStory } from './curve';
import { mergeCredits, type PairSide } from './pair';
import type { BeforeAndAfter, PairWording } from './pair-wording';
import type { RankingStory } from './ranking';

export type SeriesStory = RankingStory | CurveStory;

export const NEEDS_SERIES = 'several measurements: give them with --series or the "series" prop';

/** Two calls to be played on one scale, and what to say of them. */
export interface SeriesEnds {
  sides: BeforeAndAfter<PairSide>;
  captions: Captions;
}

/** What the subjects of a ranking and of a curve have in common. */
export interface SeriesStoryBase {
  say: TextFormatter;
  ends: SeriesEnds;
  /** Why the two ends differ, where one thing accounts for it. */
  reason?: PairWording['reason'];
  credits: Credits;
  /** Each measurement, with the name that its notices give it. */
  analyses: [name: string, analysis: Analysis][];
}

/** The footer names a GPU only if all share it. Several are named beside their bars. */
export function buildSeriesCredits(
  told: { credits: Credits }[],
  analyses: Analysis[],
  workload: string,
): Credits {
  const gpus = distinct(analyses.map(({ run }) => shortenGpuName(run.device.name)));
  return mergeCredits(
    told.map((it) => it.credits),
    [gpus.length === 1 ? gpus.join() : '', workload],
  );
}
