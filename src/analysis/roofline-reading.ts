// Judges what a roofline chart means for a call, and why an operation that lies low on it may be no alarm.
import { sum } from 'd3-array';
import type { Bottleneck } from './bottleneck';
import type { CallAnalysis } from './diagnosis';
import { FAR_SHARE_OF_LIMIT } from './findings/far-from-limit';
import type { ArithmeticShare } from './gpu-shares';

/** The chart says little of a call if all of its counted arithmetic takes less than this share of the GPU's time. */
const LEAST_TELLING_SHARE = 1 / 3;
const CPU_BOTTLENECKS: Bottleneck[] = ['launches', 'waits', 'host-work', 'cpu'];

/** Why an operation far below its limit is not marked: each call of it is too short, or it costs too little. */
export type LowRateExcuse = 'short' | 'cheap';

export interface RooflineReading {
  /** The operation that the reading is about. */
  operation: ArithmeticShare;
  kind:
    /** It is costly, and far below its limit. */
    | 'far'
    /** The GPU waits for the CPU, so faster kernels would gain little. */
    | 'starved'
    /** Most of the GPU's time goes to work that the chart cannot show. */
    | 'elsewhere'
    /** It is near its limit, and half precision has a clearly higher one. */
    | 'needs-half'
    /** It is near its limit. */
    | 'near'
    | 'between';
}

export function excuseLowRate({ isFar, isLarge, ofLimit = 1 }: ArithmeticShare): LowRateExcuse | undefined {
  if (isFar || ofLimit >= FAR_SHARE_OF_LIMIT) return undefined;
  return isLarge ? 'cheap' : 'short';
}

/** Returns nothing where the card's limits are unknown. */
export function readRoofline({ arithmetic, diagnosis }: CallAnalysis): RooflineReading | undefined {
  const { roofline, pace } = diagnosis;
  const operation = arithmetic.find(({ rows }) => rows === roofline?.top.rows);
  if (!operation) return undefined;
  if (operation.isFar) return { operation, kind: 'far' };
  if (CPU_BOTTLENECKS.includes(pace)) return { operation, kind: 'starved' };
  if (sum(arithmetic, ({ share }) => share) < LEAST_TELLING_SHARE) return { operation, kind: 'elsewhere' };
  if (roofline?.halfPeakTflops) return { operation, kind: 'needs-half' };
  return { operation, kind: operation.isNear ? 'near' : 'between' };
}
