// Computes the speed-up of one run over another, and whether noise could explain it. A pair, whose two sides were
// timed in alternation, can show far smaller differences than two runs that were recorded apart.
import { sort } from 'd3-array';
import type { Clock, Run } from '../recording/run';
import { computeMedianInterval, computeMiddleRange, median } from '../recording/statistics';
import type { Breakdown } from './breakdown';
import { HELD_SHARE } from './clocks';

/** CUDA events tick about every half microsecond. */
const EVENT_RESOLUTION_MS = 0.0005;
/** A smaller share of difference counts as none, however well it is measured. */
const LEAST_DIFFERENCE = 0.01;
/** The same for a CPU-bound pair, since two copies of one such model differ by up to 1.6%. */
const LEAST_HOST_DIFFERENCE = 0.02;
/** Two times are not called equal if they may differ by more than this factor. */
const WIDEST_TIE = 1.1;
/** The two medians must confirm a pair's speed-up. For 8× from the rounds, they must differ by 8^(1/3) = 2×. */
const LEAST_SHARE_IN_MEDIANS = 1 / 3;
/** Below six samples, not even their whole range holds the true median with 95% confidence. */
const SAMPLES_TO_JUDGE = 6;
const PAIR_CONFIDENCE = 0.99;
/** From one process to the next, the GPU's part of the same code's time varies by this share. */
const GPU_VARIATION = 0.01;
/** The host's part varies far more. */
const HOST_VARIATION = 0.3;
/** A call that returns early waits for the host only until its first launch, which takes this long at most. */
const FIRST_LAUNCH_MS = 0.1;

export type ComparedClock = 'eventMs' | 'wallMs' | 'freeMs';

/** Only a script has `freeMs`, and it is compared only where every run has it. */
export const readClock = (run: Run, clock: ComparedClock): Clock => run[clock] ?? run.eventMs;

type Range = [low: number, high: number];

interface TimedRun {
  run: Run;
  breakdown?: Breakdown;
}

export interface Speedup {
  /** The baseline's time divided by this run's. It is absent where either is zero. */
  speedup?: number;
  /** For a pair, the 99% interval. Otherwise the range that noise, or a rerun in a new process, could give. */
  interval?: Range;
  verdict: 'faster' | 'slower' | 'within-noise' | 'noise-unknown';
  /** Why the verdict is `noise-unknown`. */
  unknownBecause?:
    | 'few-samples'
    /** The difference is no larger than that between two processes that run the same code. */
    | 'recorded-apart'
    | 'inconsistent-clocks'
    /** The samples scatter too widely to show either a difference or a tie. */
    | 'wide-spread'
    /** The rounds of a pair show a difference that its two medians do not. */
    | 'medians-disagree'
    /** Two GPUs are compared, but their hosts decide both times. */
    | 'host-bound';
}

/** By what factor two times differ, whichever is the longer: 2 for a speed-up of 2, and for one of 0.5. */
export const toFactorAboveOne = (speedup: number): number => Math.max(speedup, 1 / speedup);

const isUsableRatio = (ratio: number) => ratio > 0 && Number.isFinite(ratio) && Number.isFinite(1 / ratio);
const canBeTie = (speedup: number) => toFactorAboveOne(speedup) <= WIDEST_TIE;
export const isNegligibleChange = (speedup: number, isHostBound = false): boolean =>
  toFactorAboveOne(speedup) < 1 + (isHostBound ? LEAST_HOST_DIFFERENCE : LEAST_DIFFERENCE);

/** The share of a call's time that the host's speed decides. */
export function estimateHostShare({ run, breakdown }: TimedRun, clock: ComparedClock): number {
  if (breakdown) return breakdown.idleShare;
  const heldShare = run.submitMs.median / readClock(run, clock).median || 0;
  return heldShare >= HELD_SHARE ? 1 : Math.min(heldShare, FIRST_LAUNCH_MS / readClock(run, clock).median);
}

/**
 * The middle half of the samples, or the median's 95% confidence interval where few samples make that wider. The
 * interval alone would claim too much, since runs in a row share heat and clocks, and are not independent.
 */
function computeNoiseBand({ samples, min, p95 }: Clock): Range {
  if (!samples) return [min, p95];
  // By the normal approximation, the interval reaches 0.98 √n ranks to each side of the median.
  const shareBelowInterval = 0.5 - (0.98 * Math.sqrt(samples.length) + 0.5) / samples.length;
  return computeMiddleRange(samples, Math.max(0, Math.min(0.25, shareBelowInterval)));
}

