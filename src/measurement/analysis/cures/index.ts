import { greatest } from 'd3-array';
import { ifKnown } from '../../../common/if-known';
import type { Evidence } from '../evidence';
import type { Finding } from '../findings';
import { isTimed, LEAST_SPEEDUP, type TimedTrial, type Trial, winnerOf } from '../trials';
import { DOUBT_CURES } from './doubts';
import type { CureDetails, CureRecord } from './record';
import { WAITING_CURES } from './waiting';
import { WORK_CURES } from './work';

export type CureCode = keyof typeof DOUBT_CURES | keyof typeof WAITING_CURES | keyof typeof WORK_CURES;

export const CURES: Record<CureCode, CureRecord> = { ...DOUBT_CURES, ...WAITING_CURES, ...WORK_CURES };
export const CURE_CODES = Object.keys(CURES) as CureCode[];

/** A cure as it applies to one recording. */
export interface Cure extends CureDetails {
  code: CureCode;
  /** The most that it can speed the call up, as a factor. Absent where the facts set no limit. */
  mostGain?: number;
  /** Where there is no `mostGain`: the share of the call that goes to what it cures, if that is known. */
  share?: number;
  /** With `share`: the time that would be left, where the facts give one. */
  restMs?: number;
  /** The trial in which --tune measured its gain. It takes the place of those two estimates. */
  measured?: TimedTrial;
}

type Stake = Pick<Finding, 'savedMs' | 'leastMs'>;

/** Past this factor no limit is stated, since what is left is mostly the cured work itself. */
const LARGEST_KNOWN_GAIN = 20;

/** The cure with its possible gain, or nothing if saving all of `savedMs` would gain too little. */
function saving(cure: Cure, { savedMs, leastMs }: Stake, evidence?: Evidence): Cure | undefined {
  if (savedMs === undefined || !evidence) return cure;
  const { totalMs, graphMs } = evidence.breakdown;
  const mostGain = totalMs / Math.max(0, totalMs - savedMs);
  if (!(mostGain >= LEAST_SPEEDUP)) return undefined;
  const share = Math.min(1, savedMs / totalMs);
  const { tune, workers = Infinity, isUnbounded } = CURES[cure.code];
  const restMs = (tune?.includes('reduce-overhead') && graphMs) || totalMs - savedMs;
  if (mostGain <= LARGEST_KNOWN_GAIN)
    return isUnbounded?.(evidence) ? { ...cure, share, restMs } : { ...cure, mostGain };
  return { ...cure, share, restMs: ifKnown(leastMs, (ms) => Math.max(restMs + ms, savedMs / workers)) };
}

export function cureFor(finding: Finding, evidence?: Evidence): Cure | undefined {
  for (const code of CURE_CODES) {
    const details = CURES[code].answers?.(finding, evidence);
    if (details) return saving({ code, ...(details !== true && details) }, finding, evidence);
  }
  return undefined;
}

/** The cures that need no finding. */
export const generalCures = (evidence: Evidence): Cure[] =>
  CURE_CODES.flatMap(
    (code) => saving({ code }, { savedMs: CURES[code].mayHelpMs?.(evidence) ?? 0 }, evidence) ?? [],
  );

const isTriedIn = ({ cures }: Trial, code: CureCode) => cures.some((it) => CURES[code].tune?.includes(it));

export const wasTried = ({ code }: Cure, trials: Trial[]): boolean =>
  trials.some((it) => isTimed(it) && isTriedIn(it, code));

/** Measured gains overrule estimates: the cures that --tune ran are replaced by its best trial, if any gained. */
export function overruled(cures: Cure[], trials: Trial[]): Cure[] {
  const gaining = trials.filter(isTimed).filter((it) => it.outcome === 'faster');
  const measured = winnerOf(trials) ?? greatest(gaining, (it) => it.speedup);
  const code = CURE_CODES.findLast((it) => CURES[it].tune?.includes(measured?.cures[0] ?? ''));
  const untried = cures.filter((it) => !wasTried(it, trials));
  const place = cures.findIndex((it) => wasTried(it, trials));
  return code ? untried.toSpliced(place < 0 ? cures.length : place, 0, { code, measured }) : untried;
}

/** The diff for a cure. If it depends on another cure, that one's lines come first. */
export function sampleOf(cure: Cure): string[] {
  const { sample } = CURES[cure.code];
  return [
    ...(cure.needs ? sampleOf({ code: cure.needs }) : []),
    ...(Array.isArray(sample) ? sample : sample(cure)),
  ];
}
