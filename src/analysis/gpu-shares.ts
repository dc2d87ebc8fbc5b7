// What fills the GPU's time: by sort of work, by phase of a training step and by layer.
import { greatest, groups } from 'd3-array';
import { countEvents, PHASES } from '../recording/timeline';
import type { Evidence } from './evidence';
import { listCostlyFarOperations } from './findings/far-from-limit';
import { listCostlyLayers } from './layers';
import { computeRates } from './roofline';
import { sumWorkMs, categorizeWork } from './work-categories';

/** From this share of its limit, an operation has little left to gain. */
const NEAR = 0.8;

function operatorShares({ operators = [], operations = [], peaks }: Partial<Evidence> = {}) {
  return groups(operators, categorizeWork)
    .map(([name, part]) => {
      // The costliest operator of this sort, and its inputs.
      const { operator, shapes, types } = greatest(part, (it) => it.sumUs) ?? {};
      const [count, sumMs] = [countEvents(part), sumWorkMs(part)];
      const own = operations.filter((it) => categorizeWork(it.rows[0]) === name);
      const share = sumMs / sumWorkMs(operators) || 0;
      return { name, count, sumMs, share, operator, shapes, types, ...computeRates(own, sumMs, peaks) };
    })
    .sort((a, b) => b.sumMs - a.sumMs);
}

function arithmeticOf(evidence: Evidence) {
  const [far, wholeMs] = [new Set(listCostlyFarOperations(evidence)), sumWorkMs(evidence.operators)];
  return evidence.operations.flatMap((it) => {
    const rates = computeRates([it], 0, evidence.peaks);
    if (!rates?.tflops) return [];
    const about = { name: categorizeWork(it.rows[0]), share: it.ms / wholeMs, isFar: far.has(it) };
    return { ...it, ...rates, ...about, tflops: rates.tflops, isNear: (rates.ofLimit ?? 0) >= NEAR };
  });
}

export function computeGpuShares(evidence?: Evidence) {
  const { operators: rows = [], peaks, layers } = evidence ?? {};
  const phases = PHASES.map((name) => {
    const sumMs = sumWorkMs(rows.filter((it) => (it.phase ?? 'forward') === name));
    return { name, sumMs, share: sumMs / sumWorkMs(rows) || 0 };
  });
  const isTraining = rows.some((it) => it.phase === 'backward');
  return {
    /** The costliest first. Empty where the file has no timeline. */
    operators: operatorShares(evidence),
    /** Only of a training step, in its order. */
    stepPhases: isTraining ? phases.filter((it) => it.sumMs > 0) : undefined,
    layers: listCostlyLayers(layers),
    /** The operations with counted arithmetic, the costliest first. */
    arithmetic: evidence ? arithmeticOf(evidence) : [],
    /** Only where they can be trusted. */
    peaks,
    /** The rates of the whole call. */
    limit: evidence?.limit,
  };
}

export type GpuShares = ReturnType<typeof computeGpuShares>;
export type OperatorShare = GpuShares['operators'][number];
