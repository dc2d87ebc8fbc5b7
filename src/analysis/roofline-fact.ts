// Chooses the operations that a roofline chart of a call should show, and the card's limits that apply to them.
import { type Finding, findFinding } from './findings';
import type { ArithmeticShare, GpuShares } from './gpu-shares';
import type { PeakName } from './roofline';

/** An operation with a smaller share of the GPU's time would be printed as 0%, and is left out. */
const LEAST_SHARE = 0.005;
/** Half precision is worth pointing out only if the card's peak in it is higher by this factor. */
const CLEARLY_HIGHER_PEAK = 1.5;

/** An operation whose share of the card's limit is known. */
export type RatedOperation = ArithmeticShare & { ofLimit: number };

export interface RooflineFact {
  /** The operation that runs far from its limit, or else the costliest one. */
  top: RatedOperation & { precision: PeakName };
  /** The other operations in the same precision, the costliest first. */
  others: RatedOperation[];
  /** The card's peak in that precision. */
  peakTflops: number;
  gbPerSecond: number;
  /** The peak in half precision, where `top` has reached its own peak and only a shorter format can help. */
  halfPeakTflops?: number;
}

function chooseTopOperation(rated: RatedOperation[], waste: Finding[]): RatedOperation | undefined {
  const finding = findFinding(waste, 'far-from-limit');
  const named = rated.find(({ isFar, rows }) => isFar && rows[0].shapes === finding?.work.shapes);
  // The finding sums up all the far work of one category. Its figures are used, so that each has one value.
  if (finding && named) return { ...named, share: finding.share, ofLimit: finding.ofLimit };
  return rated.find(({ isFar }) => isFar) ?? rated[0];
}

export function findRooflineFact(shares: GpuShares, waste: Finding[]): RooflineFact | undefined {
  const { arithmetic, peaks = {} } = shares;
  const rated = arithmetic.filter(
    (operation): operation is RatedOperation => Boolean(operation.ofLimit) && operation.share >= LEAST_SHARE,
  );
  const top = chooseTopOperation(rated, waste);
  if (!top?.precision) return undefined;
  const peakTflops = peaks[top.precision];
  const { gbPerSecond, halfTflops = 0 } = peaks;
  if (!peakTflops || !gbPerSecond) return undefined;
  const canHalfHelp = top.isNear && top.bound === 'compute' && halfTflops > CLEARLY_HIGHER_PEAK * peakTflops;
  return {
    top: { ...top, precision: top.precision },
    others: rated.filter(({ rows, precision }) => rows !== top.rows && precision === top.precision),
    peakTflops,
    gbPerSecond,
    halfPeakTflops: canHalfHelp ? halfTflops : undefined,
  };
}
