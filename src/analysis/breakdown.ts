import type { SyncSite } from '../recording/schema/measurement';
import type { WaitKind } from '../recording/timeline';
import type { Activity } from '../recording/activity';
import { HELD_SHARE } from './clocks';

/** A framework spends 5 to 50 µs on a launch. Far above that, the CPU is doing something else. */
const SLOWEST_LAUNCH_MS = 0.1;
/** After a long wait, the CPU's caches are cold for the first launch. */
const COLD_LAUNCHES = 2;
/** Even from a full queue, a kernel starts up to this long after the one before it. */
export const KERNEL_GAP_MS = 0.002;
/** How much a profiler is taken to slow the launches of a trace. Seen: 1.4 to 2.7 times. */
const PROFILER_SLOWDOWN = 1.6;

const STARVED_SHARE = 0.25;
const LEAST_STARVED_MS = 0.1;
const WAIT_SHARE = 0.2;
const LEAST_WAIT_MS = 0.05;
/** Waits that fill less of a trace than this are only the cost of the CUDA calls themselves. */
const REAL_WAIT_SHARE = 0.05;

/** Where the time of a call, or of a whole trace, goes. */
export interface Breakdown {
  totalMs: number;
  /** The time in which any stream had work. */
  busyMs: number;
  idleMs: number;
  idleShare: number;
  /** The CPU's time until the call returns. Absent where the file cannot split it. */
  cpu?: { launchMs: number; waitMs: number; otherMs: number };
  /** Present where the GPU waits for the CPU for a good part of the time. */
  starved?: { cause?: 'launches' | 'host-work' };
  /** Present where the CPU waits for the GPU for a good part of the time. */
  hiddenSync?: {
    /** All the waiting in the call. */
    waitMs: number;
    kind?: WaitKind;
    /** The line that waits the longest, and its own part of `waitMs` unless that is nearly all. */
    site?: SyncSite;
    siteWaitMs?: number;
  };
  /** About how long the call would take as a CUDA graph, where launches starve the GPU. */
  graphMs?: number;
}

export function splitBusyAndIdle(totalMs: number, busyMs: number) {
  const idleMs = Math.max(0, totalMs - busyMs);
  return { totalMs, busyMs, idleMs, idleShare: idleMs / totalMs || 0 };
}

/** With less idle time than rounds to 1%, the call's time stands for the GPU's busy time. */
export const isAlwaysBusy = ({ idleShare }: Breakdown): boolean => idleShare < 0.005;

/** The most that so many launches can explain of the CPU's time. */
export function estimateMostLaunchMs(launches: number): number {
  return (launches + COLD_LAUNCHES) * SLOWEST_LAUNCH_MS;
}

/** `starvedMs` is the idle time that a faster CPU would save, and `hostWorkMs` the CPU's other work in it. */
export function judgeStarvation(
  totalMs: number,
  starvedMs: number,
  hostWorkMs?: number,
): Breakdown['starved'] {
  if (starvedMs <= Math.max(STARVED_SHARE * totalMs, LEAST_STARVED_MS)) return undefined;
  if (hostWorkMs === undefined) return {};
  return { cause: hostWorkMs >= starvedMs / 2 ? 'host-work' : 'launches' };
}

export function isLongWait(totalMs: number, waitMs: number): boolean {
  return waitMs > Math.max(WAIT_SHARE * totalMs, LEAST_WAIT_MS);
}

/** The profiler slows a trace's launches, so the GPU counts as starved only if it would be at their normal speed. */
export function breakDownTrace(activity: Activity, hasKernels: boolean): Breakdown {
  const { totalMs, busyMs, hostMs, waitMs, launches, waitKind } = activity;
  const spreadWorkMs = activity.pauseMs - PROFILER_SLOWDOWN * estimateMostLaunchMs(launches);
  const otherMs = Math.max(activity.longPauseMs, spreadWorkMs);
  const launchMs = Math.max(0, hostMs - waitMs - otherMs);
  const knowsCpu = launches > 0 || waitMs > 0;

  const queuedMs = busyMs + activity.pieces * KERNEL_GAP_MS;
  const slowedMs = (knowsCpu ? launchMs : totalMs) * (1 - 1 / PROFILER_SLOWDOWN);
  const cleanMs = Math.max(totalMs - slowedMs, queuedMs + (knowsCpu ? activity.idlePauseMs : 0));
  const hostWorkMs = Math.max(activity.idlePauseMs, spreadWorkMs);
  // Where the GPU sets the pace, what faster launches would save is spent waiting too.
  const gpuSetsPace = busyMs >= HELD_SHARE * totalMs && waitMs >= REAL_WAIT_SHARE * totalMs;
  const cleanWaitMs = waitMs + (gpuSetsPace ? slowedMs : 0);
  const starved = judgeStarvation(cleanMs, cleanMs - queuedMs, knowsCpu ? hostWorkMs : undefined);
  return {
    ...splitBusyAndIdle(totalMs, busyMs),
    cpu: knowsCpu ? { launchMs, waitMs, otherMs } : undefined,
    starved: hasKernels ? starved : undefined,
    hiddenSync: isLongWait(totalMs, cleanWaitMs) ? { waitMs, kind: waitKind } : undefined,
  };
}
