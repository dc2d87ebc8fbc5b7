// The figures of two runs side by side, and which of them have moved.
import type { Analysis } from './run-analysis';
import type { Comparison } from './comparison';
import { countRunLaunches } from './mechanisms';

/** A smaller change counts as none. It is relative to the greater value, but absolute for a share. */
const LEAST_MOVE = 0.05;
/** A few launches or kernels more or fewer tell nothing. */
const TELLING_COUNT = 5;

export interface Difference {
  topic: 'launches' | 'idle' | 'work' | 'memory' | 'kernels' | 'cpu' | 'tail';
  kind: 'time' | 'share' | 'size' | 'count';
  values: [was: number, now: number];
  direction: 'less' | 'same' | 'more';
  /** Whether it is worth showing for itself. Other figures only fill the places that are left. */
  isTelling: boolean;
}

/** On a shared GPU, a kernel's time holds the other process's turns too. */
const findUnsharedBreakdown = ({ findings, breakdown }: Analysis) =>
  findings.some(({ code }) => code === 'shared-gpu') ? undefined : breakdown;

/** A figure is left out unless both files have it. */
export function listDifferences(
  before: Analysis,
  after: Analysis,
  { clock, reason }: Comparison,
): Difference[] {
  const measures: [Difference['topic'], Difference['kind'], (it: Analysis) => number | undefined][] = [
    ['launches', 'count', ({ run }) => countRunLaunches(run)],
    ['idle', 'share', (it) => findUnsharedBreakdown(it)?.idleShare],
    ['work', 'time', (it) => findUnsharedBreakdown(it)?.busyMs],
    // A zero would mislead: a CUDA graph allocates nothing in the call, but still holds its memory.
    ['memory', 'size', ({ run }) => run.memory?.callMiB || undefined],
    ['kernels', 'count', ({ run }) => run.kernels && Math.round(run.kernels.count)],
    ['cpu', 'time', ({ run }) => run.submitMs.median],
    ['tail', 'time', ({ run }) => run[clock].p95],
  ];
  return measures.flatMap(([topic, kind, of]): Difference[] => {
    const [was, now] = [of(before), of(after)];
    if (was === undefined || now === undefined) return [];
    const [greater, gap] = [Math.max(was, now), Math.abs(now - was)];
    if (greater < { count: TELLING_COUNT, share: LEAST_MOVE, time: 0, size: 0 }[kind]) return [];
    const hasMoved =
      reason === topic || gap > LEAST_MOVE * { count: 0, share: 1, time: greater, size: greater }[kind];
    const isFiller = topic === 'cpu' || topic === 'tail' || (kind === 'count' && gap < TELLING_COUNT);
    const direction = hasMoved ? (now < was ? 'less' : 'more') : 'same';
    return [
      { topic, kind, values: [was, now], direction, isTelling: topic === 'work' || (hasMoved && !isFiller) },
    ];
  });
}
