// Reasons to trust the median less.
import type { Clock } from '../../recording/run';
import { median, computeMiddleRange } from '../../recording/statistics';
import type { Known } from './known';

const ENOUGH_SAMPLES = 10;
const DRIFT_SHARE = 0.05;
const NOISY_MIDDLE_SHARE = 0.1;
const NOISY_TAIL_SHARE = 0.25;
/** Differences this small are the jitter of a launch, however large a share of the time they are. */
const JITTER_MS = 0.005;

function middleSpread(samples: readonly number[]): number {
  const [low, high] = computeMiddleRange(samples);
  return high - low;
}

const exceeds = (differenceMs: number, share: number, clock: Clock) =>
  differenceMs > Math.max(share * clock.median, JITTER_MS);

export function detectFewSamples({ run }: Known) {
  const runs = run?.sampleCount ?? Infinity;
  return runs < ENOUGH_SAMPLES && { runs, enough: ENOUGH_SAMPLES };
}

export function detectDrift(known: Known) {
  const { clock } = known;
  if (!clock?.samples || detectFewSamples(known)) return undefined;
  const third = Math.floor(clock.samples.length / 3);
  const [first, last] = [clock.samples.slice(0, third), clock.samples.slice(-third)];
  const [earlyMs, lateMs] = [median(first), median(last)];
  const change = Math.abs(lateMs - earlyMs);
  const isDrift =
    exceeds(change, DRIFT_SHARE, clock) && change > (middleSpread(first) + middleSpread(last)) / 2;
  return isDrift && { earlyMs, lateMs, cause: lateMs < earlyMs ? ('warm-up' as const) : undefined };
}

/** The range is the middle half of the samples or, where a file has none, from the median to the p95. */
export function detectNoise(known: Known) {
  const { clock } = known;
  if (!clock || detectFewSamples(known)) return undefined;
  const [lowMs, highMs] = clock.samples ? computeMiddleRange(clock.samples) : [clock.median, clock.p95];
  const share = clock.samples ? NOISY_MIDDLE_SHARE : NOISY_TAIL_SHARE;
  return exceeds(highMs - lowMs, share, clock) && { lowMs, highMs, isMiddle: clock.samples !== undefined };
}
