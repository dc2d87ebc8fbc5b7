// How near work comes to the card's limit. Its floor is the longer of two times: its arithmetic at the card's
// peak rate, and its bytes at the card's bandwidth. Its share of the limit is that floor over its real time.
import { greatest, groups, max, sort, sum } from 'd3-array';
import type { Measurement } from '../recording/schema/measurement';
import { isHostCopy, type OperatorTotal } from '../recording/timeline';
import { type OperatorCost, computeOperatorCost } from './operator-costs';
import { sumWorkMs, TF32_KERNEL } from './work-categories';

export type Peaks = NonNullable<Measurement['peaks']>;
export type PeakName = Exclude<keyof Peaks, 'gbPerSecond'>;

/** Rates are given for a set of work once formulas cover this share of its time. */
const COVERED_SHARE = 0.7;
/** A shorter call of an operator is mostly the start and the end of its kernel, and cannot reach any limit. */
const LARGE_MS = 0.1;
/** No card does more FLOPs than this in the time of moving one byte, so its arithmetic implies a least bandwidth. */
const MOST_FLOPS_A_BYTE = 1000;

/** All the calls of one operator on one set of shapes. */
export interface Operation extends OperatorCost {
  /** The costliest first. */
  rows: [OperatorTotal, ...OperatorTotal[]];
  ms: number;
  isLarge: boolean;
  /** The peak that holds for its arithmetic. */
  precision?: PeakName;
}

export interface Rates extends OperatorCost {
  tflops?: number;
  gbPerSecond: number;
  /** The share of the work's time that has no formula, and so adds nothing to `flops` and `bytes`. */
  uncountedShare: number;
  /** From 0 to 1. Absent, like `bound`, where the card's peaks are unknown. */
  ofLimit?: number;
  bound?: 'compute' | 'memory';
}

function findPeakName(rows: Operation['rows']): PeakName | undefined {
  const [type = ''] = rows[0].types ?? [];
  if (/Half|BFloat16/.test(type)) return 'halfTflops';
  if (type === 'double') return 'fp64Tflops';
  if (type !== 'float') return undefined;
  return rows.some((it) => TF32_KERNEL.test(it.symbol ?? '')) ? 'tf32Tflops' : 'fp32Tflops';
}

/** The work that has a formula, the costliest first. A copy to or from the host has another limit. */
export function listOperations(all: OperatorTotal[]): Operation[] {
  const onCard = sort(all, (it) => -it.sumUs).filter((it) => !isHostCopy(it));
  const alike = groups(onCard, (it) => JSON.stringify([it.operator, it.shapes, it.types, it.args, it.phase]));
  const operations = alike.flatMap(([, part]) => {
    const rows = part as Operation['rows'];
    const [cost, calls, ms] = [computeOperatorCost(rows[0]), sum(rows, (it) => it.calls), sumWorkMs(rows)];
    if (!cost || calls === 0 || ms === 0) return [];
    const [flops, bytes] = [cost.flops * calls, cost.bytes * calls];
    return { rows, ms, flops, bytes, isLarge: ms / calls >= LARGE_MS, precision: findPeakName(rows) };
  });
  return sort(operations, (it) => -it.ms);
}

const computeTflops = (flops: number, ms: number) => flops / ms / 1e9;
const computeGbPerSecond = (bytes: number, ms: number) => bytes / ms / 1e6;

/** A trace holds no peaks, but the card can do at least what its fastest large work did. */
export function estimatePeaks(operations: Operation[]): Peaks {
  const large = operations.filter((it) => it.isLarge);
  const leastBytes = (it: Operation) => Math.max(it.bytes, it.flops / MOST_FLOPS_A_BYTE);
  const peaks: Peaks = { gbPerSecond: max(large, (it) => computeGbPerSecond(leastBytes(it), it.ms)) };
  for (const [precision, alike] of groups(large, (it) => it.precision))
    if (precision) peaks[precision] = max(alike, (it) => computeTflops(it.flops, it.ms));
  return peaks;
}

/** Work that reads from the cache can beat the memory's bandwidth, so no floor is above the real time. */
function computeRooflineTime({ flops, bytes, ms, precision }: Operation, peaks: Peaks) {
  const computeMs = flops && computeTflops(flops, (precision && peaks[precision]) ?? NaN);
  const memoryMs = computeGbPerSecond(bytes, peaks.gbPerSecond ?? NaN);
  const bound: Rates['bound'] = computeMs > memoryMs ? 'compute' : 'memory';
  return { bound, ms: Math.min(ms, Math.max(computeMs, memoryMs)) };
}

/**
 * The joint rates of some operations, within work that takes `workMs` in all. Nothing if they cover too little of
 * that time. The rates are over `elapsedMs`, so idle time and work with no formula lower them. With a `workMs` of
 * 0, the operations stand by themselves.
 */
export function computeRates(
  operations: Operation[],
  workMs: number,
  peaks: Peaks = {},
  elapsedMs = workMs,
): Rates | undefined {
  const total = (key: 'ms' | 'flops' | 'bytes') => sum(operations, (it) => it[key]);
  const [countedMs, flops, bytes] = [total('ms'), total('flops'), total('bytes')];
  if (countedMs === 0 || countedMs < COVERED_SHARE * workMs) return undefined;
  const ms = elapsedMs || countedMs;
  const floors = operations.map((it) => computeRooflineTime(it, peaks));
  const floorMs = floors.reduce((all, it) => all + it.ms, 0);
  const bounds = groups(floors, (it) => it.bound);
  return {
    flops,
    bytes,
    tflops: flops > 0 ? computeTflops(flops, ms) : undefined,
    gbPerSecond: computeGbPerSecond(bytes, ms),
    uncountedShare: workMs && Math.max(0, 1 - countedMs / workMs),
    ...(floorMs > 0 && {
      ofLimit: Math.min(1, floorMs / ms),
      bound: greatest(bounds, ([, those]) => sum(those, (it) => it.ms))?.[0],
    }),
  };
}
