import { type Cure, chooseCure } from '../cures';
import { detectInconsistentClocks, detectMissedWork, detectNoEarlyReturn, detectTooShort } from './clocks';
import {
  detectAutogradOn,
  detectColdStart,
  detectNotFinite,
  detectProfiler,
  detectSharedGpu,
  detectThrottling,
} from './conditions';
import { detectFarFromLimit } from './far-from-limit';
import { detectGpuIdle } from './gpu-idle';
import { detectHiddenSync } from './hidden-sync';
import type { Known } from './known';
import { detectDrift, detectFewSamples, detectNoise } from './noise';
import { detectSlowOps } from './slow-op';
import { detectCompiling, detectSlowTail } from './stalls';

/**
 * A `spoiler` makes the times untrue, and a `doubt` changes what true times mean. With `waste` the call could
 * be faster. A `remark` explains the clocks. A `caution` makes the times less exact.
 */
type Kind = 'spoiler' | 'doubt' | 'waste' | 'remark' | 'caution';

/** What the figures of any finding may hold. */
interface Common {
  cause?: string;
  /** For slow work, its share of the GPU's time. For `hidden-sync`, the share of the call that a cure can save. */
  share?: number;
  /** The most of the call that any cure could save. */
  savedMs?: number;
}

/** A rule returns the figures of what it found: one set, several, or nothing. */
type Rule = (known: Known) => object | false | undefined;

const whenTrue = (holds: (known: Known) => unknown) => (known: Known) => Boolean(holds(known)) && {};

/** Every finding by its code, the gravest first. */
const FINDINGS = {
  'inconsistent-clocks': ['spoiler', detectInconsistentClocks],
  'no-gpu-work': ['spoiler', whenTrue(({ pace }) => pace === 'no-gpu')],
  'missed-work': ['spoiler', detectMissedWork],
  'output-differs': ['spoiler', whenTrue(({ run }) => run?.output?.check === 'differs')],
  'launch-blocking': ['spoiler', whenTrue(({ run }) => run?.conditions?.launchBlocking)],
  'shared-gpu': ['spoiler', detectSharedGpu],
  profiled: ['spoiler', detectProfiler],
  'cold-start': ['spoiler', detectColdStart],
  'not-finite': ['doubt', detectNotFinite],
  compiling: ['doubt', detectCompiling],
  'slow-tail': ['doubt', detectSlowTail],
  'debug-mode': ['waste', whenTrue(({ evidence }) => evidence?.anomalyMode)],
  'gpu-idle': ['waste', detectGpuIdle],
  'hidden-sync': ['waste', detectHiddenSync],
  'autograd-on': ['waste', detectAutogradOn],
  'slow-op': ['waste', detectSlowOps],
  'far-from-limit': ['waste', detectFarFromLimit],
  'too-short': ['remark', detectTooShort],
  'no-early-return': ['remark', detectNoEarlyReturn],
  'few-samples': ['caution', detectFewSamples],
  drift: ['caution', detectDrift],
  noisy: ['caution', detectNoise],
  'after-profiler': ['caution', whenTrue(({ run }) => run?.conditions?.afterProfiler)],
  throttled: ['caution', detectThrottling],
} as const satisfies Record<string, [Kind, Rule]>;

export type FindingCode = keyof typeof FINDINGS;
export const FINDING_CODES = Object.keys(FINDINGS) as FindingCode[];

export type CodeOfKind<Of extends Kind> = {
  [Code in FindingCode]: (typeof FINDINGS)[Code][0] extends Of ? Code : never;
}[FindingCode];
export type DoubtCode = CodeOfKind<'spoiler' | 'doubt'>;

type FiguresIn<Found> = Found extends (infer Each)[] ? Each : Exclude<Found, false | undefined>;

/** A code, the figures that its rule returned, and the cure if there is one that gains enough. */
export type Finding<Code extends FindingCode = FindingCode> = {
  [Each in Code]: { code: Each; cure?: Cure } & Common & FiguresIn<ReturnType<(typeof FINDINGS)[Each][1]>>;
}[Code];

export const isOfKind =
  <Of extends Kind>(...kinds: Of[]) =>
  (finding: Finding): finding is Extract<Finding, { code: CodeOfKind<Of> }> =>
    kinds.some((kind) => FINDINGS[finding.code][0] === kind);

export const findFinding = <Code extends FindingCode>(findings: Finding[], code: Code) =>
  findings.find((it) => it.code === code) as Finding<Code> | undefined;

/** The gravest first. */
export function detectFindings(known: Known): Finding[] {
  return FINDING_CODES.flatMap((code) =>
    [FINDINGS[code][1](known) || []].flat().map((figures) => {
      const finding = { code, ...figures } as Finding;
      return { ...finding, cure: chooseCure(finding, known) };
    }),
  );
}
