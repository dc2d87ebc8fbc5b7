import { greatest } from 'd3-array';
import type { Finding } from '../findings';
import type { Known } from '../findings/known';
import { isTimed, LEAST_SPEEDUP, type TimedTrial, type Trial, findWinningTrial } from '../trials';
import { DOUBT_CURES } from './doubts';
import type { CallFacts, CureDetails, CureDefinition, CureEstimate } from './definition';
import { WAITING_CURES } from './waiting';
import { WORK_CURES } from './work';

export type CureCode = keyof typeof DOUBT_CURES | keyof typeof WAITING_CURES | keyof typeof WORK_CURES;

export const CURES: Record<CureCode, CureDefinition> = { ...DOUBT_CURES, ...WAITING_CURES, ...WORK_CURES };
export const CURE_CODES = Object.keys(CURES) as CureCode[];

/** A cure as it applies to one recording. */
export interface Cure extends CureDetails {
  code: CureCode;
  /** The share of the call that goes to what it cures, if that is known. */
  share?: number;
  /** The call's time after the cure, where the facts give one. */
  restMs?: number;
  /** The call's time over `restMs`. It is present only where no cure of this kind can beat that time. */
  mostGain?: number;
  /** The trial in which --tune measured its gain. It takes the place of the estimates. */
  measured?: TimedTrial;
}

/** A cure that acts on more of the call than this gets no factor, since a small error would change it greatly. */
const LARGEST_BOUNDED_SHARE = 0.95;

/** The cure with its gain, or nothing if it would gain too little. */
function addGain(
  cure: Cure,
  { ms, restMs, isLimit }: CureEstimate,
  { evidence }: CallFacts,
): Cure | undefined {
  const { totalMs } = evidence.breakdown;
  const gain = totalMs / Math.max(0, restMs ?? totalMs - ms);
  if (!(gain >= LEAST_SPEEDUP)) return undefined;
  const share = Math.min(1, ms / totalMs);
  const hasFactor = isLimit && restMs !== undefined && share <= LARGEST_BOUNDED_SHARE;
  return { ...cure, share, restMs: restMs || undefined, mostGain: hasFactor ? gain : undefined };
}

function applyCure(code: CureCode, finding: Finding, known: Known): Cure | undefined {
  const { answers, leaves } = CURES[code];
  const details = answers?.(finding, known);
  if (!details) return undefined;
  const cure = { code, ...(details !== true && details) };
  const { evidence } = known;
  if (finding.savedMs === undefined || !evidence) return cure;
  const facts = { ...known, evidence };
  return addGain(cure, { ms: finding.savedMs, ...leaves?.(finding, facts) }, facts);
}

/** The first cure that has all it needs and gains enough. */
export const chooseCure = (finding: Finding, known: Known): Cure | undefined =>
  CURE_CODES.map((code) => applyCure(code, finding, known)).find(Boolean);

/** The cures that need no finding. */
export const listGeneralCures = (facts: CallFacts): Cure[] =>
  CURE_CODES.flatMap((code) => {
    const stake = CURES[code].mayHelp?.(facts);
    return (stake && addGain({ code, ...stake.details }, stake, facts)) || [];
  });

/** The name under which --tune tries exactly this advice, if it can. */
export function findTrialName(cure: Cure): string | undefined {
  const { triedAs, tune } = CURES[cure.code];
  return triedAs ? triedAs(cure) : tune?.[0];
}

/**
 * Whether a trial has settled this advice. A loss counts only against a cure that was tried alone, and an output
 * that could not be compared settles nothing.
 */
export const wasTried = (cure: Cure, trials: Trial[]): boolean =>
  trials.filter(isTimed).some(({ cures, outcome }) => {
    const name = findTrialName(cure);
    if (name === undefined || outcome === 'unverified') return false;
    return outcome === 'faster'
      ? cures.some((tried) => CURES[cure.code].tune?.includes(tried))
      : cures.length === 1 && cures[0] === name;
  });

/** Measured gains overrule estimates: the best trial, if any gained, replaces the cures that --tune settled. */
export function applyTrials(cures: Cure[], trials: Trial[]): Cure[] {
  const gaining = trials.filter(isTimed).filter((it) => it.outcome === 'faster');
  const measured = findWinningTrial(trials) ?? greatest(gaining, (it) => it.speedup);
  const code = CURE_CODES.find((it) => CURES[it].tune?.includes(measured?.cures[0] ?? ''));
  const untried = cures.filter((it) => !wasTried(it, trials));
  const place = cures.findIndex((it) => wasTried(it, trials));
  return code ? untried.toSpliced(place < 0 ? cures.length : place, 0, { code, measured }) : untried;
}

/** The diff for a cure. If it depends on another cure, that one's lines come first. */
export function buildSampleDiff(cure: Cure): string[] {
  const { sample } = CURES[cure.code];
  return [
    ...(cure.needs ? buildSampleDiff({ code: cure.needs }) : []),
    ...(Array.isArray(sample) ? sample : sample(cure)),
  ];
}
