// Holds the table of the rules for findings, and runs them on the facts of a call.
import type { CallFacts } from '../call-facts';
import { chooseCure } from '../cures';
import { detectInconsistentClocks, detectMissedWork, detectNoEarlyReturn, detectTooShort } from './clocks';
import {
  detectAfterProfiler,
  detectAutogradOn,
  detectColdStart,
  detectDebugMode,
  detectLaunchBlocking,
  detectNoGpuWork,
  detectNotFinite,
  detectOutputDiffers,
  detectProfiler,
  detectSharedGpu,
  detectThrottling,
} from './conditions';
import { detectCpuTensors } from './cpu-tensors';
import { detectFarFromLimit } from './far-from-limit';
import { detectGpuIdle } from './gpu-idle';
import { detectHiddenSync } from './hidden-sync';
import { detectDrift, detectFewSamples, detectNoise } from './noise';
import { detectPythonLoop } from './python-loop';
import { detectSlowOps } from './slow-op';
import { detectCompiling, detectSlowTail } from './stalls';
import type { Finding, FindingCode } from './types';

export type { Finding, FindingCode, SlowCause } from './types';

type FindingKind =
  /** It makes the times untrue. */
  | 'spoiler'
  /** The times are true, but it changes what they mean. */
  | 'doubt'
  /** The call could be faster if the CPU did less, or waited less. A film shows it through its cure. */
  | 'cpu-waste'
  /** The call could be faster if the GPU's own work changed. Its `share`, if known, is of the GPU's time. */
  | 'gpu-waste'
  /** It explains the clocks. */
  | 'remark'
  /** It makes the times less exact. A cure for a caution is not listed in the diagnosis. */
  | 'caution';

interface FindingRule<Code extends FindingCode> {
  kind: FindingKind;
  /** Returns one finding, several, or nothing. */
  detect: (facts: CallFacts) => Finding<Code> | Finding<Code>[] | undefined;
}

/** The gravest finding comes first, and findings are reported in this order. */
const RULES = {
  'inconsistent-clocks': { kind: 'spoiler', detect: detectInconsistentClocks },
  'no-gpu-work': { kind: 'spoiler', detect: detectNoGpuWork },
  'missed-work': { kind: 'spoiler', detect: detectMissedWork },
  'output-differs': { kind: 'spoiler', detect: detectOutputDiffers },
  'launch-blocking': { kind: 'spoiler', detect: detectLaunchBlocking },
  'shared-gpu': { kind: 'spoiler', detect: detectSharedGpu },
  profiled: { kind: 'spoiler', detect: detectProfiler },
  'cold-start': { kind: 'spoiler', detect: detectColdStart },
  'not-finite': { kind: 'doubt', detect: detectNotFinite },
  compiling: { kind: 'doubt', detect: detectCompiling },
  'slow-tail': { kind: 'doubt', detect: detectSlowTail },
  'debug-mode': { kind: 'cpu-waste', detect: detectDebugMode },
  'python-loop': { kind: 'cpu-waste', detect: detectPythonLoop },
  'cpu-tensors': { kind: 'cpu-waste', detect: detectCpuTensors },
  'gpu-idle': { kind: 'cpu-waste', detect: detectGpuIdle },
  'hidden-sync': { kind: 'cpu-waste', detect: detectHiddenSync },
  'autograd-on': { kind: 'gpu-waste', detect: detectAutogradOn },
  'slow-op': { kind: 'gpu-waste', detect: detectSlowOps },
  'far-from-limit': { kind: 'gpu-waste', detect: detectFarFromLimit },
  'too-short': { kind: 'remark', detect: detectTooShort },
  'no-early-return': { kind: 'remark', detect: detectNoEarlyReturn },
  'few-samples': { kind: 'caution', detect: detectFewSamples },
  drift: { kind: 'caution', detect: detectDrift },
  noisy: { kind: 'caution', detect: detectNoise },
  'after-profiler': { kind: 'caution', detect: detectAfterProfiler },
  throttled: { kind: 'caution', detect: detectThrottling },
} satisfies { [Code in FindingCode]: FindingRule<Code> };

export const FINDING_CODES = Object.keys(RULES) as FindingCode[];

/** The codes to which the table above gives one of these kinds. */
export type CodeOfKind<Kind extends FindingKind> = {
  [Code in FindingCode]: (typeof RULES)[Code]['kind'] extends Kind ? Code : never;
}[FindingCode];
export type DoubtCode = CodeOfKind<'spoiler' | 'doubt'>;
export type WasteCode = CodeOfKind<'cpu-waste' | 'gpu-waste'>;

/** Makes a test for `filter` or `find`, as in `findings.filter(isOfKind('caution'))`. */
export function isOfKind<Kind extends FindingKind>(...kinds: Kind[]) {
  return (finding: Finding): finding is Finding<CodeOfKind<Kind>> =>
    kinds.some((kind) => RULES[finding.code].kind === kind);
}

export function findFinding<Code extends FindingCode>(findings: Finding[], code: Code) {
  return findings.find((finding): finding is Finding<Code> => finding.code === code);
}

/** Whether an analysis holds any of these findings. */
export function hasFinding({ findings }: { findings: Finding[] }, ...codes: FindingCode[]): boolean {
  return findings.some(({ code }) => codes.includes(code));
}

/** Even without this much of its work, a GPU would be only 5% faster, which is too little to advise. */
const LEAST_GPU_WASTE_SHARE = 0.05;

/** Whether a finding is about so little of the GPU's work that it cannot explain a slow call. */
export function isNegligibleWaste(finding: Finding): boolean {
  return isOfKind('gpu-waste')(finding) && (finding.share ?? 1) < LEAST_GPU_WASTE_SHARE;
}

/** Every finding with its cure, the gravest first. */
export function detectFindings(facts: CallFacts): Finding[] {
  // A trace of only a first call says nothing of what the later calls waste.
  const skippedKinds: FindingKind[] = facts.step?.isSetUp ? ['cpu-waste', 'gpu-waste'] : [];
  return Object.values(RULES)
    .filter(({ kind }) => !skippedKinds.includes(kind))
    .flatMap<Finding>(({ detect }) => detect(facts) ?? [])
    .filter((finding) => !isNegligibleWaste(finding))
    .map((finding) => ({ ...finding, cure: chooseCure(finding, facts) }));
}
