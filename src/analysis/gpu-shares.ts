// Divides the GPU's time in three ways: by category of work, by phase of a training step, and by layer.
import { greatest, group, groups } from 'd3-array';
import { countEvents, type OperatorTotal, type Phase, PHASES } from '../recording/timeline';
import type { CallFacts } from './call-facts';
import { listCostlyFarOperations } from './findings/far-from-limit';
import { type Layer, listCostlyLayers } from './layers';
import { computeRates, type Operation, type Peaks, type Rates } from './roofline';
import { categorizeWork, sumWorkMs } from './work-categories';

/** From this share of its limit, an operation has little left to gain. */
const NEAR_SHARE_OF_LIMIT = 0.8;

/** One category of work, such as "matmul". The operator, shapes and types are those of its costliest row. */
export interface OperatorShare extends Partial<Rates>, Pick<OperatorTotal, 'operator' | 'shapes' | 'types'> {
  name: string;
  /** How many kernels or copies it has. */
  count: number;
  sumMs: number;
  share: number;
}

/** An operation whose FLOPs were counted. */
export interface ArithmeticShare extends Operation, Rates {
  /** Its category of work. */
  name: string;
  share: number;
  tflops: number;
  /** It is costly, and runs far below the card's limit. */
  isFar: boolean;
  /** It runs close to the card's limit. */
  isNear: boolean;
}

/** Each `share` is of the GPU's time. The lists are empty where the file has no timeline. */
export interface GpuShares {
  /** The costliest category comes first. */
  operators: OperatorShare[];
  /** The phases in their order, if the call is a training step. */
  stepPhases?: { name: Phase; sumMs: number; share: number }[];
  layers: Layer[];
  /** The costliest operation comes first. */
  arithmetic: ArithmeticShare[];
  /** The card's peak rates, where they can be trusted. */
  peaks?: Peaks;
  /** The rates of the whole call, in which the GPU's idle time counts too. */
  limit?: Rates;
}

function listOperatorShares({ operators, operations, peaks }: CallFacts): OperatorShare[] {
  const allWorkMs = sumWorkMs(operators);
  const operationsByCategory = group(operations, (operation) => categorizeWork(operation.rows[0]));
  const shares = groups(operators, categorizeWork).map(([name, rows]) => {
    const { operator, shapes, types } = greatest(rows, (row) => row.sumUs) ?? {};
    const sumMs = sumWorkMs(rows);
    const counted = operationsByCategory.get(name) ?? [];
    const totals = { name, count: countEvents(rows), sumMs, share: sumMs / allWorkMs || 0 };
    return { ...totals, operator, shapes, types, ...computeRates(counted, sumMs, peaks) };
  });
  return shares.sort((a, b) => b.sumMs - a.sumMs);
}

function listArithmeticShares(facts: CallFacts): ArithmeticShare[] {
  const farOperations = new Set(listCostlyFarOperations(facts));
  const allWorkMs = sumWorkMs(facts.operators);
  return facts.operations.flatMap((operation) => {
    const rates = computeRates([operation], 0, facts.peaks);
    if (!rates?.tflops) return [];
    return {
      ...operation,
      ...rates,
      name: categorizeWork(operation.rows[0]),
      share: operation.ms / allWorkMs,
      tflops: rates.tflops,
      isFar: farOperations.has(operation),
      isNear: (rates.ofLimit ?? 0) >= NEAR_SHARE_OF_LIMIT,
    };
  });
}

function listStepPhases({ operators }: CallFacts): GpuShares['stepPhases'] {
  if (!operators.some((row) => row.phase === 'backward')) return undefined;
  return PHASES.flatMap((name) => {
    const sumMs = sumWorkMs(operators.filter((row) => (row.phase ?? 'forward') === name));
    return sumMs > 0 ? { name, sumMs, share: sumMs / sumWorkMs(operators) } : [];
  });
}

export function computeGpuShares(facts: CallFacts): GpuShares {
  const { operators, operations, layers, peaks, callMs } = facts;
  return {
    operators: listOperatorShares(facts),
    stepPhases: listStepPhases(facts),
    layers: listCostlyLayers(layers),
    arithmetic: listArithmeticShares(facts),
    peaks,
    limit: computeRates(operations, sumWorkMs(operators), peaks, callMs),
  };
}
