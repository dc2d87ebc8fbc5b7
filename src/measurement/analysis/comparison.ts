import type { Clock, Run } from '../run';
import type { Analysis } from './analyze';
import { middleRange } from './statistics';

/** CUDA events tick about every half microsecond. */
const RESOLUTION_MS = 0.0005;
/** Below six samples, not even their whole range holds the true median with 95% confidence. */
const SAMPLES_TO_JUDGE = 6;

export const ASPECTS = ['workload', 'input', 'probe', 'output'] as const;
export type Aspect = (typeof ASPECTS)[number];
export type Likeness = 'same' | 'different' | 'unknown';

/** A run against the baseline. */
export interface Comparison {
  /** The wall clock, where the events of either run missed work. */
  clock: 'eventMs' | 'wallMs';
  /** The baseline's median over this run's. Absent where either is zero. */
  speedup?: number;
  verdict: 'faster' | 'slower' | 'within-noise' | 'noise-unknown';
  likeness: Record<Aspect, Likeness>;
  /** Only a hint, for where fingerprints are missing: anyone can rename a workload. */
  namesDiffer: boolean;
}

/** The width of the middle half of the samples, as a share of their median. */
export function spreadOf({ samples, median }: Clock): number | undefined {
  if (!samples || samples.length < 2) return undefined;
  const [low, high] = middleRange(samples);
  const spread = (high - low) / median;
  return Number.isFinite(spread) ? spread : undefined;
}

/**
 * The middle half of the samples, or the median's 95% confidence interval where few samples make that
 * wider. The interval alone would overclaim: runs in a row share heat and clocks, so are not independent.
 */
function noiseBand({ samples, min, p95 }: Clock): [low: number, high: number] {
  if (!samples) return [min, p95];
  const count = samples.length;
  const confidenceShare = 0.5 - (0.98 * Math.sqrt(count) + 0.5) / count;
  return middleRange(samples, Math.max(0, Math.min(0.25, confidenceShare)));
}

function verdictOf(baseline: Run, run: Run, clock: Comparison['clock']): Comparison['verdict'] {
  const [baselineLow, baselineHigh] = noiseBand(baseline[clock]);
  const [low, high] = noiseBand(run[clock]);
  if (Math.max(low - baselineHigh, baselineLow - high) <= RESOLUTION_MS) return 'within-noise';
  if ([baseline, run].some((it) => (it.sampleCount ?? Infinity) < SAMPLES_TO_JUDGE)) return 'noise-unknown';
  return high < baselineLow ? 'faster' : 'slower';
}

function likenessOf(a: string | undefined, b: string | undefined): Likeness {
  if (!a || !b) return 'unknown';
  return a.toLowerCase() === b.toLowerCase() ? 'same' : 'different';
}

export function compare(baseline: Analysis, other: Analysis): Comparison {
  const [a, b] = [baseline.run, other.run];
  const clock = [baseline, other].some((it) => it.lesson.kind === 'missed-work') ? 'wallMs' : 'eventMs';
  const speedup = a[clock].median / b[clock].median;
  // Any script may write a summary, so two summaries need not come from the same one.
  const bothSummaries = a.source === 'summary' && b.source === 'summary';
  return {
    clock,
    speedup: speedup > 0 && Number.isFinite(speedup + 1 / speedup) ? speedup : undefined,
    verdict: verdictOf(a, b, clock),
    likeness: {
      workload: likenessOf(a.workload.fingerprint, b.workload.fingerprint),
      input: likenessOf(a.workload.inputFingerprint, b.workload.inputFingerprint),
      probe: bothSummaries ? 'unknown' : likenessOf(a.source, b.source),
      output: likenessOf(a.output?.sha256, b.output?.sha256),
    },
    namesDiffer: a.workload.name !== b.workload.name,
  };
}
