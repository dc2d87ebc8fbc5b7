// Says what the definition of a cure holds, and gives the helpers with which the definitions are written.
import type { TunedCure } from '../../recording/schema/trials';
import type { CallFacts } from '../call-facts';
import type { Finding, FindingCode } from '../findings/types';
import type { CureDetails } from './types';

/** What the facts say of the call's time after a cure. */
export interface TimeAfterCure {
  /** It is absent where no recorded fact gives that time. */
  restMs?: number;
  /** Whether the call cannot get faster than `restMs`. Otherwise that time is an estimate, which may be beaten. */
  isLimit?: boolean;
  /** The part of the call's time that the cure acts on, where that is less than the finding's waste. */
  affectedMs?: number;
}

export interface CureEstimate extends TimeAfterCure {
  /** The part of the call's time that the cure acts on. */
  affectedMs: number;
  details?: CureDetails;
}

/** A cure applies if this is true, or holds details for its words and its sample. */
export type Applies = CureDetails | boolean | undefined;

/** All that is known of a cure but its words, which stand under its code in src/words. */
export interface CureDefinition {
  /** Whether it cures this finding, and the recording holds every fact that it needs. */
  appliesTo?: (finding: Finding, facts: CallFacts) => Applies;
  /** The call's time once that finding is cured. Without this, the advice gives only the share that is affected. */
  estimateTimeAfter?: (finding: Finding, facts: CallFacts) => TimeAfterCure;
  /** For a cure that can help where no finding explains the call: its estimate, or nothing if it does not apply. */
  estimateWithoutFinding?: (facts: CallFacts) => CureEstimate | undefined;
  /** Whether it speeds up the kernels, and not their launches or the waits. The explainer leaves such a cure out. */
  speedsKernels?: boolean;
  /** The cures of --tune that measure it. */
  tune?: TunedCure[];
  /** The cure of --tune that is exactly what is advised, where that is not always the first of `tune`. */
  triedAs?: (details: CureDetails) => TunedCure | undefined;
  /**
   * A diff on typical code. Each line starts with "+", "-" or a space, and `{name}` stands for a comment from the
   * words. The GPU tests run both sides of each diff, and compare their results.
   */
  sample: string[] | ((details: CureDetails) => string[]);
}

/** Makes an `appliesTo` for the findings of one code or, with a condition, for some of them. */
export function forFinding<Code extends FindingCode>(
  code: Code,
  condition: (finding: Finding<Code>, facts: CallFacts) => Applies = () => true,
): CureDefinition['appliesTo'] {
  return (finding, facts) => finding.code === code && condition(finding as Finding<Code>, facts);
}

/** An `estimateTimeAfter` for a cure that removes the wasted time, and may make other work faster too. */
export function estimateRest({ savedMs = 0 }: Finding, { callMs }: CallFacts): { restMs: number } {
  return { restMs: callMs - savedMs };
}

/** An `estimateTimeAfter` for a cure that at best removes the wasted time, and leaves all else as it was. */
export function estimateRestAsLimit(finding: Finding, facts: CallFacts): TimeAfterCure {
  return { ...estimateRest(finding, facts), isLimit: true };
}
