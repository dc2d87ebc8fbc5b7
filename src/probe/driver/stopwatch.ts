import { median } from '../../recording/statistics';
import type { Gpu } from './gpu';

export interface Timing {
  submitMs: number;
  eventMs: number;
  wallMs: number;
  /** Whether the call was wholly queued while the GPU was still on the work ahead of it. */
  wasHidden: boolean;
}

/** How often a call that does nothing is timed, for the cost of timing itself. */
export const EMPTY_CALLS = 21;

/** Times one call in the pattern that the video teaches. `ahead` is queued before the start event. */
export type Stopwatch = (call: () => void, ahead?: () => void) => Timing;

export function createStopwatch(gpu: Gpu, beforeEachRun?: () => void): Stopwatch {
  const [start, end] = [gpu.createEvent(), gpu.createEvent()];
  const runner = process.ppid;
  const time: Stopwatch = (call, ahead) => {
    // This process never returns to its event loop, so it cannot hear of a killed runner in any other way.
    if (process.ppid !== runner) process.exit(1);
    beforeEachRun?.();
    gpu.record(start); // Warms the CPU's caches, which a long wait leaves cold.
    gpu.cuda.cuCtxSynchronize();
    ahead?.();
    const began = performance.now();
    gpu.record(start);
    // The Windows driver holds the event back until something flushes the queue.
    if (process.platform === 'win32') gpu.hasReached(start);
    const called = performance.now();
    call();
    const returned = performance.now();
    gpu.record(end);
    const wasHidden = ahead !== undefined && !gpu.hasReached(start);
    gpu.cuda.cuCtxSynchronize();
    const idle = performance.now();
    return {
      submitMs: returned - called,
      eventMs: gpu.elapsedMs(start, end),
      wallMs: idle - began,
      wasHidden,
    };
  };
  time(() => undefined); // The events' first use is not the workload's first call.
  return time;
}

export function computeMedianMs(timings: readonly Timing[], clock: 'eventMs' | 'wallMs'): number {
  return median(timings.map((timing) => timing[clock]));
}
