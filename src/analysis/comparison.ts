import { disjoint, sort } from 'd3-array';
import type { Run } from '../recording/run';
import type { Analysis } from './run-analysis';
import { type DoubtCode, FINDING_CODES } from './findings';
import { hasHalvedLaunches, isPaddedVersion } from './mechanisms';
import {
  type ComparedClock,
  toFactorAboveOne,
  estimateHostShare,
  isNegligible,
  type Speedup,
  computeUnpairedSpeedup,
  computePairedSpeedup,
} from './speedup';
import { areSizesOfOneWorkload, isDuplicateRun, findSweeps } from './sweeps';
import { areOutputsClose } from './trials';

/** The GPU's idle time varies so much that it is not named as the reason for a change below this share. */
const LEAST_EXPLAINED = 0.1;

/** Beyond this ratio nobody asks whether the difference is noise. */
const PLAIN_RATIO = 1.25;

export const ASPECTS = ['workload', 'input', 'probe', 'output', 'cache'] as const;
export type Aspect = (typeof ASPECTS)[number];
export type Likeness = 'same' | 'different' | 'unknown';

/** A run against the baseline. */
export interface Comparison extends Speedup {
  /** The verdict, unless the two cannot be compared at all. The report and the films put this into words. */
  outcome: Speedup['verdict'] | 'no-ratio' | 'unlike' | 'unpaired' | 'output-differs';
  /** The doubts of both runs, the gravest first. */
  doubts: DoubtCode[];
  /** Whether such a doubt, or work that may be unlike, qualifies the outcome. */
  isInDoubt: boolean;
  /** The one thing that accounts for most of a clear change, where the recordings show it. */
  reason?: 'work' | 'launches' | 'idle';
  /** The same code on two GPUs. */
  isOfTwoGpus: boolean;
  /** Two sizes of one workload. */
  isOfTwoSizes: boolean;
  /** Those sizes come from one recording. */
  isOfOneSweep: boolean;
  /** The wall clock, where the events of a run missed work. */
  clock: ComparedClock;
  /** Whether the two were timed in alternation. */
  paired: boolean;
  likeness: Record<Aspect, Likeness>;
  /** Whether the ratio compares like with like. `unpaired`: one is the second half of some other pair. */
  work: 'same' | 'unlike' | 'unpaired' | 'output-differs' | 'unverified';
  /** Only a hint, for where fingerprints are missing: anyone can rename a workload. */
  namesDiffer: boolean;
}

function likenessOf(a: string | undefined, b: string | undefined): Likeness {
  if (!a || !b) return 'unknown';
  return a.toLowerCase() === b.toLowerCase() ? 'same' : 'different';
}

function arePaired(a: Run, b: Run): boolean {
  return (
    a.pair !== undefined &&
    a.pair.id === b.pair?.id &&
    a.pair.side !== b.pair.side &&
    a.sampleCount === b.sampleCount
  );
}

/** The second half of a pair, given without its first. It shows a gain over that code, and over no other. */
export function isAfterWithoutBefore({ pair }: Run, among: Run[]): boolean {
  return pair?.side === 'after' && !among.some((it) => it.pair?.id === pair.id && it.pair.side === 'before');
}

function pairedOutput(a: Run, b: Run): Likeness {
  const outputs = a.pair?.outputs;
  if (!outputs) return 'unknown';
  if (areOutputsClose(outputs)) return 'same';
  if (!outputs.sameShape) return 'different';
  // An output that changes with every call cannot be compared with another.
  return [a, b].some((run) => run.output?.check === 'unstable') ? 'unknown' : 'different';
}

