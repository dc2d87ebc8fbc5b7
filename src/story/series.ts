// What the two kinds of series have in common. A series is a ranking of variants, or the curve of a sweep.
import type { Analysis } from '../analysis/run-analysis';
import { distinct } from '../common/collections';
import type { Captions } from '../parts/captions';
import { type Credits, shortenGpuName } from '../parts/footer';
import type { TextFormatter } from '../words/placeholders';
import { mergeCredits, type PairSide } from './pair';
import type { BeforeAndAfter } from './pair-wording';

export const NEEDS_SERIES = 'several measurements: give them with --series or the "series" prop';

/** The two calls that the act "after" plays on one scale: the slowest and the fastest, or the smallest and the largest. */
export interface SeriesEnds {
  sides: BeforeAndAfter<PairSide>;
  captions: Captions;
}

export interface SeriesStoryBase {
  say: TextFormatter;
  ends: SeriesEnds;
  credits: Credits;
  /** Each measurement, with the name that notices use for it. */
  analyses: [name: string, analysis: Analysis][];
}

/** The footer names a GPU only if all measurements share it. Otherwise each GPU is named beside its bar. */
export function buildSeriesCredits(
  stories: { credits: Credits }[],
  analyses: Analysis[],
  workload: string,
): Credits {
  const gpus = distinct(analyses.map(({ run }) => shortenGpuName(run.device.name)));
  const allCredits = stories.map((it) => it.credits);
  return mergeCredits(allCredits, gpus.length === 1 ? [...gpus, workload] : [workload]);
}
