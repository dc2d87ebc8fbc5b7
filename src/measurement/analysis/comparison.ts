import type { Run } from '../run';
import type { Analysis } from './analyze';
import { type ComparedClock, hostShareOf, type Speedup, speedupApart, speedupOfPair } from './speedup';

/** Of the largest value. Half precision and TF32 stay within it, through a whole network. */
export const OUTPUT_TOLERANCE = 0.02;

export const ASPECTS = ['workload', 'input', 'probe', 'output', 'cache'] as const;
export type Aspect = (typeof ASPECTS)[number];
export type Likeness = 'same' | 'different' | 'unknown';

/** A run against the baseline. */
export interface Comparison extends Speedup {
  /** The wall clock, where the events of either run missed work. */
  clock: ComparedClock;
  /** Whether the two were timed in alternation. */
  paired: boolean;
  likeness: Record<Aspect, Likeness>;
  /** Whether the ratio compares like with like. */
  work: 'same' | 'unlike' | 'output-differs' | 'unverified';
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

function pairedOutput(a: Run, b: Run): Likeness {
  const outputs = a.pair?.outputs;
  if (!outputs) return 'unknown';
  if (!outputs.sameShape) return 'different';
  if ((outputs.relative ?? Infinity) <= OUTPUT_TOLERANCE) return 'same';
  // An output that changes with every call cannot be held against another.
  return [a, b].some((run) => run.output?.check === 'unstable') ? 'unknown' : 'different';
}

/** A probe that does not record the cache's state never flushed it. */
export const cacheOf = (run: Run) => run.conditions?.cache ?? (run.source === 'summary' ? undefined : 'warm');

function workOf(
  { workload, input, probe, output, cache }: Comparison['likeness'],
  paired: boolean,
): Comparison['work'] {
  // A pair is two versions of the code, and a matching output shows the same task even on converted inputs.
  const aspects = paired ? [cache, ...(output === 'same' ? [] : [input])] : [workload, input, probe, cache];
  if (aspects.includes('different')) return 'unlike';
  if (output === 'different') return 'output-differs';
  return aspects.includes('unknown') || (paired && output === 'unknown') ? 'unverified' : 'same';
}

export function compare(baseline: Analysis, other: Analysis): Comparison {
  const [a, b] = [baseline.run, other.run];
  const lessons = [baseline.lesson.kind, other.lesson.kind];
  const clock = lessons.includes('missed-work') ? 'wallMs' : 'eventMs';
  const paired = arePaired(a, b);
  const speedup = (): Speedup => {
    if (lessons.includes('inconsistent-clocks'))
      return { verdict: 'noise-unknown', unknownBecause: 'inconsistent-clocks' };
    return paired
      ? speedupOfPair(a[clock].samples ?? [], b[clock].samples ?? [])
      : speedupApart(baseline, other, clock);
  };
  // Any script may write a summary, so two summaries need not come from the same one.
  const bothSummaries = a.source === 'summary' && b.source === 'summary';
  const likeness: Comparison['likeness'] = {
    workload: likenessOf(a.workload.fingerprint, b.workload.fingerprint),
    input: likenessOf(a.workload.inputFingerprint, b.workload.inputFingerprint),
    probe: bothSummaries ? 'unknown' : likenessOf(a.source, b.source),
    output: paired ? pairedOutput(a, b) : likenessOf(a.output?.sha256, b.output?.sha256),
    cache: likenessOf(cacheOf(a), cacheOf(b)),
  };
  return {
    clock,
    ...speedup(),
    paired,
    likeness,
    work: workOf(likeness, paired),
    namesDiffer: a.workload.name !== b.workload.name,
  };
}

/** Then their ratio follows the hosts' speed as much as the code's or the GPUs'. */
export function hostDecidesBoth(analyses: Analysis[], clock: ComparedClock): boolean {
  return analyses.every((analysis) => hostShareOf(analysis, clock) > 0.5);
}

/** Whether a run takes over `percent` longer than the baseline, even at the kindest end of its interval. */
export function isSlowerBy(percent: number, { verdict, interval }: Comparison): 'yes' | 'no' | 'cannot-tell' {
  const exceeds = (speedup: number) => 1 / speedup - 1 > percent / 100;
  if (verdict === 'faster' || verdict === 'within-noise') return 'no';
  if (!interval) return 'cannot-tell';
  if (verdict === 'slower' && exceeds(interval[1])) return 'yes';
  return verdict === 'noise-unknown' || exceeds(interval[0]) ? 'cannot-tell' : 'no';
}
