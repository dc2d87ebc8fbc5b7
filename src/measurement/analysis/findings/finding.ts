import { localized } from '../../../common/localized';
import type { WaitKind } from '../../timeline';
import type { IdleCause } from '../breakdown';

/** These change what the numbers mean. */
const DOUBTS = [
  'inconsistent-clocks',
  'no-gpu-work',
  'missed-work',
  'output-differs',
  'launch-blocking',
  'shared-gpu',
  'profiled',
  'not-finite',
  'slow-tail',
] as const;
/** The numbers are right, and the call could be faster. */
const WASTE = ['hidden-sync', 'gpu-idle', 'autograd-on'] as const;
const REMARKS = ['too-short', 'no-early-return'] as const;
/** The numbers are less exact than they look. */
const CAUTIONS = ['few-samples', 'drift', 'noisy', 'after-profiler', 'throttled'] as const;

const GRAVEST_FIRST = [...DOUBTS, ...WASTE, ...REMARKS, ...CAUTIONS];

export type FindingCode = (typeof GRAVEST_FIRST)[number];

export interface Finding {
  code: FindingCode;
  cause?: IdleCause | WaitKind;
  /** In English: the fact, then the cure. */
  message: string;
  fact: string;
  cure: string;
}

export function finding(code: FindingCode, fact: string, cure: string, cause?: Finding['cause']): Finding {
  return { code, cause, message: `${fact} ${cure}`.trim(), fact, cure };
}

export function gravestFirst(findings: Finding[]): Finding[] {
  return findings.toSorted((a, b) => GRAVEST_FIRST.indexOf(a.code) - GRAVEST_FIRST.indexOf(b.code));
}

const among = (codes: readonly FindingCode[]) => (it: Finding) => codes.includes(it.code);

export const isDoubt = among(DOUBTS);
export const isWaste = among(WASTE);
export const isCaution = among(CAUTIONS);

export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${localized(count, 'en', { maximumFractionDigits: 1 })} ${count === 1 ? singular : plural}`;
}

/** In whole percents, and never 100 or 0 for what is not quite all or nothing. */
export function wholePercent(share: number): string {
  if (share > 0 && share < 0.005) return 'under 1%';
  return share >= 0.995 && share < 1 ? 'over 99%' : `${Math.round(share * 100)}%`;
}
