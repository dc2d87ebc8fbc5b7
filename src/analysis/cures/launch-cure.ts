// A GPU that is busy for most of a call can still idle between small kernels, too briefly for the finding `gpu-idle`.
// This offers the same cure as that finding would, such as a CUDA graph.
import { FEW_LAUNCHES, findBottleneck } from '../bottleneck';
import type { CallFacts } from '../call-facts';
import { describeGpuIdle } from '../findings/gpu-idle';
import { chooseCure } from '.';
import type { Cure } from './types';

/** From this share of idle time, fewer launches gain something, though it is too little for `gpu-idle`. */
const IDLE_SHARE_WORTH_CURING = 0.15;

export function chooseLaunchCure(facts: CallFacts): Cure | undefined {
  const { breakdown, isTrace, launchCount, callMs } = facts;
  if (!breakdown?.cpu || isTrace || launchCount <= FEW_LAUNCHES) return undefined;
  // The GPU can only have waited for launches while the CPU was making them.
  const waitedMs = Math.min(breakdown.idleMs, breakdown.cpu.launchMs);
  if (findBottleneck(facts) !== 'gpu' || waitedMs < IDLE_SHARE_WORTH_CURING * callMs) return undefined;
  return chooseCure(describeGpuIdle(facts, breakdown, 'launches'), facts);
}
