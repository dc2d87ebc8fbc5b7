// Turns the time of a call into rates, by the FLOPs and the items that the user declared for it.
import type { Run } from '../recording/run';
import { chooseCoveringClock, type ClockPattern } from './clock-pattern';

export interface Throughput {
  tflops?: number;
  itemsPerSecond?: number;
  callsPerSecond?: number;
}

/** Returns nothing for a median of zero: a rate that the clock could not resolve is unknown, not infinite. */
export function computeThroughput(run: Run, pattern: ClockPattern): Throughput | undefined {
  const callsPerSecond = 1000 / chooseCoveringClock(run, pattern).median;
  if (!Number.isFinite(callsPerSecond) || pattern.kind === 'inconsistent-clocks') return undefined;
  const computeRate = (perCall = NaN) =>
    Number.isFinite(perCall * callsPerSecond) ? perCall * callsPerSecond : undefined;
  const { flops, items } = run.workload;
  return { tflops: computeRate(flops && flops / 1e12), itemsPerSecond: computeRate(items), callsPerSecond };
}
