// The rules for findings that make the median less certain: few runs, drift and scatter.
import type { Clock } from '../../recording/run';
import { computeMiddleRange, median } from '../../recording/statistics';
import type { CallFacts } from '../call-facts';
import type { Finding } from './types';

const ENOUGH_SAMPLES = 10;
/** The times drift if the first and the last third of the runs differ by this share of the median. */
const DRIFT_SHARE = 0.05;
/** The times are noisy if the middle half of the samples spreads over this share of the median. */
const NOISY_MIDDLE_SHARE = 0.1;
/** The median means nothing if usual calls differ by this factor, and by more than cold caches explain. */
const FAR_APART = { factor: 2, ms: 1 };
/** In a file with no samples, they are noisy if the p95 exceeds the median by this share. */
const NOISY_TAIL_SHARE = 0.25;
/** Differences this small are the jitter of a launch, however large a share of the time they are. */
const JITTER_MS = 0.005;

function measureMiddleWidth(samples: readonly number[]): number {
  const [low, high] = computeMiddleRange(samples);
  return high - low;
}

const isBeyondShare = (differenceMs: number, share: number, clock: Clock) =>
  differenceMs > Math.max(share * clock.median, JITTER_MS);

const isFarApart = (lowMs: number, highMs: number) =>
  highMs >= Math.max(FAR_APART.factor * lowMs, lowMs + FAR_APART.ms);

export function detectFewSamples({ run }: CallFacts): Finding<'few-samples'> | undefined {
  const runs = run?.sampleCount ?? Infinity;
  return runs < ENOUGH_SAMPLES ? { code: 'few-samples', runs, enough: ENOUGH_SAMPLES } : undefined;
}

export function detectDrift(facts: CallFacts): Finding<'drift'> | undefined {
  const { clock, run, breakdown } = facts;
  if (!clock?.samples || detectFewSamples(facts)) return undefined;
  const isOfCpu = breakdown?.starved !== undefined;
  // The batch follows the timed runs. Its calls can overlap on the GPU, but each still needs the CPU's time.
  const batchMs = run?.batch?.wallMs;
  if (run && batchMs && isFarApart(batchMs, run.submitMs.median))
    return {
      code: 'drift',
      cause: 'warm-up',
      earlyMs: clock.median,
      lateMs: batchMs,
      isOfCpu,
      voidsMedian: true,
    };
  const third = Math.floor(clock.samples.length / 3);
  const earlyRuns = clock.samples.slice(0, third);
  const lateRuns = clock.samples.slice(-third);
  const earlyMs = median(earlyRuns);
  const lateMs = median(lateRuns);
  const changeMs = Math.abs(lateMs - earlyMs);
  // A change that is no larger than the scatter within each third is only noise.
  const scatterMs = (measureMiddleWidth(earlyRuns) + measureMiddleWidth(lateRuns)) / 2;
  if (!isBeyondShare(changeMs, DRIFT_SHARE, clock) || changeMs <= scatterMs) return undefined;
  return { code: 'drift', earlyMs, lateMs, isOfCpu, cause: lateMs < earlyMs ? 'warm-up' : undefined };
}

export function detectNoise(facts: CallFacts): Finding<'noisy'> | undefined {
  const { clock } = facts;
  if (!clock || detectFewSamples(facts)) return undefined;
  const [lowMs, highMs] = clock.samples ? computeMiddleRange(clock.samples) : [clock.median, clock.p95];
  const noisyShare = clock.samples ? NOISY_MIDDLE_SHARE : NOISY_TAIL_SHARE;
  if (!isBeyondShare(highMs - lowMs, noisyShare, clock)) return undefined;
  const isMiddle = clock.samples !== undefined;
  return { code: 'noisy', lowMs, highMs, isMiddle, voidsMedian: isMiddle && isFarApart(lowMs, highMs) };
}
