// Tests the timing method on this GPU, by timing kernels that spin for known lengths of time.
import type { Gpu } from './gpu';
import { createGate } from './gpu-alone';
import { createStopwatch, computeMedianMs } from './stopwatch';
import { prepareSpin } from './workloads';

const SPIN_LENGTHS_MS = [0.01, 0.1, 1, 10, 50];
const RUNS = 21;

export interface SelfTest {
  gpuName: string;
  runs: number;
  /** For each length, the median time between the events: behind a gate that hides the launch, and without one. */
  spins: { lengthMs: number; hiddenMs: number; plainMs: number }[];
}

export function timeKnownSpins(gpu: Gpu): SelfTest {
  const time = createStopwatch(gpu);
  const gate = createGate(gpu);
  const spins = SPIN_LENGTHS_MS.map((lengthMs) => {
    console.error(`Timing a spin of ${lengthMs} ms`);
    const { launch } = prepareSpin(gpu, lengthMs);
    const measureMedianMs = (queueBefore?: () => void) => {
      const timings = Array.from({ length: RUNS }, () => time(launch, queueBefore));
      return computeMedianMs(timings, 'eventMs');
    };
    return { lengthMs, hiddenMs: measureMedianMs(gate), plainMs: measureMedianMs() };
  });
  return { gpuName: gpu.name, runs: RUNS, spins };
}
