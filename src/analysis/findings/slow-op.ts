// The rule for `slow-op`. It takes the rows that slow-rows.ts picks, and adds the figures for their words and cures.
import { greatest, sum } from 'd3-array';
import { countEvents } from '../../recording/timeline';
import type { CallFacts } from '../call-facts';
import { findLaunchingLine } from '../lines';
import { describeMemoryPasses } from '../memory-passes';
import { listFasterFormats } from '../number-formats';
import { countBytesPerValue } from '../operator-costs';
import {
  computeArithmeticMs,
  computeMemoryMs,
  computeRates,
  type Operation,
  type PeakName,
  type Peaks,
} from '../roofline';
import { categorizeWork, sumWorkMs } from '../work-categories';
import { canFuseAttention, explainAttentionFallback, measureAttentionScores } from './attention';
import { listUnalignedSides, type Rows, selectCategories } from './operator-rows';
import { findSlowRows, findWastedRecomputation, type SlowRows } from './slow-rows';
import type { Finding } from './types';

/** A peak that was not recorded makes a time NaN, and this turns that into "unknown". */
const keepIfKnown = (ms: number) => (ms > 0 ? ms : undefined);

const isConvolution = (operation: Operation) => categorizeWork(operation.rows[0]) === 'convolution';

/** The least time of each faster form of this work: that of its arithmetic or of its bytes, whichever is longer. */
function estimateLeastTimes(
  rows: Rows,
  operations: Operation[],
  peaks: Peaks = {},
  fusedBytes = NaN,
): Finding<'slow-op'>['leastMs'] {
  /** `choosePeak` returns nothing for an operation that the format does not change. */
  function estimateInFormat(
    bytesPerValue: number,
    choosePeak: (operation: Operation) => PeakName | undefined,
  ) {
    if (!computeRates(operations, sumWorkMs(rows))) return undefined;
    const leastTimes = operations.map((operation) => {
      const peakName = choosePeak(operation);
      if (!peakName) return operation.ms;
      const shrinkage = Math.min(1, bytesPerValue / countBytesPerValue(operation.rows[0].types?.[0]));
      const arithmeticMs = computeArithmeticMs(operation.flops, peaks[peakName]);
      return Math.min(
        operation.ms,
        Math.max(arithmeticMs, computeMemoryMs(operation.bytes * shrinkage, peaks)),
      );
    });
    // Work whose FLOPs and bytes cannot be counted is not promised to get any faster.
    const uncountedMs = sumWorkMs(rows) - sum(operations, (operation) => operation.ms);
    // Unlike d3's sum, this addition keeps a NaN.
    return keepIfKnown(leastTimes.reduce((total, ms) => total + ms, uncountedMs));
  }

  return {
    fused: keepIfKnown(computeMemoryMs(fusedBytes, peaks)),
    half: estimateInFormat(2, () => 'halfTflops'),
    tf32: estimateInFormat(4, (operation) => (isConvolution(operation) ? undefined : 'tf32Tflops')),
    // cuDNN runs fp32 convolutions in TF32 by default.
    fp32: estimateInFormat(4, (operation) =>
      isConvolution(operation) && peaks.tf32Tflops ? 'tf32Tflops' : 'fp32Tflops',
    ),
  };
}

function listCostliestUnalignedSides(rows: Rows): number[] {
  const unalignedRows = rows.filter((row) => listUnalignedSides(row).length > 0);
  const costliest = greatest(unalignedRows, (row) => row.sumUs);
  return costliest ? [...new Set(listUnalignedSides(costliest))] : [];
}

function describeSlowOp({ cause, rows, share }: SlowRows, facts: CallFacts): Finding<'slow-op'> {
  const { operators, breakdown, peaks, isCompiled, memory } = facts;
  const slowRows = new Set(rows);
  const operations = facts.operations.filter((operation) => slowRows.has(operation.rows[0]));
  const passes = describeMemoryPasses(rows, operators, facts.work);
  const savedMs = share * (breakdown?.busyMs ?? 0);
  const leastMs = estimateLeastTimes(rows, operations, peaks, passes.leastFusedBytes);
  const isMostly = (category: 'matmul' | 'convolution') =>
    sumWorkMs(selectCategories(rows, category)) > sumWorkMs(rows) / 2;
  const isAttention = cause === 'unfused-attention';
  return {
    code: 'slow-op',
    cause,
    lineId: findLaunchingLine(rows),
    share,
    savedMs,
    leastMs,
    kernels: countEvents(rows),
    // A layout change is recorded under its convolution, whose bytes are not its own.
    bytes: cause === 'layout' ? undefined : computeRates(operations, sumWorkMs(rows))?.bytes,
    trips: passes,
    formats:
      cause === 'fp32' || cause === 'fp64'
        ? listFasterFormats(
            {
              format: cause,
              bound: computeRates(operations, 0, peaks)?.bound,
              callMs: facts.callMs,
              savedMs,
              leastMs,
              isMostlyConvolution: isMostly('convolution'),
            },
            facts.generation,
          )
        : undefined,
    isMostlyMatmul: isMostly('matmul'),
    oddSizes: cause === 'unaligned' ? listCostliestUnalignedSides(rows) : [],
    fallback: isAttention ? explainAttentionFallback(facts) : undefined,
    suitsFusedAttention: isAttention && canFuseAttention(rows, facts),
    scores: isAttention ? measureAttentionScores(rows, memory?.callMiB) : undefined,
    isCompiled,
    freeMiB: memory?.freeMiB,
  };
}

/** One finding for each cause, the costliest first. */
export function detectSlowOps(facts: CallFacts): Finding<'slow-op'>[] {
  return [...findSlowRows(facts), ...findWastedRecomputation(facts)]
    .map((slowRows) => describeSlowOp(slowRows, facts))
    .sort((a, b) => b.savedMs - a.savedMs);
}
