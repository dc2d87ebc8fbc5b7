import { greatest } from 'd3-array';
import {
  type OutputDifference,
  type SavedTrial,
  STOPPED,
  type TrialFailure,
  type TrialPair,
} from '../recording/schema/trials';
import { toFactorAboveOne, type Speedup, computePairedSpeedup } from './speedup';
import { median } from '../recording/statistics';

/** How far outputs may differ, as a share of their size. Half precision and TF32 stay within it. */
export const OUTPUT_TOLERANCE = 0.02;
/** The same for the updates of the weights, which rounding moves far more. A lost update differs by 1. */
const WEIGHTS_TOLERANCE = 0.3;
/** A smaller speed-up is not worth a change of code, and two copies of one model can differ by as much. */
export const LEAST_SPEEDUP = 1.05;

interface Timed {
  /** However fast it ran, a trial is `faster` only if its output was checked and agrees. */
  outcome: 'faster' | 'no-gain' | 'slower' | 'output-differs' | 'unverified';
  speedup: number;
  interval?: Speedup['interval'];
  /** Medians. */
  beforeMs: number;
  afterMs: number;
  output: 'equal' | 'close' | 'differs' | 'unverified';
  /** The largest difference of the outputs, as a share of their size. */
  error?: number;
  outputs?: TrialPair['outputs'];
  checked?: TrialPair['checked'];
}

export type UntimedTrial =
  /** The reason is a sentence in English, or STOPPED. */
  | { outcome: 'skipped'; reason: string }
  /** `storedReason` is the sentence that an older file holds. A trial that only lacks times has no `failure`. */
  | { outcome: 'failed'; failure?: TrialFailure; storedReason?: string };

/** A judged trial. Where it was measured again, its figures are those of the fresh pair. */
export type Trial = (Timed | UntimedTrial) &
  Pick<SavedTrial, 'cures' | 'name' | 'reusable' | 'setupSeconds' | 'memoryMiB'> & {
    lines: string[];
    /** Faster in its trial and again in a fresh pair, which is the pair that was saved. */
    isWinner: boolean;
    /** The fastest of those that gain and leave the output equal to the last bit. */
    isBestExact: boolean;
  };

export type TimedTrial = Trial & Timed;

export const isTimed = (trial: Trial): trial is TimedTrial => 'speedup' in trial;

export const findWinningTrial = (trials: Trial[] = []) => trials.filter(isTimed).find((it) => it.isWinner);

export const areOutputsClose = ({ sameShape, relative = Infinity, weights = 0 }: OutputDifference) =>
  sameShape && relative <= OUTPUT_TOLERANCE && weights <= WEIGHTS_TOLERANCE;

/** How far the outputs are apart, where that is why they disagree. */
export const findOutputMismatch = (outputs?: OutputDifference): number | undefined =>
  outputs?.sameShape && Number.isFinite(outputs.relative) && (outputs.relative ?? 0) > OUTPUT_TOLERANCE
    ? outputs.relative
    : undefined;

function outputOf({ outputs }: TrialPair): Timed['output'] {
  if (!outputs) return 'unverified';
  if (!areOutputsClose(outputs)) return 'differs';
  return outputs.relative || outputs.weights ? 'close' : 'equal';
}

function judgePair(pair: TrialPair): Timed | UntimedTrial {
  const { failure, failed, beforeMs = [], afterMs = [], outputs, checked } = pair;
  const { speedup, interval, verdict } = computePairedSpeedup(beforeMs, afterMs);
  if (failure || speedup === undefined) return { outcome: 'failed', failure, storedReason: failed };
  const output = outputOf(pair);
  const isClear = verdict === 'faster' || verdict === 'slower';
  const pace = isClear && toFactorAboveOne(speedup) >= LEAST_SPEEDUP ? verdict : 'no-gain';
  return {
    outcome:
      output === 'differs' ? 'output-differs' : output === 'unverified' && pace === 'faster' ? output : pace,
    speedup,
    interval,
    beforeMs: median(beforeMs),
    afterMs: median(afterMs),
    output,
    error: outputs?.relative,
    outputs,
    checked,
  };
}

/**
 * Older files call these helpers safe. The hand-made graph keeps the addresses of weights that have moved, and
 * the others use a private module of PyTorch.
 */
const WITHDRAWN_HELPER = /as_cuda_graph|torch\.utils\._pytree/;

/** In the order in which they were tried. */
export function judgeTrials(saved: SavedTrial[]): Trial[] {
  const trials = saved.map((trial): Trial => {
    const { cures, name, lines = [], setupSeconds, memoryMiB, skipped, again } = trial;
    const reusable = trial.reusable && !lines.some((line) => WITHDRAWN_HELPER.test(line));
    const result: Timed | UntimedTrial =
      skipped === undefined ? judgePair(again ?? trial) : { outcome: 'skipped', reason: skipped };
    const roles = { isWinner: again !== undefined && result.outcome === 'faster', isBestExact: false };
    return { cures, name, ...result, lines, reusable, setupSeconds, memoryMiB, ...roles };
  });
  const exact = trials.filter(isTimed).filter((it) => it.outcome === 'faster' && it.output === 'equal');
  const bestExact = exact.find((it) => it.isWinner) ?? greatest(exact, (it) => it.speedup);
  return trials.map((trial) => ({ ...trial, isBestExact: trial === bestExact }));
}

/** How a tuning ended. Only `none-helped` says anything against the cures. */
export type TuningOutcome = 'won' | 'stopped' | 'none-applies' | 'none-ran' | 'unverified' | 'none-helped';

export function judgeTuningOutcome(trials: Trial[]): TuningOutcome {
  const has = (outcome: Trial['outcome']) => trials.some((it) => it.outcome === outcome);
  if (findWinningTrial(trials)) return 'won';
  if (has('faster') || trials.some((it) => it.outcome === 'skipped' && it.reason === STOPPED))
    return 'stopped';
  if (!trials.some(isTimed)) return has('failed') ? 'none-ran' : 'none-applies';
  return has('unverified') ? 'unverified' : 'none-helped';
}
