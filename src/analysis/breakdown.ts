// Defines how the time of a call divides between the GPU and the CPU, and when either waits long enough to
// matter. run-breakdown.ts fills this in for a measurement, and trace-breakdown.ts for a trace.
import type { SyncSite } from '../recording/schema/lines';
import type { WaitKind } from '../recording/timeline';
import { HELD_SHARE } from './clocks';

/** Even from a full queue, a kernel starts up to this long after the one before it. */
export const KERNEL_GAP_MS = 0.002;
/** The GPU is starved if a faster CPU would save more than this share of the call, and more than this time. */
const LEAST_STARVATION = { share: 0.25, ms: 0.1 };
/** The CPU's waits are a hidden sync if they take more than this share of the call, and more than this time. */
const LEAST_WAIT = { share: 0.2, ms: 0.05 };
/** A smaller share of idle time would be printed as 0%. */
const LEAST_VISIBLE_IDLE_SHARE = 0.005;

/** The CPU waits for the GPU inside the call. */
export interface HiddenSync {
  /** All of the waiting in the call. */
  waitMs: number;
  /** What the CPU waits in. Only a timeline shows this. */
  kind?: WaitKind;
  /** The user's line that waits the longest. */
  site?: SyncSite;
  /** That line's own part of `waitMs`. It is absent where that is nearly all. */
  siteWaitMs?: number;
}

/** Where the time of a call, or of a whole trace, goes. */
export interface Breakdown {
  totalMs: number;
  /** The time in which any stream had work. */
  busyMs: number;
  idleMs: number;
  idleShare: number;
  /** The CPU's time until the call returns. It is absent where no timeline shows the CPU's calls. */
  cpu?: { launchMs: number; waitMs: number; otherMs: number };
  /** Present where the GPU waits for the CPU for a good part of the time. The cause is known only with `cpu`. */
  starved?: { cause?: 'launches' | 'host-work' };
  /** Present where the CPU waits for the GPU for a good part of the time. */
  hiddenSync?: HiddenSync;
  /** About how long the call would take as a CUDA graph, where launches starve the GPU. */
  graphMs?: number;
}

export function splitBusyAndIdle(totalMs: number, busyMs: number): Breakdown {
  const idleMs = Math.max(0, totalMs - busyMs);
  return { totalMs, busyMs, idleMs, idleShare: idleMs / totalMs || 0 };
}

export const isAlwaysBusy = ({ idleShare }: Breakdown): boolean => idleShare < LEAST_VISIBLE_IDLE_SHARE;

/** Whether the call returns early enough to leave the CPU free for a good part of its time. */
export const isCpuFreeForRest = ({ cpu, totalMs }: Breakdown): boolean =>
  cpu !== undefined && cpu.launchMs + cpu.waitMs + cpu.otherMs < HELD_SHARE * totalMs;

/** `starvedMs` is the idle time that a faster CPU would save, and `hostWorkMs` the CPU's other work in that time. */
export function judgeStarvation(
  totalMs: number,
  starvedMs: number,
  hostWorkMs?: number,
): Breakdown['starved'] {
  if (starvedMs <= Math.max(LEAST_STARVATION.share * totalMs, LEAST_STARVATION.ms)) return undefined;
  if (hostWorkMs === undefined) return {};
  return { cause: hostWorkMs >= starvedMs / 2 ? 'host-work' : 'launches' };
}

export function isLongWait(totalMs: number, waitMs: number): boolean {
  return waitMs > Math.max(LEAST_WAIT.share * totalMs, LEAST_WAIT.ms);
}
