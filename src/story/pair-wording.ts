// Chooses the texts of the comparison film for the analysis's verdict on two measurements.
import type { Comparison } from '../analysis/comparison';
import type { Tone } from '../parts/captions';
import type { Words } from '../words';

type ComparisonTexts = Words['comparison'];
export type BeforeAndAfter<Item> = [before: Item, after: Item];

export interface PairWording {
  /** The key of the texts that say which side is faster, or why that cannot be said. */
  outcome: keyof ComparisonTexts['outcomes'];
  tone: Tone;
  /** The key of the texts that say why, if one difference accounts for most of the change. */
  reason?: keyof ComparisonTexts['reasons'];
  /** The key of the texts that say how the change compares with the noise. */
  noise: Exclude<keyof ComparisonTexts['noise'], 'title'>;
  /** Whether both sides are known to do the same task. Any other value is the key of a caveat. */
  task: 'same' | 'unlike' | 'unpaired' | 'output-differs' | 'bitsDiffer' | 'unverified';
  isOfTwoGpus: boolean;
}

/** Whether the film states without reservation that one side is faster. */
export function isClearChange({ outcome }: Pick<PairWording, 'outcome'>): boolean {
  return ['faster', 'slower', 'gpuFaster', 'gpuSlower'].includes(outcome);
}

/** Whether the film says that the code after the change is faster, or seems to be. */
export function isGain({ outcome }: PairWording): boolean {
  return outcome === 'faster' || outcome === 'seemsFaster';
}

function chooseOutcomeKey(comparison: Comparison): PairWording['outcome'] {
  const { outcome, verdict, unknownBecause, isOfTwoGpus, isInDoubt } = comparison;
  if (outcome === 'no-ratio') return 'noRatio';
  if (outcome === 'unlike' || outcome === 'unpaired') return outcome;
  if (outcome === 'output-differs') return 'outputDiffers';
  if (unknownBecause === 'host-bound') return 'hostBound';
  if (verdict === 'within-noise') return 'same';
  if (verdict === 'noise-unknown') return 'unclear';
  const isFaster = verdict === 'faster';
  if (isInDoubt) return isFaster ? 'seemsFaster' : 'seemsSlower';
  if (isOfTwoGpus) return isFaster ? 'gpuFaster' : 'gpuSlower';
  return isFaster ? 'faster' : 'slower';
}

const OUTCOME_TONES: Partial<Record<PairWording['outcome'], Tone>> = {
  faster: 'right',
  gpuFaster: 'right',
  slower: 'wrong',
  same: 'info',
  gpuSlower: 'info',
};

function chooseNoiseKey(comparison: Comparison, outcome: PairWording['outcome']): PairWording['noise'] {
  const { verdict, paired, unknownBecause, isInDoubt } = comparison;
  if (['noRatio', 'unlike', 'unpaired'].includes(outcome)) return 'notComparable';
  if (unknownBecause === 'few-samples') return 'fewRuns';
  if (unknownBecause === 'recorded-apart' || outcome === 'hostBound') return 'recordedApart';
  if (verdict === 'noise-unknown') return 'wideSpread';
  if (verdict === 'within-noise') return paired ? 'withinInterval' : 'withinSpread';
  if (isInDoubt || outcome === 'outputDiffers') return 'beyondInDoubt';
  return paired ? 'beyondInterval' : 'beyondSpread';
}

export function choosePairWording(comparison: Comparison): PairWording {
  const { work, likeness, isOfTwoGpus, isInDoubt } = comparison;
  const outcome = chooseOutcomeKey(comparison);
  return {
    outcome,
    tone: isInDoubt ? 'caution' : (OUTCOME_TONES[outcome] ?? 'caution'),
    reason: isClearChange({ outcome }) ? comparison.reason : undefined,
    noise: chooseNoiseKey(comparison, outcome),
    task: work === 'unverified' && likeness.output === 'different' ? 'bitsDiffer' : work,
    isOfTwoGpus,
  };
}
