import { sort } from 'd3-array';
import type { Clock, Run } from '../recording/run';
import type { Breakdown } from './breakdown';
import { HELD_SHARE } from './clocks';
import { median, computeMedianInterval, computeMiddleRange } from '../recording/statistics';

/** CUDA events tick about every half microsecond. */
const RESOLUTION_MS = 0.0005;
/** A smaller difference counts as none, however well it is measured. */
const LEAST_DIFFERENCE = 0.01;
/** The same for a pair whose pace the CPU sets: two copies of one such model differ by up to 1.6%. */
const LEAST_HOST_DIFFERENCE = 0.02;
/** Two times are not called equal if they may differ by more than this factor. */
const WIDEST_TIE = 1.1;
/** The ratio of a pair's medians must show this share of its speed-up, on a log scale. */
const BORNE_OUT = 1 / 3;
/** Below six samples, not even their whole range holds the true median with 95% confidence. */
const SAMPLES_TO_JUDGE = 6;
const CONFIDENCE = 0.99;
/** How much the same code's time varies between processes: the GPU's part of it, and the host's part. */
const GPU_VARIATION = 0.01;
const HOST_VARIATION = 0.3;

export type ComparedClock = 'eventMs' | 'wallMs';
type Range = [low: number, high: number];

interface TimedRun {
  run: Run;
  breakdown?: Breakdown;
}

export interface Speedup {
  /** The baseline's time over this run's. Absent where either is zero. */
  speedup?: number;
  /** For a pair, the 99% interval. Otherwise what noise and another process could make of the speed-up. */
  interval?: Range;
  verdict: 'faster' | 'slower' | 'within-noise' | 'noise-unknown';
  /** Why the verdict is `noise-unknown`. */
  unknownBecause?:
    | 'few-samples'
    | 'recorded-apart'
    | 'inconsistent-clocks'
    | 'wide-spread'
    | 'medians-disagree'
    | 'host-bound';
}

/** By what factor the two times differ, whichever is the longer: 2 for a speed-up of 2, and for one of 0.5. */
export const toFactorAboveOne = (speedup: number) => Math.max(speedup, 1 / speedup);

const isRatio = (value: number) => value > 0 && Number.isFinite(value + 1 / value);
const mayTie = (speedup: number) => toFactorAboveOne(speedup) <= WIDEST_TIE;
export const isNegligible = (speedup: number, isHostBound = false) =>
  toFactorAboveOne(speedup) < 1 + (isHostBound ? LEAST_HOST_DIFFERENCE : LEAST_DIFFERENCE);

/** The share of a call's time that the host's speed decides. */
export function estimateHostShare({ run, breakdown }: TimedRun, clock: ComparedClock): number {
  if (breakdown) return breakdown.idleShare;
  const heldShare = run.submitMs.median / run[clock].median || 0;
  return heldShare >= HELD_SHARE ? 1 : Math.min(heldShare, 0.1 / run[clock].median);
}

/**
 * The middle half of the samples, or the median's 95% confidence interval where few samples make that
 * wider. The interval alone would overclaim: runs in a row share heat and clocks, so are not independent.
 */
function computeNoiseBand({ samples, min, p95 }: Clock): Range {
  if (!samples) return [min, p95];
  const count = samples.length;
  const confidenceShare = 0.5 - (0.98 * Math.sqrt(count) + 0.5) / count;
  return computeMiddleRange(samples, Math.max(0, Math.min(0.25, confidenceShare)));
}

/** The noise band, and that band widened to where another process might have put the median. */
function computeBands(side: TimedRun, clock: ComparedClock): Record<'noise' | 'process', Range> {
  const noise = computeNoiseBand(side.run[clock]);
  const medianMs = side.run[clock].median;
  const variationMs = medianMs * (GPU_VARIATION + HOST_VARIATION * estimateHostShare(side, clock));
  return {
    noise,
    process: [Math.min(noise[0], medianMs - variationMs), Math.max(noise[1], medianMs + variationMs)],
  };
}

const makeUnknownVerdict = (
  unknownBecause: Speedup['unknownBecause'],
  ratios: Partial<Speedup> = {},
): Speedup => ({
  ...ratios,
  verdict: 'noise-unknown',
  unknownBecause,
});

const hasOverlap = (a: Range, b: Range) => Math.max(a[0] - b[1], b[0] - a[1]) <= RESOLUTION_MS;

export function computeUnpairedSpeedup(baseline: TimedRun, other: TimedRun, clock: ComparedClock): Speedup {
  const [a, b] = [computeBands(baseline, clock), computeBands(other, clock)];
  const speedup = baseline.run[clock].median / other.run[clock].median;
  const interval: Range = [a.process[0] / b.process[1], a.process[1] / b.process[0]];
  const ratios = isRatio(speedup)
    ? { speedup, interval: interval.every(isRatio) ? interval : undefined }
    : {};
  const isInNoise = hasOverlap(a.noise, b.noise) || isNegligible(speedup);
  const gapMs = Math.abs(baseline.run[clock].median - other.run[clock].median);
  if (isInNoise && (mayTie(speedup) || gapMs <= RESOLUTION_MS)) return { ...ratios, verdict: 'within-noise' };
  const hasFewSamples = [baseline, other].some(({ run }) => (run.sampleCount ?? Infinity) < SAMPLES_TO_JUDGE);
  if (hasFewSamples) return makeUnknownVerdict('few-samples', ratios);
  if (isInNoise) return makeUnknownVerdict('wide-spread', ratios);
  if (hasOverlap(a.process, b.process)) return makeUnknownVerdict('recorded-apart', ratios);
  return { ...ratios, verdict: speedup > 1 ? 'faster' : 'slower' };
}

/**
 * The two runs of a round met the same host and the same heat, in random order. So the rounds'
 * ratios are judged, by their median, whose interval needs no assumption about their distribution.
 */
export function computePairedSpeedup(
  baseline: readonly number[],
  other: readonly number[],
  isHostBound = false,
): Speedup {
  const logRatios = baseline.map((ms, round) => Math.log(ms / (other[round] ?? NaN))).filter(Number.isFinite);
  if (logRatios.length === 0) return makeUnknownVerdict('few-samples');
  const speedup = Math.exp(median(logRatios));
  const interval = computeMedianInterval(sort(logRatios), CONFIDENCE)?.map(Math.exp) as Range | undefined;
  if (!interval) return makeUnknownVerdict('few-samples', { speedup });
  const ratios = { speedup, interval };
  const isClear = (interval[0] > 1 || interval[1] < 1) && !isNegligible(speedup, isHostBound);
  if (!isClear && interval.every(mayTie)) return { ...ratios, verdict: 'within-noise' };
  if (!isClear) return makeUnknownVerdict('wide-spread', ratios);
  // The two medians are what a reader sees, so no verdict may go against them.
  const shownShare = Math.log(median(baseline) / median(other)) / Math.log(speedup);
  if (shownShare < BORNE_OUT) return makeUnknownVerdict('medians-disagree', ratios);
  return { ...ratios, verdict: speedup > 1 ? 'faster' : 'slower' };
}
