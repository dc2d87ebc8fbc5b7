import type { Comparison } from '../analysis/comparison';
import type { Tone } from '../parts/captions';
import type { Words } from '../words';
import { chooseFirst } from './choose-first';

type Cases = Words['comparison'];
export type BeforeAndAfter<Of> = [before: Of, after: Of];

/** Which lines the comparison says. The analysis has judged the two measurements; this chooses what to tell. */
export interface PairWording {
  outcome: keyof Cases['outcomes'];
  tone: Tone;
  /** What the recordings show of why, where one thing accounts for most of the change. */
  reason?: keyof Cases['reasons'];
  noise: Exclude<keyof Cases['noise'], 'title'>;
  /** How far the two are known to do one task. */
  task: 'same' | 'unlike' | 'unpaired' | 'output-differs' | 'bitsDiffer' | 'unverified';
  isOfTwoGpus: boolean;
}

export const isClearChange = ({ outcome }: Pick<PairWording, 'outcome'>): boolean =>
  ['faster', 'slower', 'gpuFaster', 'gpuSlower'].includes(outcome);

export function choosePairWording(comparison: Comparison): PairWording {
  const { verdict, paired, unknownBecause, work, likeness, isOfTwoGpus, isInDoubt } = comparison;
  const outcome = chooseFirst<PairWording['outcome']>(
    [
      ['noRatio', comparison.outcome === 'no-ratio'],
      ['unlike', comparison.outcome === 'unlike'],
      ['unpaired', comparison.outcome === 'unpaired'],
      ['outputDiffers', comparison.outcome === 'output-differs'],
      ['hostBound', unknownBecause === 'host-bound'],
      ['same', verdict === 'within-noise'],
      ['unclear', verdict === 'noise-unknown'],
      [verdict === 'faster' ? 'seemsFaster' : 'seemsSlower', isInDoubt],
      [isOfTwoGpus ? 'gpuFaster' : 'faster', verdict === 'faster'],
    ],
    isOfTwoGpus ? 'gpuSlower' : 'slower',
  );
  return {
    outcome,
    tone: chooseFirst<Tone>(
      [
        ['caution', isInDoubt],
        ['right', outcome === 'faster' || outcome === 'gpuFaster'],
        ['wrong', outcome === 'slower'],
        ['info', outcome === 'same' || outcome === 'gpuSlower'],
      ],
      'caution',
    ),
    reason: isClearChange({ outcome }) ? comparison.reason : undefined,
    noise: chooseFirst<PairWording['noise']>(
      [
        ['notComparable', ['noRatio', 'unlike', 'unpaired'].includes(outcome)],
        ['fewRuns', unknownBecause === 'few-samples'],
        ['recordedApart', unknownBecause === 'recorded-apart' || outcome === 'hostBound'],
        ['wideSpread', verdict === 'noise-unknown'],
        [paired ? 'withinInterval' : 'withinSpread', verdict === 'within-noise'],
        ['beyondInDoubt', isInDoubt || outcome === 'outputDiffers'],
      ],
      paired ? 'beyondInterval' : 'beyondSpread',
    ),
    task: work === 'unverified' && likeness.output === 'different' ? 'bitsDiffer' : work,
    isOfTwoGpus,
  };
}
