import { mean } from 'd3-array';
import type { Clock, Run } from '../recording/run';
import { median } from '../recording/statistics';

const SLOW_RUN = 1.5;
/** The median misleads once the mean is this far above it. */
const MISLEADING = { share: 0.25, ms: 0.05 };

export interface SlowTail {
  slowRuns: number;
  /** The median of the slow runs. */
  slowMs: number;
  meanMs: number;
  /** Where they come at a fixed interval, in runs. */
  every?: number;
  /** Whether the CPU was held for most of the extra time. */
  where: 'cpu' | 'gpu';
}

export function findSlowTail(
  { submitMs, batch }: Run,
  { samples = [], median: usualMs }: Clock,
): SlowTail | undefined {
  const misleads = (ms = 0) =>
    usualMs > 0 && ms - usualMs > Math.max(MISLEADING.share * usualMs, MISLEADING.ms);
  const meanMs = mean(samples) ?? 0;
  if (!misleads(meanMs)) return undefined;
  // A run below the mean does not pull it up, and beside long stalls it is only jitter.
  const slow = samples.flatMap((ms, run) => (ms > Math.max(SLOW_RUN * usualMs, meanMs) ? [run] : []));
  // A single slow run may be chance, unless the batch's mean is high too.
  if (slow.length < (misleads(batch?.wallMs) ? 1 : 2)) return undefined;
  const intervals = new Set(slow.slice(1).map((run, index) => run - (slow[index] ?? 0)));
  const [interval = 1] = intervals;
  // If only the first runs are slow, the warm-up was too short, and `drift` reports that.
  if (slow.length > 1 && slow.at(-1) === slow.length - 1) return undefined;
  const inSlowRuns = (series: readonly number[] = []) => median(slow.map((run) => series[run] ?? 0));
  const slowMs = inSlowRuns(samples);
  return {
    slowRuns: slow.length,
    slowMs,
    meanMs,
    every: slow.length > 2 && intervals.size === 1 && interval > 1 ? interval : undefined,
    where: inSlowRuns(submitMs.samples) - submitMs.median > (slowMs - usualMs) / 2 ? 'cpu' : 'gpu',
  };
}