/** Runs recorded apart have only hashes. Unequal ones still agree if pairs in `among` tie both to one output. */
function outputApart(a: Run, b: Run, among: Run[]): Likeness {
  const hashOf = (run: Run) => run.output?.sha256;
  const agree = (one: Run, other: Run) => arePaired(one, other) && pairedOutput(one, other) === 'same';
  function hashesCloseTo(run: Run) {
    const halves = among.filter((it) => it.pair && hashOf(it) === hashOf(run));
    return [run, ...among.filter((it) => halves.some((half) => agree(half, it)))].flatMap(
      (it) => hashOf(it) ?? [],
    );
  }
  const byHash = likenessOf(hashOf(a), hashOf(b));
  if (byHash !== 'different') return byHash;
  if (!disjoint(hashesCloseTo(a), hashesCloseTo(b))) return 'same';
  // An older probe hashed less of the result, so its hash can differ from a newer one's for the same output.
  return Boolean(a.output?.hashesAll) === Boolean(b.output?.hashesAll) ? 'different' : 'unknown';
}

/** A probe that does not record the cache's state never flushed it. */
export const readCacheState = (run: Run) =>
  run.conditions?.cache ?? (run.source === 'summary' ? undefined : 'warm');

function workOfPair({ input, output, cache }: Comparison['likeness']): Comparison['work'] {
  // A pair is two versions of the code, and a matching output shows the same task even on converted inputs.
  const aspects = output === 'same' ? [cache] : [cache, input];
  if (aspects.includes('different')) return 'unlike';
  if (output === 'different') return 'output-differs';
  return [...aspects, output].includes('unknown') ? 'unverified' : 'same';
}

function workApart(
  { workload, input, probe, output, cache }: Comparison['likeness'],
  gpusDiffer: boolean,
  isPadded: boolean,
): Comparison['work'] {
  if (probe === 'different' || cache === 'different') return 'unlike';
  // Different code counts as the same task only on one GPU, and only if its input or output is the same.
  if (workload === 'different' && output === 'same' && !gpusDiffer) return 'same';
  if (input === 'different') return isPadded ? 'unverified' : 'unlike';
  if (workload === 'different' && (gpusDiffer || input === 'unknown')) return 'unlike';
  // Rounding alone changes the hash of other code's output, so only the same code must repeat it.
  if (output === 'different' && workload === 'same') return 'output-differs';
  return [workload, input, probe, cache].every((it) => it === 'same') ? 'same' : 'unverified';
}

function reasonOf(baseline: Analysis, other: Analysis, clock: ComparedClock): Comparison['reason'] {
  const [slow, fast] =
    baseline.run[clock].median > other.run[clock].median ? [baseline, other] : [other, baseline];
  const gapMs = slow.run[clock].median - fast.run[clock].median;
  if (!slow.breakdown || !fast.breakdown) return undefined;
  if (slow.breakdown.busyMs - fast.breakdown.busyMs >= gapMs / 2) return 'work';
  if (gapMs < LEAST_EXPLAINED * slow.run[clock].median) return undefined;
  return slow.diagnosis.pace === 'launches' && hasHalvedLaunches(slow.run, fast.run) ? 'launches' : 'idle';
}

function outcomeOf(
  { speedup, verdict }: Speedup,
  work: Comparison['work'],
  paired: boolean,
): Comparison['outcome'] {
  if (speedup === undefined) return 'no-ratio';
  if (work === 'unpaired') return work;
  // The same code recorded apart may round differently, as on another GPU, and its times still compare.
  return work === 'unlike' || (work === 'output-differs' && paired) ? work : verdict;
}

/** The gravest first. Missed work comes last, since the wall clock stands in for the events. */
function doubtsOf(analyses: Analysis[]): DoubtCode[] {
  const found = analyses.flatMap((it) => it.diagnosis.doubts.map(({ code }) => code));
  const codes = new Set(sort(found, (code) => FINDING_CODES.indexOf(code)));
  return codes.delete('missed-work') ? [...codes, 'missed-work'] : [...codes];
}

