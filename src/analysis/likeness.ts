// Judges whether two runs do the same work, so that the ratio of their times may be called a speed-up.
import { disjoint } from 'd3-array';
import type { Run } from '../recording/run';
import { areOutputsClose } from './trials';

export const ASPECTS = ['workload', 'input', 'probe', 'output', 'cache'] as const;
export type Aspect = (typeof ASPECTS)[number];
export type Likeness = 'same' | 'different' | 'unknown';
export type Likenesses = Record<Aspect, Likeness>;

export type WorkVerdict =
  | 'same'
  /** The runs do different jobs, or were timed in different ways. */
  | 'unlike'
  /** One of them is the second half of some other pair. */
  | 'unpaired'
  | 'output-differs'
  /** Nothing shows either that the work is the same or that it differs. */
  | 'unverified';

export function compareTexts(a: string | undefined, b: string | undefined): Likeness {
  if (!a || !b) return 'unknown';
  return a.toLowerCase() === b.toLowerCase() ? 'same' : 'different';
}

/** Whether the runs are the two halves of one pair, and so were timed in alternation. */
export function arePaired(a: Run, b: Run): boolean {
  return (
    a.pair !== undefined &&
    a.pair.id === b.pair?.id &&
    a.pair.side !== b.pair.side &&
    a.sampleCount === b.sampleCount
  );
}

/** The second half of a pair shows a gain over its own first half, and over no other code. */
export function isAfterWithoutBefore({ pair }: Run, allRuns: Run[]): boolean {
  if (pair?.side !== 'after') return false;
  return !allRuns.some((other) => other.pair?.id === pair.id && other.pair.side === 'before');
}

function comparePairedOutputs(a: Run, b: Run): Likeness {
  const difference = a.pair?.outputs;
  if (!difference) return 'unknown';
  if (areOutputsClose(difference)) return 'same';
  if (!difference.sameShape) return 'different';
  // An output that changes with every call cannot be compared with another.
  return [a, b].some((run) => run.output?.check === 'unstable') ? 'unknown' : 'different';
}

/** The hash of this run's output, and those of all the outputs that some pair has shown to be close to it. */
function listCloseHashes(run: Run, allRuns: Run[]): string[] {
  const sameOutput = allRuns.filter((other) => other.pair && other.output?.sha256 === run.output?.sha256);
  const closeOutput = allRuns.filter((other) =>
    sameOutput.some((half) => arePaired(half, other) && comparePairedOutputs(half, other) === 'same'),
  );
  return [run, ...closeOutput].flatMap(({ output }) => output?.sha256 ?? []);
}

/** Runs that were recorded apart have only hashes. Unequal ones still agree if pairs tie both to one output. */
function compareUnpairedOutputs(a: Run, b: Run, allRuns: Run[]): Likeness {
  const byHash = compareTexts(a.output?.sha256, b.output?.sha256);
  if (byHash !== 'different') return byHash;
  if (!disjoint(listCloseHashes(a, allRuns), listCloseHashes(b, allRuns))) return 'same';
  // A hash of only the tensors differs from a hash of the whole result, even for the same output.
  return Boolean(a.output?.hashesAll) === Boolean(b.output?.hashesAll) ? 'different' : 'unknown';
}

/** A probe that does not record the state of the L2 cache never flushed it. A summary does not say. */
export const readCacheState = (run: Run) =>
  run.conditions?.cache ?? (run.source === 'summary' ? undefined : 'warm');

export function compareAspects(a: Run, b: Run, allRuns: Run[]): Likenesses {
  // Any script may write a summary, so two summaries need not come from the same one.
  const areSummaries = a.source === 'summary' && b.source === 'summary';
  return {
    workload: compareTexts(a.workload.fingerprint, b.workload.fingerprint),
    input: compareTexts(a.workload.inputFingerprint, b.workload.inputFingerprint),
    probe: areSummaries ? 'unknown' : compareTexts(a.source, b.source),
    output: arePaired(a, b) ? comparePairedOutputs(a, b) : compareUnpairedOutputs(a, b, allRuns),
    cache: compareTexts(readCacheState(a), readCacheState(b)),
  };
}

export function judgePairedWork({ input, output, cache }: Likenesses): WorkVerdict {
  // A pair is two versions of the code, and a matching output shows the same task even on converted inputs.
  const mustMatch = output === 'same' ? [cache] : [cache, input];
  if (mustMatch.includes('different')) return 'unlike';
  if (output === 'different') return 'output-differs';
  return [...mustMatch, output].includes('unknown') ? 'unverified' : 'same';
}

/** `isPadded` says that one run is the other with its unaligned sizes padded, which changes its input. */
export function judgeUnpairedWork(likeness: Likenesses, gpusDiffer: boolean, isPadded: boolean): WorkVerdict {
  const { workload, input, probe, output, cache } = likeness;
  if (probe === 'different' || cache === 'different') return 'unlike';
  // Different code counts as the same task only on one GPU, and only if its input or output is the same.
  if (workload === 'different' && output === 'same' && !gpusDiffer) return 'same';
  if (input === 'different') return isPadded ? 'unverified' : 'unlike';
  if (workload === 'different' && (gpusDiffer || input === 'unknown')) return 'unlike';
  // Rounding alone changes the hash of other code's output, so only the same code must repeat it.
  if (output === 'different' && workload === 'same') return 'output-differs';
  return [workload, input, probe, cache].every((aspect) => aspect === 'same') ? 'same' : 'unverified';
}
