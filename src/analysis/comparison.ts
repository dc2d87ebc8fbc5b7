// Compares a run with a baseline: whether the two can be compared, which is faster, and why.
import { sort, subset } from 'd3-array';
import type { Run } from '../recording/run';
import { type DoubtCode, FINDING_CODES } from './findings';
import {
  arePaired,
  compareAspects,
  compareTexts,
  isAfterWithoutBefore,
  judgePairedWork,
  judgeUnpairedWork,
  type Likenesses,
  type WorkVerdict,
} from './likeness';
import { hasHalvedLaunches, isPaddedVersion } from './mechanisms';
import type { Analysis } from './run-analysis';
import {
  type ComparedClock,
  computePairedSpeedup,
  computeUnpairedSpeedup,
  estimateHostShare,
  isNegligibleChange,
  makeUnknownVerdict,
  type Speedup,
  toFactorAboveOne,
  readClock,
} from './speedup';
import { areSizesOfOneWorkload, findSweeps, makeRunKey } from './sweeps';

/** The GPU's idle time varies so much that it is not named as the reason for a change below this share. */
const LEAST_CHANGE_FROM_IDLING = 0.1;
/** Beyond this ratio nobody asks whether the difference is noise. */
const OBVIOUS_RATIO = 1.25;

export interface Comparison extends Speedup {
  /** The verdict, unless the two cannot be compared at all. The report and the films put this into words. */
  outcome: Speedup['verdict'] | 'no-ratio' | 'unlike' | 'unpaired' | 'output-differs';
  /** The doubts of both runs, the gravest first. */
  doubts: DoubtCode[];
  /** Whether such a doubt, or work that may be unlike, qualifies the outcome. */
  isInDoubt: boolean;
  /** What accounts for most of a clear change: the GPU's work, the launches, or other idle time. */
  reason?: 'work' | 'launches' | 'idle';
  /** Whether it is the same code on two GPUs. */
  isOfTwoGpus: boolean;
  /** Whether it is two sizes of one workload. */
  isOfTwoSizes: boolean;
  /** Whether those two sizes come from one recording. */
  isOfOneSweep: boolean;
  /** The events or, if those of either run missed work, the wall clock. */
  clock: ComparedClock;
  /** Whether the two were timed in alternation. */
  paired: boolean;
  likeness: Likenesses;
  /** Whether the ratio compares like with like. */
  work: WorkVerdict;
  /** This is only a hint, for where fingerprints are missing, since anyone can rename a workload. */
  namesDiffer: boolean;
}

/** Runs that stand together share one clock: the pace of scripts, or the wall clock if any events missed work. */
export function chooseCommonClock(analyses: Analysis[]): ComparedClock {
  if (analyses.every(({ run }) => run.freeMs)) return 'freeMs';
  return analyses.some(({ lesson }) => lesson.kind === 'missed-work') ? 'wallMs' : 'eventMs';
}

/** Whether the CPU is the bottleneck of both runs. Their ratio then says as much of the hosts as of the code. */
export function areBothHostBound(analyses: Analysis[], clock: ComparedClock): boolean {
  return analyses.every((analysis) => estimateHostShare(analysis, clock) > 0.5);
}

function findReason(baseline: Analysis, other: Analysis, clock: ComparedClock): Comparison['reason'] {
  const isBaselineSlower = readClock(baseline.run, clock).median > readClock(other.run, clock).median;
  const [slow, fast] = isBaselineSlower ? [baseline, other] : [other, baseline];
  if (!slow.breakdown || !fast.breakdown) return undefined;
  const gapMs = readClock(slow.run, clock).median - readClock(fast.run, clock).median;
  if (slow.breakdown.busyMs - fast.breakdown.busyMs >= gapMs / 2) return 'work';
  if (gapMs < LEAST_CHANGE_FROM_IDLING * readClock(slow.run, clock).median) return undefined;
  return slow.diagnosis.pace === 'launches' && hasHalvedLaunches(slow.run, fast.run) ? 'launches' : 'idle';
}

function chooseOutcome(
  { speedup, verdict }: Speedup,
  work: WorkVerdict,
  paired: boolean,
): Comparison['outcome'] {
  if (speedup === undefined) return 'no-ratio';
  if (work === 'unpaired' || work === 'unlike') return work;
  // The same code recorded apart may round differently, as on another GPU, and its times still compare.
  return work === 'output-differs' && paired ? work : verdict;
}

/** The gravest comes first. Missed work comes last, since the wall clock stands in for the events. */
function listDoubts(analyses: Analysis[]): DoubtCode[] {
  const codes = new Set(analyses.flatMap(({ diagnosis }) => diagnosis.doubts.map(({ code }) => code)));
  return sort(codes, (code) => (code === 'missed-work' ? FINDING_CODES.length : FINDING_CODES.indexOf(code)));
}

