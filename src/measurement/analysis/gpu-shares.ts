// What fills the GPU's time: by sort of work, by phase of a training step and by layer.
import { greatest, groups } from 'd3-array';
import { eventsIn, PHASES } from '../timeline';
import type { Evidence } from './evidence';
import { costlyFarOperationsOf } from './findings/far-from-limit';
import { layersOf } from './layers';
import { ratesOf } from './limits';
import { msOf, sortOf } from './work-sorts';

/** From this share of its limit, an operation has little left to gain. */
const NEAR = 0.8;

function operatorShares({ operators = [], operations = [], peaks }: Partial<Evidence> = {}) {
  return groups(operators, sortOf)
    .map(([name, part]) => {
      // The costliest operator of this sort, and its inputs.
      const { operator, shapes, types } = greatest(part, (it) => it.sumUs) ?? {};
      const [count, sumMs] = [eventsIn(part), msOf(part)];
      const own = operations.filter((it) => sortOf(it.rows[0]) === name);
      const share = sumMs / msOf(operators) || 0;
      return { name, count, sumMs, share, operator, shapes, types, ...ratesOf(own, sumMs, peaks) };
    })
    .sort((a, b) => b.sumMs - a.sumMs);
}

function arithmeticOf(evidence: Evidence) {
  const [far, wholeMs] = [new Set(costlyFarOperationsOf(evidence)), msOf(evidence.operators)];
  return evidence.operations.flatMap((it) => {
    const rates = ratesOf([it], 0, evidence.peaks);
    if (!rates?.tflops) return [];
    const about = { name: sortOf(it.rows[0]), share: it.ms / wholeMs, isFar: far.has(it) };
    return { ...it, ...rates, ...about, tflops: rates.tflops, isNear: (rates.ofLimit ?? 0) >= NEAR };
  });
}

export function gpuSharesOf(evidence?: Evidence) {
  const { operators: rows = [], peaks, layers } = evidence ?? {};
  const phases = PHASES.map((name) => {
    const sumMs = msOf(rows.filter((it) => (it.phase ?? 'forward') === name));
    return { name, sumMs, share: sumMs / msOf(rows) || 0 };
  });
  const isTraining = rows.some((it) => it.phase === 'backward');
  return {
    /** The costliest first. Empty where the file has no timeline. */
    operators: operatorShares(evidence),
    /** Only of a training step, in its order. */
    stepPhases: isTraining ? phases.filter((it) => it.sumMs > 0) : undefined,
    layers: layersOf(layers),
    /** The operations with counted arithmetic, the costliest first. */
    arithmetic: evidence ? arithmeticOf(evidence) : [],
    /** Only where they can be trusted. */
    peaks,
    /** The rates of the whole call. */
    limit: evidence?.limit,
  };
}

export type GpuShares = ReturnType<typeof gpuSharesOf>;
export type OperatorShare = GpuShares['operators'][number];
