// Judges the trials of --tune. A trial times the code with and without a cure, and compares the two outputs.
import {
  type OutputDifference,
  type SavedTrial,
  STOPPED,
  type TrialFailure,
  type TrialPair,
} from '../recording/schema/trials';
import { median } from '../recording/statistics';
import { computePairedSpeedup, type Speedup, toFactorAboveOne } from './speedup';

/** Outputs may differ by this share of their size. Half precision and TF32 stay within it. */
export const OUTPUT_TOLERANCE = 0.02;
/** The updates of the weights may differ by more, since rounding moves them far more. A lost update differs by 1. */
const WEIGHTS_TOLERANCE = 0.3;
/** A smaller speed-up is not worth a change of code, and two copies of one model can differ by as much. */
export const LEAST_SPEEDUP = 1.05;

/**
 * Older files mark lines with these helpers as safe to paste, and they are not. The hand-made graph keeps the
 * addresses of weights that have moved, and the others use a private module of PyTorch.
 */
const WITHDRAWN_HELPER = /as_cuda_graph|torch\.utils\._pytree/;

interface TimedResult {
  /** However fast it ran, a trial is `faster` only if its output was checked and agrees. */
  outcome: 'faster' | 'no-gain' | 'slower' | 'output-differs' | 'unverified';
  speedup: number;
  interval?: Speedup['interval'];
  /** The median without the cure. */
  beforeMs: number;
  /** The median with it. */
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
export type Trial = (TimedResult | UntimedTrial) &
  Pick<SavedTrial, 'cures' | 'name' | 'reusable' | 'setupSeconds' | 'memoryMiB'> & {
    /** The Python that applied the cure. */
    lines: string[];
    /** Whether it was faster in its trial and again in a fresh pair, which is the pair that was saved. */
    isWinner: boolean;
    /** Whether it is the best of the trials that gain and leave the output equal to the last bit. */
    isBestExact: boolean;
  };

export type TimedTrial = Trial & TimedResult;

export const isTimed = (trial: Trial): trial is TimedTrial => 'speedup' in trial;

export const findWinningTrial = (trials: Trial[] = []): TimedTrial | undefined =>
  trials.filter(isTimed).find((trial) => trial.isWinner);

/** Lists the timed trials with the winner first, and then the others from the fastest to the slowest. */
export const rankTimedTrials = (trials: Trial[]): TimedTrial[] =>
  trials.filter(isTimed).sort((a, b) => Number(b.isWinner) - Number(a.isWinner) || b.speedup - a.speedup);

/** The winner or, if the tuning stopped before a trial was measured again, the fastest trial that gained. */
export const findFastestGain = (trials: Trial[]): TimedTrial | undefined =>
  rankTimedTrials(trials).find((trial) => trial.outcome === 'faster');

export const areOutputsClose = ({ sameShape, relative = Infinity, weights = 0 }: OutputDifference): boolean =>
  sameShape && relative <= OUTPUT_TOLERANCE && weights <= WEIGHTS_TOLERANCE;

/** How far the outputs are apart, where that is why they disagree. */
export function findOutputMismatch(outputs?: OutputDifference): number | undefined {
  const relative = outputs?.sameShape ? (outputs.relative ?? NaN) : NaN;
  return Number.isFinite(relative) && relative > OUTPUT_TOLERANCE ? relative : undefined;
}

function judgeOutputs(outputs?: OutputDifference): TimedResult['output'] {
  if (!outputs) return 'unverified';
  if (!areOutputsClose(outputs)) return 'differs';
  return outputs.relative || outputs.weights ? 'close' : 'equal';
}

function chooseOutcome(
  verdict: Speedup['verdict'],
  speedup: number,
  output: TimedResult['output'],
): TimedResult['outcome'] {
  if (output === 'differs') return 'output-differs';
  if (toFactorAboveOne(speedup) < LEAST_SPEEDUP) return 'no-gain';
  if (verdict === 'faster') return output === 'unverified' ? 'unverified' : 'faster';
  return verdict === 'slower' ? 'slower' : 'no-gain';
}

function judgePair(pair: TrialPair): TimedResult | UntimedTrial {
  const { failure, failed, beforeMs = [], afterMs = [], outputs, checked } = pair;
  const { speedup, interval, verdict } = computePairedSpeedup(beforeMs, afterMs);
  if (failure || speedup === undefined) return { outcome: 'failed', failure, storedReason: failed };
  const output = judgeOutputs(outputs);
  return {
    outcome: chooseOutcome(verdict, speedup, output),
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

function judgeTrial(saved: SavedTrial): Trial {
  const { cures, name, lines = [], setupSeconds, memoryMiB, skipped, again } = saved;
  const result: TimedResult | UntimedTrial =
    skipped === undefined ? judgePair(again ?? saved) : { outcome: 'skipped', reason: skipped };
  return {
    cures,
    name,
    ...result,
    lines,
    reusable: saved.reusable && !lines.some((line) => WITHDRAWN_HELPER.test(line)),
    setupSeconds,
    memoryMiB,
    // The best of several trials is biased upwards, so only a fresh pair can make it the winner.
    isWinner: again !== undefined && result.outcome === 'faster',
    isBestExact: false,
  };
}

/** The trials keep the order in which they were tried. */
export function judgeTrials(savedTrials: SavedTrial[]): Trial[] {
  const trials = savedTrials.map(judgeTrial);
  const bestExact = rankTimedTrials(trials).find(
    ({ outcome, output }) => outcome === 'faster' && output === 'equal',
  );
  return trials.map((trial) => ({ ...trial, isBestExact: trial === bestExact }));
}

/** How a tuning ended. Only `none-helped` says anything against the cures. */
export type TuningOutcome = 'won' | 'stopped' | 'none-applies' | 'none-ran' | 'unverified' | 'none-helped';

export function judgeTuningOutcome(trials: Trial[]): TuningOutcome {
  if (findWinningTrial(trials)) return 'won';
  const hasOutcome = (outcome: Trial['outcome']) => trials.some((trial) => trial.outcome === outcome);
  const wasStopped = trials.some((trial) => trial.outcome === 'skipped' && trial.reason === STOPPED);
  // A trial that gained would have been measured again, had the tuning run to its end.
  if (wasStopped || hasOutcome('faster')) return 'stopped';
  if (!trials.some(isTimed)) return hasOutcome('failed') ? 'none-ran' : 'none-applies';
  return hasOutcome('unverified') ? 'unverified' : 'none-helped';
}
