// Computes how near some work comes to the card's limit, by the roofline model.
//
// The least time of the work is the longer of two: its arithmetic at the card's peak rate, and its bytes at the
// card's bandwidth. Its share of the limit is that least time divided by its real time.
import { greatest, groups, max, sort, sum } from 'd3-array';
import type { Measurement } from '../recording/schema/measurement';
import { isHostCopy, type OperatorTotal } from '../recording/timeline';
import { computeOperatorCost, type OperatorCost } from './operator-costs';
import { sumWorkMs, TF32_KERNEL } from './work-categories';

export type Peaks = NonNullable<Measurement['peaks']>;
/** The peak for arithmetic in one precision, such as "halfTflops". */
export type PeakName = Exclude<keyof Peaks, 'gbPerSecond'>;

/** Rates are given for some work only if its FLOPs and bytes can be counted for this share of its time. */
const LEAST_COUNTED_SHARE = 0.7;
/** From this share of the GPU's time, work with no formula lowers the call's rates enough to be mentioned. */
const NOTABLE_UNCOUNTED_SHARE = 0.05;
/** A shorter call of an operator is mostly the start and the end of its kernel, and cannot reach any limit. */
const LARGE_CALL_MS = 0.1;
/** No card does more FLOPs than this in the time of moving one byte, so its arithmetic implies a least bandwidth. */
const MOST_FLOPS_PER_BYTE = 1000;

/** All the calls of one operator on one set of shapes, with their FLOPs and bytes added up. */
export interface Operation extends OperatorCost {
  /** One row for each of its kernels, the costliest first. */
  rows: [OperatorTotal, ...OperatorTotal[]];
  ms: number;
  /** Whether one call is long enough to come near a limit. */
  isLarge: boolean;
  /** The peak that holds for its arithmetic. */
  precision?: PeakName;
}

export interface Rates extends OperatorCost {
  tflops?: number;
  gbPerSecond: number;
  /** The share of the work's time that has no formula, and so adds nothing to `flops` and `bytes`. */
  uncountedShare: number;
  /** The share of the card's limit, from 0 to 1. It is absent, like `bound`, where the card's peaks are unknown. */
  ofLimit?: number;
  /** Which of the card's two limits holds for most of the work. */
  bound?: 'compute' | 'memory';
}

export const hasNotableUncountedWork = ({ uncountedShare }: Rates): boolean =>
  uncountedShare >= NOTABLE_UNCOUNTED_SHARE;

function findPeakName(rows: Operation['rows']): PeakName | undefined {
  const [type = ''] = rows[0].types ?? [];
  if (/Half|BFloat16/.test(type)) return 'halfTflops';
  if (type === 'double') return 'fp64Tflops';
  if (type !== 'float') return undefined;
  return rows.some((row) => TF32_KERNEL.test(row.symbol ?? '')) ? 'tf32Tflops' : 'fp32Tflops';
}

/** The work whose FLOPs and bytes can be counted, the costliest first. */
export function listOperations(allRows: OperatorTotal[]): Operation[] {
  // A copy to or from the host is limited by the bus, and not by the card.
  const cardRows = sort(allRows, (row) => -row.sumUs).filter((row) => !isHostCopy(row));
  const byInputs = groups(cardRows, (row) =>
    JSON.stringify([row.operator, row.shapes, row.types, row.args, row.phase]),
  );
  const operations = byInputs.flatMap(([, group]) => {
    const rows = group as Operation['rows'];
    const costPerCall = computeOperatorCost(rows[0]);
    const calls = sum(rows, (row) => row.calls);
    const ms = sumWorkMs(rows);
    if (!costPerCall || calls === 0 || ms === 0) return [];
    return {
      rows,
      ms,
      flops: costPerCall.flops * calls,
      bytes: costPerCall.bytes * calls,
      isLarge: ms / calls >= LARGE_CALL_MS,
      precision: findPeakName(rows),
    };
  });
  return sort(operations, (operation) => -operation.ms);
}

const computeTflops = (flops: number, ms: number) => flops / ms / 1e9;
const computeGbPerSecond = (bytes: number, ms: number) => bytes / ms / 1e6;

/** The time of so many FLOPs at a peak rate. It is NaN if there are any FLOPs and the peak is unknown. */
export const computeArithmeticMs = (flops: number, peakTflops = NaN) => flops && flops / peakTflops / 1e9;
/** The time of moving so many bytes at the card's bandwidth. It is NaN if that is unknown. */
export const computeMemoryMs = (bytes: number, { gbPerSecond = NaN }: Peaks) => bytes / gbPerSecond / 1e6;

/** A trace holds no peaks, but the card can do at least what its fastest large work did. */
export function estimatePeaks(operations: Operation[]): Peaks {
  const large = operations.filter((operation) => operation.isLarge);
  const bandwidths = large.map(({ bytes, flops, ms }) =>
    computeGbPerSecond(Math.max(bytes, flops / MOST_FLOPS_PER_BYTE), ms),
  );
  const peaks: Peaks = { gbPerSecond: max(bandwidths) };
  for (const [precision, members] of groups(large, (operation) => operation.precision))
    if (precision) peaks[precision] = max(members, ({ flops, ms }) => computeTflops(flops, ms));
  return peaks;
}

function computeRooflineTime({ flops, bytes, ms, precision }: Operation, peaks: Peaks) {
  const arithmeticMs = computeArithmeticMs(flops, precision && peaks[precision]);
  const memoryMs = computeMemoryMs(bytes, peaks);
  const bound: Rates['bound'] = arithmeticMs > memoryMs ? 'compute' : 'memory';
  // Work that reads from the cache can beat the memory's bandwidth, so the real time caps the least time.
  return { bound, leastMs: Math.min(ms, Math.max(arithmeticMs, memoryMs)) };
}

/**
 * The joint rates of some operations that are part of work taking `workMs`, or nothing if they cover too little of
 * it. The rates are over `elapsedMs`, so idle time and uncounted work lower them. With a `workMs` of 0, the
 * operations stand by themselves.
 */
export function computeRates(
  operations: Operation[],
  workMs: number,
  peaks: Peaks = {},
  elapsedMs = workMs,
): Rates | undefined {
  const countedMs = sum(operations, (operation) => operation.ms);
  if (countedMs === 0 || countedMs < LEAST_COUNTED_SHARE * workMs) return undefined;
  const flops = sum(operations, (operation) => operation.flops);
  const bytes = sum(operations, (operation) => operation.bytes);
  const ms = elapsedMs || countedMs;
  const rates = {
    flops,
    bytes,
    tflops: flops > 0 ? computeTflops(flops, ms) : undefined,
    gbPerSecond: computeGbPerSecond(bytes, ms),
    uncountedShare: workMs && Math.max(0, 1 - countedMs / workMs),
  };

  const rooflineTimes = operations.map((operation) => computeRooflineTime(operation, peaks));
  // A missing peak makes a time NaN. Unlike d3's sum, this addition keeps it, and no limit is then given.
  const leastMs = rooflineTimes.reduce((total, time) => total + time.leastMs, 0);
  if (!leastMs) return rates;
  const byBound = groups(rooflineTimes, (time) => time.bound);
  const [bound] = greatest(byBound, ([, times]) => sum(times, (time) => time.leastMs)) ?? [];
  return { ...rates, ofLimit: Math.min(1, leastMs / ms), bound };
}

/** The arithmetic intensity in FLOP per byte, which is an operation's place on a roofline's horizontal axis. */
export function computeIntensity({ flops, bytes }: Pick<Operation, 'flops' | 'bytes'>): number {
  return flops / bytes;
}
