import type { Analysis } from '../../measurement/analysis/analyze';
import type { Captions } from '../../storyboard/captions';
import { type Credits, shortGpuName } from '../../storyboard/footer';
import { screenText } from '../../storyboard/typography/screen-text';
import type { Say } from '../../storyboard/words/say';
import type { Side } from './pair';
import type { Both, Story } from './pair-story';

/** Two calls to be played on one scale, and what to say of them. */
export interface Ends {
  sides: Both<Side>;
  captions: Captions;
}

/** What a ranking and a curve both have. */
export interface ToldSeries {
  say: Say;
  ends: Ends;
  /** Why the two ends differ, where one thing accounts for it. */
  reason?: Story['reason'];
  credits: Credits;
  /** Under the names that the film gives them. */
  analyses: [name: string, analysis: Analysis][];
}

/** A caveat of any measurement holds for the whole picture. Several GPUs are named beside their bars. */
export function creditsOfAll(all: Credits[], analyses: Analysis[], workload: string): Credits {
  const union = (pick: (credits: Credits) => string[]) => [...new Set(all.flatMap(pick))];
  const gpus = [...new Set(analyses.map(({ run }) => shortGpuName(screenText(run.device.name ?? ''))))];
  return {
    channel: '',
    ...all[0],
    names: [gpus.length === 1 ? gpus.join() : '', workload].filter(Boolean),
    caveats: union((it) => it.caveats),
    minorCaveats: union((it) => it.minorCaveats),
  };
}
