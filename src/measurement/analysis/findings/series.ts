import type { Clock } from '../../run';
import { formatDuration } from '../../../common/units';
import { median, middleRange } from '../statistics';
import { counted, type Finding, finding } from './finding';

const ENOUGH_SAMPLES = 10;
const DRIFT_SHARE = 0.05;
const NOISY_MIDDLE_SHARE = 0.1;
const NOISY_TAIL_SHARE = 0.25;
/** Differences this small are the jitter of a launch, however large a share of the time they are. */
const JITTER_MS = 0.005;

function middleSpread(samples: readonly number[]): number {
  const [low, high] = middleRange(samples);
  return high - low;
}

function exceeds(differenceMs: number, share: number, clock: Clock): boolean {
  return differenceMs > Math.max(share * clock.median, JITTER_MS);
}

function drift(clock: Clock): Finding[] {
  if (!clock.samples) return [];
  const third = Math.floor(clock.samples.length / 3);
  const first = clock.samples.slice(0, third);
  const last = clock.samples.slice(-third);
  const [early, late] = [median(first), median(last)];
  const change = Math.abs(late - early);
  const scatter = (middleSpread(first) + middleSpread(last)) / 2;
  if (!exceeds(change, DRIFT_SHARE, clock) || change <= scatter) return [];
  const advice =
    late < early
      ? 'The warm-up was too short: raise --warmup.'
      : 'The GPU may be heating up, or the work growing: raise --warmup until the times settle.';
  const fact = `The median moved from ${formatDuration(early)} in the first third of the runs to ${formatDuration(late)} in the last.`;
  return [finding('drift', fact, advice, late < early ? 'warm-up' : undefined)];
}

function scatterEvidence(clock: Clock): string | undefined {
  if (!clock.samples) {
    if (!exceeds(clock.p95 - clock.median, NOISY_TAIL_SHARE, clock)) return undefined;
    return `One run in twenty took ${formatDuration(clock.p95)} or more, against a median of ${formatDuration(clock.median)}`;
  }
  const [low, high] = middleRange(clock.samples);
  if (!exceeds(high - low, NOISY_MIDDLE_SHARE, clock)) return undefined;
  return `The middle half of the runs took from ${formatDuration(low)} to ${formatDuration(high)}`;
}

function noise(clock: Clock): Finding[] {
  const evidence = scatterEvidence(clock);
  if (!evidence) return [];
  const cure = 'Stop other work on the CPU and the GPU, and raise --samples.';
  return [finding('noisy', `${evidence}, so the median is uncertain.`, cure)];
}

/** Reasons to trust the median of `clock` less. */
export function seriesFindings(clock: Clock, sampleCount: number | undefined): Finding[] {
  if (sampleCount === undefined || sampleCount >= ENOUGH_SAMPLES) return [...drift(clock), ...noise(clock)];
  const fact = `With ${counted(sampleCount, 'timed run')}, the median may be chance.`;
  return [finding('few-samples', fact, `Take at least ${ENOUGH_SAMPLES}: raise --samples or --budget.`)];
}
