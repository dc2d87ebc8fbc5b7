// Finds runs that are so slow, and so many, that the median hides how long the calls take on average.
import { mean, pairs } from 'd3-array';
import type { Clock, Run } from '../recording/run';
import { median } from '../recording/statistics';

/** A run is slow if it takes this many times the median. */
const SLOW_RUN_FACTOR = 1.5;
/**
 * The median misleads once the mean is above it by this share, and by this time. A script gets a larger share,
 * because its validation and its checkpoints are expected to be slow.
 */
const MISLEADING_GAP = { share: 0.25, shareInScript: 1, ms: 0.05 };

export interface SlowTail {
  /** How many runs are slow. */
  slowRuns: number;
  /** The median of the slow runs. */
  slowMs: number;
  /** A run that takes longer than this is slow. */
  slowAboveMs: number;
  /** The mean of all the runs. */
  meanMs: number;
  /** Their period, where they are regular: 5 means every fifth run. */
  every?: number;
  /** It is `cpu` if the CPU was held for most of the extra time. A loop that runs free does not show that. */
  where?: 'cpu' | 'gpu';
}

function findPeriod(runIndexes: number[]): number | undefined {
  const [gap, ...laterGaps] = pairs(runIndexes, (earlier, later) => later - earlier);
  const isRegular = laterGaps.length > 0 && laterGaps.every((laterGap) => laterGap === gap);
  return isRegular && gap !== 1 ? gap : undefined;
}

/** Gives nothing if no run is slow. */
export function findSlowRuns({ submitMs, freeMs }: Run, clock: Clock): SlowTail | undefined {
  const { samples = [], median: usualMs } = clock;
  const meanMs = mean(samples) ?? 0;
  // A run below the mean does not pull it up, and beside long stalls it is only jitter.
  const slowAboveMs = Math.max(SLOW_RUN_FACTOR * usualMs, meanMs);
  const slowIndexes = samples.flatMap((ms, index) => (ms > slowAboveMs ? [index] : []));
  const slowRuns = slowIndexes.length;
  // If only the first runs are slow, the warm-up was too short, and the finding `drift` reports that.
  if (slowRuns === 0 || (slowRuns > 1 && slowIndexes.at(-1) === slowRuns - 1)) return undefined;

  const findSlowMedian = (series: readonly number[] = []) =>
    median(slowIndexes.map((index) => series[index] ?? 0));
  const slowMs = findSlowMedian(samples);
  const isOnCpu = findSlowMedian(submitMs.samples) - submitMs.median > (slowMs - usualMs) / 2;
  return {
    slowRuns,
    slowMs,
    slowAboveMs,
    meanMs,
    every: findPeriod(slowIndexes),
    where: freeMs ? undefined : isOnCpu ? 'cpu' : 'gpu',
  };
}

export function findSlowTail(run: Run, clock: Clock): SlowTail | undefined {
  const usualMs = clock.median;
  const leastShare = run.script ? MISLEADING_GAP.shareInScript : MISLEADING_GAP.share;
  const isFarAboveMedian = (ms = 0) =>
    usualMs > 0 && ms - usualMs > Math.max(leastShare * usualMs, MISLEADING_GAP.ms);
  const tail = findSlowRuns(run, clock);
  // A single slow run may be chance, unless the mean of the separate batch of calls is high too.
  const leastRuns = isFarAboveMedian(run.batch?.wallMs) ? 1 : 2;
  return tail && isFarAboveMedian(tail.meanMs) && tail.slowRuns >= leastRuns ? tail : undefined;
}
