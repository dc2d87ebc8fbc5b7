// Times one call in the pattern that the video teaches: synchronize, start event, call, end event, synchronize.
import { median } from '../../recording/statistics';
import type { Gpu } from './gpu';

export interface Timing {
  /** How long the call took to return on the CPU. */
  submitMs: number;
  /** The time between the two CUDA events. */
  eventMs: number;
  /** The time on the CPU's clock until the GPU was idle again. */
  wallMs: number;
  /** Whether the whole call was queued while the GPU was still busy with the work of `queueBefore`. */
  wasLaunchHidden: boolean;
}

/** A call that does nothing is timed this many times, to find the cost of the timing itself. */
export const EMPTY_CALLS = 21;

/** Times one run of `call`. `queueBefore` may queue GPU work ahead of the start event. */
export type Stopwatch = (call: () => void, queueBefore?: () => void) => Timing;

export function createStopwatch(gpu: Gpu, beforeEachRun?: () => void): Stopwatch {
  const start = gpu.createEvent();
  const end = gpu.createEvent();
  const parentId = process.ppid;
  const time: Stopwatch = (call, queueBefore) => {
    // This process never returns to its event loop, so it can notice that its parent was killed only by asking.
    if (process.ppid !== parentId) process.exit(1);
    beforeEachRun?.();
    // This extra record warms the CPU's caches, which go cold during a long wait for the GPU.
    gpu.record(start);
    gpu.cuda.cuCtxSynchronize();
    queueBefore?.();
    const startedAt = performance.now();
    gpu.record(start);
    // The Windows driver holds the event back until something flushes the queue.
    if (process.platform === 'win32') gpu.hasReached(start);
    const calledAt = performance.now();
    call();
    const returnedAt = performance.now();
    gpu.record(end);
    const wasLaunchHidden = queueBefore !== undefined && !gpu.hasReached(start);
    gpu.cuda.cuCtxSynchronize();
    const idleAt = performance.now();
    return {
      submitMs: returnedAt - calledAt,
      eventMs: gpu.elapsedMs(start, end),
      wallMs: idleAt - startedAt,
      wasLaunchHidden,
    };
  };
  // The first use of the events is slow, and must not count towards the workload's first call.
  time(() => undefined);
  return time;
}

export function computeMedianMs(timings: readonly Timing[], clock: 'eventMs' | 'wallMs'): number {
  return median(timings.map((timing) => timing[clock]));
}