/** The noise band, and that band widened to where a rerun in a new process might put the median. */
function computeBands(timed: TimedRun, clock: ComparedClock): { noise: Range; process: Range } {
  const noise = computeNoiseBand(readClock(timed.run, clock));
  const medianMs = readClock(timed.run, clock).median;
  const variationMs = medianMs * (GPU_VARIATION + HOST_VARIATION * estimateHostShare(timed, clock));
  return {
    noise,
    process: [Math.min(noise[0], medianMs - variationMs), Math.max(noise[1], medianMs + variationMs)],
  };
}

export function makeUnknownVerdict(
  unknownBecause: Speedup['unknownBecause'],
  ratios: Pick<Speedup, 'speedup' | 'interval'> = {},
): Speedup {
  return { ...ratios, verdict: 'noise-unknown', unknownBecause };
}

const hasOverlap = (a: Range, b: Range) => Math.max(a[0] - b[1], b[0] - a[1]) <= EVENT_RESOLUTION_MS;

/** For two runs that were recorded apart. */
export function computeUnpairedSpeedup(baseline: TimedRun, other: TimedRun, clock: ComparedClock): Speedup {
  const baselineMs = readClock(baseline.run, clock).median;
  const otherMs = readClock(other.run, clock).median;
  const baselineBands = computeBands(baseline, clock);
  const otherBands = computeBands(other, clock);
  const speedup = baselineMs / otherMs;
  const interval: Range = [
    baselineBands.process[0] / otherBands.process[1],
    baselineBands.process[1] / otherBands.process[0],
  ];
  const usableInterval = interval.every(isUsableRatio) ? interval : undefined;
  const ratios = isUsableRatio(speedup) ? { speedup, interval: usableInterval } : {};

  const isInNoise = hasOverlap(baselineBands.noise, otherBands.noise) || isNegligibleChange(speedup);
  const isClose = canBeTie(speedup) || Math.abs(baselineMs - otherMs) <= EVENT_RESOLUTION_MS;
  if (isInNoise && isClose) return { ...ratios, verdict: 'within-noise' };
  const hasFewSamples = [baseline, other].some(({ run }) => (run.sampleCount ?? Infinity) < SAMPLES_TO_JUDGE);
  if (hasFewSamples) return makeUnknownVerdict('few-samples', ratios);
  if (isInNoise) return makeUnknownVerdict('wide-spread', ratios);
  if (hasOverlap(baselineBands.process, otherBands.process))
    return makeUnknownVerdict('recorded-apart', ratios);
  return { ...ratios, verdict: speedup > 1 ? 'faster' : 'slower' };
}

/**
 * For a pair. The two runs of a round met the same host and the same heat, in random order. So the rounds' ratios
 * are judged, by their median, whose interval needs no assumption about their distribution.
 */
export function computePairedSpeedup(
  baselineMs: readonly number[],
  otherMs: readonly number[],
  isHostBound = false,
): Speedup {
  const logRatios = baselineMs
    .map((ms, round) => Math.log(ms / (otherMs[round] ?? NaN)))
    .filter(Number.isFinite);
  if (logRatios.length === 0) return makeUnknownVerdict('few-samples');
  const speedup = Math.exp(median(logRatios));
  const logInterval = computeMedianInterval(sort(logRatios), PAIR_CONFIDENCE);
  if (!logInterval) return makeUnknownVerdict('few-samples', { speedup });
  const interval: Range = [Math.exp(logInterval[0]), Math.exp(logInterval[1])];
  const ratios = { speedup, interval };

  const isClear = (interval[0] > 1 || interval[1] < 1) && !isNegligibleChange(speedup, isHostBound);
  if (!isClear && interval.every(canBeTie)) return { ...ratios, verdict: 'within-noise' };
  if (!isClear) return makeUnknownVerdict('wide-spread', ratios);
  // The two medians are what a reader sees, so no verdict may go against them.
  const shareInMedians = Math.log(median(baselineMs) / median(otherMs)) / Math.log(speedup);
  if (shareInMedians < LEAST_SHARE_IN_MEDIANS) return makeUnknownVerdict('medians-disagree', ratios);
  return { ...ratios, verdict: speedup > 1 ? 'faster' : 'slower' };
}