function computeSpeedup(
  baseline: Analysis,
  other: Analysis,
  clock: ComparedClock,
  isOfTwoGpus: boolean,
): Speedup {
  if ([baseline, other].some(({ lesson }) => lesson.kind === 'inconsistent-clocks'))
    return makeUnknownVerdict('inconsistent-clocks');
  const isHostBound = areBothHostBound([baseline, other], clock);
  if (arePaired(baseline.run, other.run))
    return computePairedSpeedup(
      readClock(baseline.run, clock).samples ?? [],
      readClock(other.run, clock).samples ?? [],
      isHostBound,
    );
  const speedup = computeUnpairedSpeedup(baseline, other, clock);
  // Where neither GPU is the bottleneck, their times only rank the two hosts.
  return isOfTwoGpus && isHostBound ? makeUnknownVerdict('host-bound', speedup) : speedup;
}

function areInOneSweep(runs: Run[], allRuns: Run[]): boolean {
  return findSweeps(allRuns, (run) => run).some(({ members }) =>
    subset(
      runs.map(makeRunKey),
      members.map(({ item }) => makeRunKey(item)),
    ),
  );
}

/** `allRuns` has every run that was given together with these two. */
export function compareRuns(
  baseline: Analysis,
  other: Analysis,
  allRuns = [baseline.run, other.run],
): Comparison {
  const runs = [baseline.run, other.run];
  const paired = arePaired(baseline.run, other.run);
  const likeness = compareAspects(baseline.run, other.run, allRuns);
  const gpusDiffer = compareTexts(baseline.run.device.name, other.run.device.name) === 'different';
  const isOfTwoGpus = gpusDiffer && likeness.workload !== 'different';
  const isOfTwoSizes = !paired && areSizesOfOneWorkload(runs);

  function judgeWork(): WorkVerdict {
    if (paired) return judgePairedWork(likeness);
    // Two sizes, or the same code on two GPUs, are no "before and after", so any half of a pair may stand for them.
    const isBeforeAndAfter = !isOfTwoSizes && !(gpusDiffer && likeness.workload === 'same');
    const hasStrayHalf =
      baseline.run.pair?.id !== other.run.pair?.id && runs.some((run) => isAfterWithoutBefore(run, allRuns));
    if (isBeforeAndAfter && hasStrayHalf) return 'unpaired';
    const isPadded = !isOfTwoSizes && (isPaddedVersion(baseline, other) || isPaddedVersion(other, baseline));
    return judgeUnpairedWork(likeness, gpusDiffer, isPadded);
  }

  const work = judgeWork();
  const doubts = listDoubts([baseline, other]);
  const clock = chooseCommonClock([baseline, other]);
  const speedup = computeSpeedup(baseline, other, clock, isOfTwoGpus);
  const outcome = chooseOutcome(speedup, work, paired);
  return {
    ...speedup,
    outcome,
    doubts,
    isInDoubt: work === 'unverified' || work === 'unpaired' || doubts.length > 0,
    reason: outcome === 'faster' || outcome === 'slower' ? findReason(baseline, other, clock) : undefined,
    isOfTwoGpus,
    isOfTwoSizes,
    isOfOneSweep: isOfTwoSizes && areInOneSweep(runs, allRuns),
    clock,
    paired,
    likeness,
    work,
    namesDiffer: baseline.run.workload.name !== other.run.workload.name,
  };
}

/** Whether the two times are near enough for a reader to wonder if the difference is noise. */
export const isCloseCall = ({ speedup = 1 }: Comparison): boolean =>
  toFactorAboveOne(speedup) < OBVIOUS_RATIO;

/** Whether a run takes over `percent` longer than the baseline, even at the most favourable end of its interval. */
export function judgeRegression(percent: number, comparison: Comparison): 'yes' | 'no' | 'cannot-tell' {
  const { verdict, interval, speedup = 1, paired, isOfTwoSizes } = comparison;
  const isTooSlow = (ratio: number) => 1 / ratio - 1 > percent / 100;
  if (isOfTwoSizes) return 'cannot-tell';
  if (verdict === 'faster') return 'no';
  if (verdict === 'within-noise') {
    // Runs recorded apart have a wide interval even where their samples agree, so only a pair's interval counts.
    const worstSpeedup = paired && interval ? interval[0] : speedup;
    return isTooSlow(worstSpeedup) && !isNegligibleChange(worstSpeedup) ? 'cannot-tell' : 'no';
  }
  if (!interval || verdict === 'noise-unknown') return 'cannot-tell';
  const [worstSpeedup, bestSpeedup] = interval;
  if (isTooSlow(bestSpeedup)) return 'yes';
  return isTooSlow(worstSpeedup) ? 'cannot-tell' : 'no';
}
