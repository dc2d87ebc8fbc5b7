import type { Gpu } from './gpu';
import { createGate } from './gpu-alone';
import { createStopwatch, computeMedianMs } from './stopwatch';
import { prepareSpin } from './workloads';

const LENGTHS_MS = [0.01, 0.1, 1, 10, 50];
const RUNS = 21;

export interface SelfTest {
  gpuName: string;
  runs: number;
  /** Medians between the events, with the launch hidden and in the plain pattern. */
  spins: { lengthMs: number; hiddenMs: number; plainMs: number }[];
}

export function timeKnownSpins(gpu: Gpu): SelfTest {
  const time = createStopwatch(gpu);
  const gate = createGate(gpu);
  const spins = LENGTHS_MS.map((lengthMs) => {
    console.error(`Timing a spin of ${lengthMs} ms`);
    const { launch } = prepareSpin(gpu, lengthMs);
    const eventMedian = (ahead?: () => void) => {
      const timings = Array.from({ length: RUNS }, () => time(launch, ahead));
      return computeMedianMs(timings, 'eventMs');
    };
    return { lengthMs, hiddenMs: eventMedian(gate), plainMs: eventMedian() };
  });
  return { gpuName: gpu.name, runs: RUNS, spins };
}
