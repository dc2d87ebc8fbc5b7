import { type Cure, cureFor } from '../cures';
import { inconsistentClocks, missedWork, noEarlyReturn, tooShort } from './clocks';
import { autogradOn, coldStart, notFinite, profiled, sharedGpu, throttled } from './conditions';
import { farFromLimit } from './far-from-limit';
import { gpuIdle } from './gpu-idle';
import { hiddenSync } from './hidden-sync';
import type { Known } from './known';
import { drift, fewSamples, noisy } from './scatter';
import { slowWork } from './slow-work';
import { compiling, slowTail } from './stalls';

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
  'inconsistent-clocks': ['spoiler', inconsistentClocks],
  'no-gpu-work': ['spoiler', whenTrue(({ pace }) => pace === 'no-gpu')],
  'missed-work': ['spoiler', missedWork],
  'output-differs': ['spoiler', whenTrue(({ run }) => run?.output?.check === 'differs')],
  'launch-blocking': ['spoiler', whenTrue(({ run }) => run?.conditions?.launchBlocking)],
  'shared-gpu': ['spoiler', sharedGpu],
  profiled: ['spoiler', profiled],
  'cold-start': ['spoiler', coldStart],
  'not-finite': ['doubt', notFinite],
  compiling: ['doubt', compiling],
  'slow-tail': ['doubt', slowTail],
  'debug-mode': ['waste', whenTrue(({ evidence }) => evidence?.anomalyMode)],
  'gpu-idle': ['waste', gpuIdle],
  'hidden-sync': ['waste', hiddenSync],
  'autograd-on': ['waste', autogradOn],
  'slow-op': ['waste', slowWork],
  'far-from-limit': ['waste', farFromLimit],
  'too-short': ['remark', tooShort],
  'no-early-return': ['remark', noEarlyReturn],
  'few-samples': ['caution', fewSamples],
  drift: ['caution', drift],
  noisy: ['caution', noisy],
  'after-profiler': ['caution', whenTrue(({ run }) => run?.conditions?.afterProfiler)],
  throttled: ['caution', throttled],
} as const satisfies Record<string, [Kind, Rule]>;

export type FindingCode = keyof typeof FINDINGS;
export const FINDING_CODES = Object.keys(FINDINGS) as FindingCode[];

export type CodeOf<Of extends Kind> = {
  [Code in FindingCode]: (typeof FINDINGS)[Code][0] extends Of ? Code : never;
}[FindingCode];
export type DoubtCode = CodeOf<'spoiler' | 'doubt'>;

type FiguresIn<Found> = Found extends (infer Each)[] ? Each : Exclude<Found, false | undefined>;

/** A code, the figures that its rule returned, and the cure if there is one that gains enough. */
export type Finding<Code extends FindingCode = FindingCode> = {
  [Each in Code]: { code: Each; cure?: Cure } & Common & FiguresIn<ReturnType<(typeof FINDINGS)[Each][1]>>;
}[Code];

export const isOfKind =
  <Of extends Kind>(...kinds: Of[]) =>
  (finding: Finding): finding is Extract<Finding, { code: CodeOf<Of> }> =>
    kinds.some((kind) => FINDINGS[finding.code][0] === kind);

export const findingIn = <Code extends FindingCode>(findings: Finding[], code: Code) =>
  findings.find((it) => it.code === code) as Finding<Code> | undefined;

/** The gravest first. */
export function findingsOf(known: Known): Finding[] {
  return FINDING_CODES.flatMap((code) =>
    [FINDINGS[code][1](known) || []].flat().map((figures) => {
      const finding = { code, ...figures } as Finding;
      return { ...finding, cure: cureFor(finding, known) };
    }),
  );
}
