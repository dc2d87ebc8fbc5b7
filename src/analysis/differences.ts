// Sets the figures of two measurements side by side, such as their launches and memory, and says which have changed.
import type { Comparison } from './comparison';
import { hasFinding } from './findings';
import { countRunLaunches } from './mechanisms';
import type { Analysis } from './run-analysis';
import { readClock } from './speedup';

/** A smaller change counts as none. For a time or a size it is a share of the greater value. */
const LEAST_CHANGE = 0.05;
/** A smaller count of launches or kernels tells nothing, and nor does a smaller change in that count. */
const LEAST_COUNT = 5;

export interface Difference {
  /** `work` is the GPU's busy time, `cpu` the submit time, and `tail` the p95. */
  topic: 'launches' | 'idle' | 'work' | 'memory' | 'kernels' | 'cpu' | 'tail';
  kind: 'time' | 'share' | 'size' | 'count';
  values: [was: number, now: number];
  direction: 'less' | 'same' | 'more';
  /** Whether it is worth showing for itself. Other figures only fill the places that are left. */
  isTelling: boolean;
}

type Figure = [Difference['topic'], Difference['kind'], read: (analysis: Analysis) => number | undefined];

/** On a shared GPU a kernel's time holds the other process's turns too, so the breakdown is of no use. */
const findUnsharedBreakdown = (analysis: Analysis) =>
  hasFinding(analysis, 'shared-gpu') ? undefined : analysis.breakdown;

/** A figure is left out unless both files have it. */
export function listDifferences(
  before: Analysis,
  after: Analysis,
  { clock, reason }: Comparison,
): Difference[] {
  const figures: Figure[] = [
    ['launches', 'count', ({ run }) => countRunLaunches(run)],
    ['idle', 'share', (analysis) => findUnsharedBreakdown(analysis)?.idleShare],
    ['work', 'time', (analysis) => findUnsharedBreakdown(analysis)?.busyMs],
    // A zero would mislead: a CUDA graph allocates nothing in the call, but still holds its memory.
    ['memory', 'size', ({ run }) => run.memory?.callMiB || undefined],
    ['kernels', 'count', ({ run }) => run.kernels && Math.round(run.kernels.count)],
    ['cpu', 'time', ({ run }) => run.submitMs.median],
    ['tail', 'time', ({ run }) => readClock(run, clock).p95],
  ];
  return figures.flatMap(([topic, kind, read]): Difference[] => {
    const was = read(before);
    const now = read(after);
    if (was === undefined || now === undefined) return [];
    const greater = Math.max(was, now);
    const leastValue = { count: LEAST_COUNT, share: LEAST_CHANGE, time: 0, size: 0 }[kind];
    if (greater < leastValue) return [];

    const gap = Math.abs(now - was);
    const leastGap = LEAST_CHANGE * { count: 0, share: 1, time: greater, size: greater }[kind];
    const hasChanged = reason === topic || gap > leastGap;
    const isMinor = topic === 'cpu' || topic === 'tail' || (kind === 'count' && gap < LEAST_COUNT);
    const direction = hasChanged ? (now < was ? 'less' : 'more') : 'same';
    const isTelling = topic === 'work' || (hasChanged && !isMinor);
    return [{ topic, kind, values: [was, now], direction, isTelling }];
  });
}