/** `among` has all the runs that were given with these two. */
export function compareRuns(
  baseline: Analysis,
  other: Analysis,
  among = [baseline.run, other.run],
): Comparison {
  const doubts = doubtsOf([baseline, other]);
  const clock = doubts.includes('missed-work') ? 'wallMs' : 'eventMs';
  const [a, b] = [baseline.run, other.run];
  const paired = arePaired(a, b);
  // Any script may write a summary, so two summaries need not come from the same one.
  const bothSummaries = a.source === 'summary' && b.source === 'summary';
  const likeness: Comparison['likeness'] = {
    workload: likenessOf(a.workload.fingerprint, b.workload.fingerprint),
    input: likenessOf(a.workload.inputFingerprint, b.workload.inputFingerprint),
    probe: bothSummaries ? 'unknown' : likenessOf(a.source, b.source),
    output: paired ? pairedOutput(a, b) : outputApart(a, b, among),
    cache: likenessOf(readCacheState(a), readCacheState(b)),
  };
  const gpusDiffer = likenessOf(a.device.name, b.device.name) === 'different';
  const isOfTwoGpus = gpusDiffer && likeness.workload !== 'different';
  const isOfTwoSizes = !paired && areSizesOfOneWorkload([a, b]);
  // Two sizes, or the same code on two GPUs, are no "before and after", so any half may stand for them.
  const isUnpaired =
    !isOfTwoSizes &&
    !(gpusDiffer && likeness.workload === 'same') &&
    a.pair?.id !== b.pair?.id &&
    [a, b].some((run) => isAfterWithoutBefore(run, among));
  const isPadded = !isOfTwoSizes && (isPaddedVersion(baseline, other) || isPaddedVersion(other, baseline));
  const workIfApart = isUnpaired ? 'unpaired' : workApart(likeness, gpusDiffer, isPadded);
  const work = paired ? workOfPair(likeness) : workIfApart;

  function judge(): Speedup {
    if (doubts.includes('inconsistent-clocks'))
      return { verdict: 'noise-unknown', unknownBecause: 'inconsistent-clocks' };
    const isHostBound = areBothHostBound([baseline, other], clock);
    if (paired) return computePairedSpeedup(a[clock].samples ?? [], b[clock].samples ?? [], isHostBound);
    const apart = computeUnpairedSpeedup(baseline, other, clock);
    const ranksHosts = isOfTwoGpus && isHostBound;
    return ranksHosts ? { ...apart, verdict: 'noise-unknown', unknownBecause: 'host-bound' } : apart;
  }
  const speedup = judge();
  const outcome = outcomeOf(speedup, work, paired);
  return {
    outcome,
    doubts,
    isInDoubt: work === 'unverified' || isUnpaired || doubts.length > 0,
    reason: outcome === 'faster' || outcome === 'slower' ? reasonOf(baseline, other, clock) : undefined,
    isOfTwoGpus,
    isOfTwoSizes,
    isOfOneSweep:
      isOfTwoSizes &&
      findSweeps(among, (run) => run).some(({ members }) =>
        [a, b].every((run) => members.some(({ item }) => isDuplicateRun(item, run))),
      ),
    clock,
    ...speedup,
    paired,
    likeness,
    work,
    namesDiffer: a.workload.name !== b.workload.name,
  };
}

export const isCloseCall = ({ speedup = 1 }: Comparison): boolean => toFactorAboveOne(speedup) < PLAIN_RATIO;

/** Whether the CPU sets the pace of both runs. Their ratio then says as much about the hosts as about the code. */
export function areBothHostBound(analyses: Analysis[], clock: ComparedClock): boolean {
  return analyses.every((analysis) => estimateHostShare(analysis, clock) > 0.5);
}

/** Whether a run takes over `percent` longer than the baseline, even at the most favourable end of its interval. */
export function judgeRegression(
  percent: number,
  { verdict, interval, speedup = 1, paired, isOfTwoSizes }: Comparison,
): 'yes' | 'no' | 'cannot-tell' {
  const exceeds = (speedup: number) => 1 / speedup - 1 > percent / 100;
  if (isOfTwoSizes) return 'cannot-tell';
  if (verdict === 'faster') return 'no';
  // Runs recorded apart have a wide interval even where their samples agree.
  if (verdict === 'within-noise') {
    const worst = paired && interval ? interval[0] : speedup;
    return exceeds(worst) && !isNegligible(worst) ? 'cannot-tell' : 'no';
  }
  if (!interval) return 'cannot-tell';
  if (verdict === 'slower' && exceeds(interval[1])) return 'yes';
  return verdict === 'noise-unknown' || exceeds(interval[0]) ? 'cannot-tell' : 'no';
}
