// Splits the time of a trace between the GPU and the CPU.
//
// A trace has no timed runs to correct it, and its profiler slows every launch. So the times are given as they
// were recorded, but the GPU counts as starved, or the CPU as waiting, only if it would be without the profiler.
import type { Activity } from '../recording/activity';
import { type Breakdown, isLongWait, judgeStarvation, KERNEL_GAP_MS, splitBusyAndIdle } from './breakdown';
import { HELD_SHARE } from './clocks';

/** A profiler is taken to slow the launches by this factor. We have seen from 1.4 to 2.7. */
const PROFILER_SLOWDOWN = 1.6;
/** Waits that fill less of a trace than this share are only the cost of the CUDA calls themselves. */
const REAL_WAIT_SHARE = 0.05;

export function breakDownTrace(activity: Activity, hasKernels: boolean): Breakdown {
  const { totalMs, busyMs, hostMs, waitMs, launches, waitKind, longPauseMs: otherMs, idlePauseMs } = activity;
  // A trace that was recorded with only the CUDA activity may show none of the CPU's calls.
  const showsCpu = launches > 0 || waitMs > 0;
  const launchMs = Math.max(0, hostMs - waitMs - otherMs);

  const fullQueueMs = busyMs + activity.pieces * KERNEL_GAP_MS;
  const profilerCostMs = (showsCpu ? launchMs : totalMs) * (1 - 1 / PROFILER_SLOWDOWN);
  const unprofiledMs = Math.max(totalMs - profilerCostMs, fullQueueMs + (showsCpu ? idlePauseMs : 0));
  const hostWorkMs = showsCpu ? idlePauseMs : undefined;
  // Where the GPU is the bottleneck, the CPU would spend on waiting whatever faster launches saved.
  const isGpuBound = busyMs >= HELD_SHARE * totalMs && waitMs >= REAL_WAIT_SHARE * totalMs;
  const unprofiledWaitMs = waitMs + (isGpuBound ? profilerCostMs : 0);
  return {
    ...splitBusyAndIdle(totalMs, busyMs),
    cpu: showsCpu ? { launchMs, waitMs, otherMs } : undefined,
    starved: hasKernels ? judgeStarvation(unprofiledMs, unprofiledMs - fullQueueMs, hostWorkMs) : undefined,
    hiddenSync: isLongWait(totalMs, unprofiledWaitMs) ? { waitMs, kind: waitKind } : undefined,
  };
}
