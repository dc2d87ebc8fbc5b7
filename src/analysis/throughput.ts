import type { Run } from '../recording/run';
import { chooseCoveringClock, type ClockPattern } from './clock-pattern';

export interface Throughput {
  tflops?: number;
  itemsPerSecond?: number;
  callsPerSecond?: number;
}

/** Nothing for a median of zero: a rate that the clock could not resolve is unknown, not infinite. */
export function computeThroughput(run: Run, lesson: ClockPattern): Throughput | undefined {
  const callsPerSecond = 1000 / chooseCoveringClock(run, lesson).median;
  if (!Number.isFinite(callsPerSecond) || lesson.kind === 'inconsistent-clocks') return undefined;
  const perSecond = (perCall = NaN) =>
    Number.isFinite(perCall * callsPerSecond) ? perCall * callsPerSecond : undefined;
  const { flops, items } = run.workload;
  return { tflops: perSecond(flops && flops / 1e12), itemsPerSecond: perSecond(items), callsPerSecond };
}
