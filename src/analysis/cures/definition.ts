import type { SyncSite } from '../../recording/schema/measurement';
import type { Evidence } from '../evidence';
import type { Finding, FindingCode } from '../findings';
import type { Known } from '../findings/known';

/** What one recording adds to a cure's words and to its sample. */
export interface CureDetails {
  /** What must be done before the cure can work. */
  needs?: 'remove-sync';
  /** The wait that `needs` refers to. */
  site?: SyncSite;
  /** Each size to pad, and what to pad it to. */
  sizes?: [from: number, to: number][];
  /** The class of the optimizer that the call steps. */
  optimizer?: string;
  variant?: 'readback' | 'explicit' | '3d' | 'bf16' | 'more';
}

/** The time that a cure acts on, and what the facts say of the call's time afterwards. */
export interface CureEstimate {
  ms: number;
  /** The call's time after the cure. Absent where no recorded fact gives one. */
  restMs?: number;
  /** The call cannot get faster than `restMs`. Otherwise that time is an estimate, which may be beaten. */
  isLimit?: boolean;
}

/** What a cure may read: the facts of a call that has a breakdown of its time. */
export type CallFacts = Known & { evidence: Evidence };

/** All that is known of a cure but its words. Those stand under its name in src/words. */
export interface CureDefinition {
  /** Whether it cures this finding, with all that it needs on record. The first record that does is taken. */
  answers?: (finding: Finding, known: Known) => CureDetails | boolean | undefined;
  /** Where no finding has a cure that matters: whether this one applies, and the time that it acts on. */
  mayHelp?: (facts: CallFacts) => (CureEstimate & { details?: CureDetails }) | false;
  /** What is left of the call once the finding is cured. Without it, only the share at stake is stated. */
  leaves?: (finding: Finding, facts: CallFacts) => Omit<CureEstimate, 'ms'>;
  /** It speeds up the kernels, and not their launches or the waits. */
  speedsKernels?: true;
  /** The names under which --tune can measure it. */
  tune?: string[];
  /** The name under which --tune tries exactly what is advised, if that is not the first of `tune`. */
  triedAs?: (details: CureDetails) => string | undefined;
  /**
   * A diff on typical code. A line starts with its sign, and `{name}` is a comment from the words. The GPU tests
   * run both sides of each diff over changing inputs.
   */
  sample: string[] | ((details: CureDetails) => string[]);
}

/** For `answers`: the findings of one code or, with `holds`, some of them. */
export function forFinding<Code extends FindingCode>(
  code: Code,
  holds: (finding: Finding<Code>, known: Known) => CureDetails | boolean | undefined = () => true,
): CureDefinition['answers'] {
  return (finding, known) => finding.code === code && holds(finding as Finding<Code>, known);
}

/** For `leaves`: the wasted time goes, and other work may get faster with it. */
export const aboutTheRest = ({ savedMs = 0 }: Finding, { evidence }: CallFacts) => ({
  restMs: evidence.breakdown.totalMs - savedMs,
});

/** For `leaves`: at best the wasted time goes, and all else stays as it was measured. */
export const atLeastTheRest = (finding: Finding, facts: CallFacts) => ({
  ...aboutTheRest(finding, facts),
  isLimit: true,
});
