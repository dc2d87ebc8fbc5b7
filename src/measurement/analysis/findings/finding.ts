import { localized } from '../../../common/localized';
import { adviceOf, type Cure } from '../cures';

/**
 * Every finding and its kind, the gravest first. A doubt changes what the numbers mean. With waste they are
 * right, and the call could be faster. A remark explains the clocks. A caution makes the numbers less exact.
 */
export const FINDINGS = {
  'inconsistent-clocks': 'doubt',
  'no-gpu-work': 'doubt',
  'missed-work': 'doubt',
  'output-differs': 'doubt',
  'launch-blocking': 'doubt',
  'shared-gpu': 'doubt',
  profiled: 'doubt',
  'cold-start': 'doubt',
  'not-finite': 'doubt',
  compiling: 'doubt',
  'slow-tail': 'doubt',
  'debug-mode': 'waste',
  'gpu-idle': 'waste',
  'hidden-sync': 'waste',
  'autograd-on': 'waste',
  'slow-op': 'waste',
  'too-short': 'remark',
  'no-early-return': 'remark',
  'few-samples': 'caution',
  drift: 'caution',
  noisy: 'caution',
  'after-profiler': 'caution',
  throttled: 'caution',
} as const;

export type FindingCode = keyof typeof FINDINGS;

export type DoubtCode = {
  [Code in FindingCode]: (typeof FINDINGS)[Code] extends 'doubt' ? Code : never;
}[FindingCode];

export interface Finding {
  code: FindingCode;
  cause?: string;
  /** What was found, in English. */
  fact: string;
  /** For `slow-op`, the slow work's share of the GPU's time. For `hidden-sync`, the most that its cure saves. */
  share?: number;
  /** Absent where nothing would gain enough, or the facts show no cause. */
  cure?: Cure;
  /** The fact, then what to do. */
  message: string;
}

/** `next` is a cure, or only a word on how to measure better. */
export function finding(code: FindingCode, fact: string, next: Cure | string = '', cause?: string): Finding {
  const [cure, advice] = typeof next === 'string' ? [undefined, next] : [next, adviceOf(next)];
  return { code, cause, fact, cure, message: `${fact} ${advice}`.trim() };
}

const RANKS = Object.keys(FINDINGS);

export function gravestFirst<Each extends Finding>(findings: Each[]): Each[] {
  return findings.toSorted((a, b) => RANKS.indexOf(a.code) - RANKS.indexOf(b.code));
}

export type Doubt = Finding & { code: DoubtCode };

export const isDoubt = (it: Finding): it is Doubt => FINDINGS[it.code] === 'doubt';
export const isWaste = ({ code }: Finding) => FINDINGS[code] === 'waste';
export const isCaution = ({ code }: Finding) => FINDINGS[code] === 'caution';

export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${localized(count, 'en', { maximumFractionDigits: 1 })} ${count === 1 ? singular : plural}`;
}

/** In whole percents, and never 100 or 0 for what is not quite all or nothing. */
export function wholePercent(share: number): string {
  if (share > 0 && share < 0.005) return 'under 1%';
  return share >= 0.995 && share < 1 ? 'over 99%' : `${Math.round(share * 100)}%`;
}
