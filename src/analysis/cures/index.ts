// Chooses the cures for a call, estimates their gains, and lets the trials of --tune overrule those estimates.
import type { TunedCure } from '../../recording/schema/trials';
import type { CallFacts } from '../call-facts';
import type { Finding } from '../findings/types';
import { findFastestGain, isTimed, LEAST_SPEEDUP, type Trial } from '../trials';
import type { CureDefinition, CureEstimate } from './definition';
import { DOUBT_CURES } from './doubts';
import type { Cure, CureCode } from './types';
import { WAITING_CURES } from './waiting';
import { WORK_CURES } from './work';

export type { Cure, CureCode } from './types';

/** Where several cures apply to one finding, the first in this table is taken. */
export const CURES: Record<CureCode, CureDefinition> = { ...DOUBT_CURES, ...WAITING_CURES, ...WORK_CURES };
export const CURE_CODES = Object.keys(CURES) as CureCode[];

/** A cure that acts on more of the call than this gets no factor, since a small error would change it greatly. */
const LARGEST_SHARE_WITH_FACTOR = 0.95;

/** The cure with its gain, or nothing if it would gain too little. */
function buildCure(code: CureCode, estimate: CureEstimate, callMs: number): Cure | undefined {
  const { affectedMs, restMs, isLimit, details } = estimate;
  const gain = callMs / Math.max(0, restMs ?? callMs - affectedMs);
  if (Number.isNaN(gain) || gain < LEAST_SPEEDUP) return undefined;
  const share = Math.min(1, affectedMs / callMs);
  const hasFactor = isLimit && restMs !== undefined && share <= LARGEST_SHARE_WITH_FACTOR;
  return { code, ...details, share, restMs: restMs || undefined, mostGain: hasFactor ? gain : undefined };
}

function matchCure(code: CureCode, finding: Finding, facts: CallFacts): Cure | undefined {
  const { appliesTo, estimateTimeAfter } = CURES[code];
  const applies = appliesTo?.(finding, facts);
  if (!applies) return undefined;
  const details = applies === true ? {} : applies;
  if (finding.savedMs === undefined) return { code, ...details };
  const estimate = { affectedMs: finding.savedMs, details, ...estimateTimeAfter?.(finding, facts) };
  return buildCure(code, estimate, facts.callMs);
}

/** The first cure for this finding that has the facts it needs and gains enough. */
export function chooseCure(finding: Finding, facts: CallFacts): Cure | undefined {
  return CURE_CODES.map((code) => matchCure(code, finding, facts)).find(Boolean);
}

/** The cures that can help this call with no finding, such as torch.compile for a model with many small kernels. */
export function listGeneralCures(facts: CallFacts): Cure[] {
  return CURE_CODES.flatMap((code) => {
    const estimate = CURES[code].estimateWithoutFinding?.(facts);
    return (estimate && buildCure(code, estimate, facts.callMs)) ?? [];
  });
}

/** The name under which --tune tries exactly this advice, if it can. */
export function findTrialName(cure: Cure): TunedCure | undefined {
  const { triedAs, tune } = CURES[cure.code];
  return triedAs ? triedAs(cure) : tune?.[0];
}

/** A file may name a cure of --tune that this version does not know, so `trialName` is any string. */
const isMeasuredBy = (code: CureCode, trialName?: string) =>
  CURES[code].tune?.some((name) => name === trialName);

/**
 * Whether a trial has settled this advice. A loss counts only against a cure that was tried alone, and an output
 * that could not be compared settles nothing.
 */
export function wasTried(cure: Cure, trials: Trial[]): boolean {
  const ownName = findTrialName(cure);
  if (ownName === undefined) return false;
  return trials.filter(isTimed).some(({ cures, outcome }) => {
    if (outcome === 'faster') return cures.some((name) => isMeasuredBy(cure.code, name));
    return outcome !== 'unverified' && cures.length === 1 && cures[0] === ownName;
  });
}

/** Drops the cures that --tune has settled. The best trial, if any gained, takes the place of the first of them. */
export function applyTrials(cures: Cure[], trials: Trial[]): Cure[] {
  const untried = cures.filter((cure) => !wasTried(cure, trials));
  const best = findFastestGain(trials);
  const bestCode = CURE_CODES.find((code) => isMeasuredBy(code, best?.cures[0]));
  if (!bestCode) return untried;
  const firstTried = cures.findIndex((cure) => wasTried(cure, trials));
  return untried.toSpliced(firstTried < 0 ? cures.length : firstTried, 0, { code: bestCode, measured: best });
}

/** The diff that shows a cure. If the cure needs another one, that one's lines come first. */
export function buildSampleDiff(cure: Cure): string[] {
  const { sample } = CURES[cure.code];
  const ownLines = Array.isArray(sample) ? sample : sample(cure);
  return cure.needs ? [...buildSampleDiff({ code: cure.needs }), ...ownLines] : ownLines;
}
