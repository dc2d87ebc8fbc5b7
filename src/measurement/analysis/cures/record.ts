import type { SyncSite } from '../../formats/measurement-v1';
import type { Evidence } from '../evidence';
import type { Finding, FindingCode } from '../findings';

/** What one recording adds to a cure's words and to its sample. */
export interface CureDetails {
  /** What must be done before the cure can work. */
  needs?: 'remove-sync' | 'fused-optimizer';
  /** The call waits for the GPU, which a bare CUDA graph cannot hold, and where it does so. */
  sync?: { site?: SyncSite };
  /** Each size to pad, and what to pad it to. */
  sizes?: [from: number, to: number][];
  variant?: 'jax' | 'readback' | 'searching' | 'guess';
}

/** All that is known of a cure but its words. Those stand under its name in src/words. */
export interface CureRecord {
  /** Whether it cures this finding. The first record that does is taken. */
  answers?: (finding: Finding, evidence?: Evidence) => CureDetails | boolean | undefined;
  /** Where no finding has a cure that matters: the time that this one could save. */
  mayHelpMs?: (evidence: Evidence) => number;
  /** It can save more than the time at stake, so no limit is stated. */
  isUnbounded?: (evidence: Evidence) => boolean;
  /** Its sample splits the CPU's work among this many processes, so it cannot save all of that time. */
  workers?: number;
  /** It speeds up the kernels, and not their launches or the waits. */
  speedsKernels?: true;
  /** The names under which --tune tries it. */
  tune?: string[];
  /**
   * A diff on typical code. A line starts with its sign, and `{name}` is a comment from the words. The GPU tests
   * run both sides of each diff over changing inputs.
   */
  sample: string[] | ((details: CureDetails) => string[]);
}

/** For `answers`: the findings of one code or, with `holds`, some of them. */
export function on<Code extends FindingCode>(
  code: Code,
  holds: (finding: Finding<Code>, evidence?: Evidence) => CureDetails | boolean | undefined = () => true,
): CureRecord['answers'] {
  return (finding, evidence) => finding.code === code && holds(finding as Finding<Code>, evidence);
}
