// Splits the time of a measured call between the GPU and the CPU.
//
// The timed runs give true totals (the submit time and the event time) but no parts. The profiled call gives the
// parts, but its lengths are off: a profiler slows the CPU, and its few calls never heat the GPU up to its power
// limit. So each part starts from the profiled call, and is then held within what the timed runs allow:
//
// 1. The CPU's waits (`waitMsOf`). The rest of the submit time is the CPU's active time.
// 2. The GPU's busy time (`busyMsOf`). The GPU can starve only while the CPU is active, so it is busy for at least
//    the rest of the call, up to the slowdown that a hot card shows.
// 3. The CPU's other work (`hostWorkOf`): its long pauses, or the active time that launches cannot explain.
// 4. The GPU is starved if the call takes far longer than its work would from a full queue.
//
// A file with no timeline goes through the same steps with the totals of its kernels.
import { greatest, sum } from 'd3-array';
import type { Run } from '../recording/run';
import { US_PER_MS } from '../recording/timeline';
import { type Activity, measureActivity } from '../recording/activity';
import {
  type Breakdown,
  splitBusyAndIdle,
  isLongWait,
  KERNEL_GAP_MS,
  estimateMostLaunchMs,
  judgeStarvation,
} from './breakdown';
import { HELD_SHARE, QUEUE_DEPTH, TOO_SHORT_MS } from './clocks';
import { listSlowdownReasons } from './findings/conditions';
import { computeNetWaitMs, shareOutWaits } from './line-waits';
import { summarizeKnown } from '../recording/statistics';

/** From the call's return to the end event, on an idle GPU. */
const EVENT_LATENCY_MS = 0.01;
/** A card at its power limit has run up to 18% slower than under the profiler. */
const MOST_GPU_SLOWDOWN = 1.3;
const MOST_PROFILER_SLOWDOWN = 3;
/** How closely the busy time must fill the event time for that to be called the GPU's work. */
const WORK_SHARE = 0.95;

const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);

/** No kernel, copy or fill ran. A file with no timeline counts kernels only, so its other facts must agree. */
export function hasNoGpuWork({ timeline, kernels, submitMs, eventMs, telemetry }: Run): boolean {
  if (timeline) return timeline.totals.length === 0;
  const load = summarizeKnown(telemetry?.loadPercent)?.median ?? 0;
  const heldTheCpu = eventMs.median >= TOO_SHORT_MS && submitMs.median >= eventMs.median * HELD_SHARE;
  return kernels?.count === 0 && kernels.waitMs === 0 && heldTheCpu && load === 0;
}

function waitMsOf({ kernels, syncs = [], submitMs, conditions }: Run, totalMs: number, activity?: Activity) {
  const submit = submitMs.median;
  if (activity) {
    const watchedMs = Math.min(sum(syncs, computeNetWaitMs), activity.awaitedMs);
    // A hot GPU makes the waits longer: what the timed call takes beyond the profiled CPU's work is waiting too.
    const leastMs = activity.waitMs > activity.hostMs / 2 ? submit - (activity.hostMs - activity.waitMs) : 0;
    const hotMs = Math.min(leastMs, activity.waitMs * MOST_GPU_SLOWDOWN);
    return Math.min(submit, Math.max(activity.waitMs, watchedMs, hotMs));
  }
  if (!kernels || kernels.waitMs !== undefined)
    return Math.min(submit, kernels?.waitMs ?? sum(syncs, computeNetWaitMs));
  const mustWait =
    kernels.sumMs >= totalMs * HELD_SHARE && kernels.count < QUEUE_DEPTH && !conditions?.launchBlocking;
  return mustWait ? Math.max(0, submit - estimateMostLaunchMs(kernels.count)) : 0;
}

/** The most that the GPU can have idled in a timed run. */
function mostIdleMs(
  run: Run,
  totalMs: number,
  activeMs: number,
  gapsMs: number,
  activity?: Activity,
): number {
  // The GPU cannot starve once the call has returned, nor while the CPU waits for it.
  const untilReturnMs = activeMs + gapsMs + EVENT_LATENCY_MS;
  // If the CPU keeps the queue full even under the profiler, a throttled GPU idles no longer than it did there.
  const keepsAhead =
    activity && activity.busyMs >= activity.totalMs * HELD_SHARE && activeMs < totalMs * HELD_SHARE;
  return keepsAhead && listSlowdownReasons(run).length > 0
    ? Math.min(untilReturnMs, activity.totalMs - activity.busyMs)
    : untilReturnMs;
}

function busyMsOf(run: Run, totalMs: number, activeMs: number, activity?: Activity): number | undefined {
  const gapsMs = (activity?.pieces ?? run.kernels?.count ?? 0) * KERNEL_GAP_MS;
  const profiledMs = activity?.busyMs ?? run.kernels?.sumMs;
  const aloneMs = run.gpuMs?.median;
  const recordedMs = aloneMs === undefined ? profiledMs : clamp(profiledMs ?? 0, aloneMs - gapsMs, aloneMs);
  if (recordedMs === undefined) return undefined;
  // An old file's kernels leave out its copies, so they set no upper limit.
  const mostMs = activity || aloneMs !== undefined ? recordedMs * MOST_GPU_SLOWDOWN : Infinity;
  const leastMs = totalMs - mostIdleMs(run, totalMs, activeMs, gapsMs, activity);
  return clamp(leastMs, recordedMs, Math.min(mostMs, totalMs));
}

/** The CPU's work that is not launching: all of it, and that during which the GPU is idle. */
function hostWorkOf(run: Run, activeMs: number, gpuIsBusy: boolean, activity?: Activity) {
  if (activity) {
    const { launches, hostMs, waitMs, pauseMs, longPauseMs, idlePauseMs } = activity;
    // Work that fills most of the profiled call may take longer still in the timed ones, as a loader's can.
    const isMostlyWork = longPauseMs > (hostMs - waitMs) / 2;
    const spreadMs = Math.min(isMostlyWork ? Infinity : pauseMs, activeMs - estimateMostLaunchMs(launches));
    const mostMs = Math.max(0, activeMs - (hostMs - waitMs - longPauseMs) / MOST_PROFILER_SLOWDOWN);
    const otherMs = Math.max(spreadMs, Math.min(longPauseMs, mostMs), 0);
    return { otherMs, whileIdleMs: Math.max(spreadMs, Math.min(idlePauseMs, otherMs)) };
  }
  if (!run.kernels) return undefined;
  const otherMs = Math.max(0, activeMs - estimateMostLaunchMs(run.kernels.count));
  // While the GPU is busy, a full queue may have blocked the launches, so the CPU's time cannot be split.
  return otherMs > run.submitMs.median / 4 && gpuIsBusy ? undefined : { otherMs, whileIdleMs: otherMs };
}

function hiddenSyncOf({ syncs = [] }: Run, waitMs: number, activity?: Activity): Breakdown['hiddenSync'] {
  const kind = activity?.waitKind;
  const copies = syncs.filter(
    ({ call = '' }) => kind === 'pageable-copy' && /^(cuda|cpu|to|copy_)$/.test(call),
  );
  const longest = greatest(copies, computeNetWaitMs) ?? greatest(syncs, computeNetWaitMs);
  const site = longest && shareOutWaits(syncs, waitMs)[syncs.indexOf(longest)];
  // PyTorch does not report every wait. Lines that explain under a third of the waiting are not its cause.
  if (!site || sum(syncs, computeNetWaitMs) < waitMs / 3) return { waitMs, kind };
  return { waitMs, kind, site, siteWaitMs: site.waitMs < waitMs ? site.waitMs : undefined };
}

/** Where a call's time goes, on the clocks of the timed runs. Nothing where the file holds only those clocks. */
export function breakDownRun(run: Run, totalMs: number): Breakdown | undefined {
  const submit = run.submitMs.median;
  if (hasNoGpuWork(run))
    return { ...splitBusyAndIdle(totalMs, 0), cpu: { launchMs: 0, waitMs: 0, otherMs: submit } };
  const activity = run.timeline && measureActivity(run.timeline);
  const waitMs = waitMsOf(run, totalMs, activity);
  const activeMs = submit - waitMs;
  const busyMs = busyMsOf(run, totalMs, activeMs, activity);
  if (busyMs === undefined) return undefined;

  const hostWork = hostWorkOf(run, activeMs, busyMs >= totalMs * HELD_SHARE, activity);
  const queuedMs = run.gpuMs?.median ?? busyMs + ((run.kernels?.count ?? 0) * KERNEL_GAP_MS) / 2;
  const mayStarve = run.kernels?.count !== 0 && !run.conditions?.launchBlocking;
  const starvedMs = Math.min(totalMs - queuedMs, activeMs);
  const starved = mayStarve ? judgeStarvation(totalMs, starvedMs, hostWork?.whileIdleMs) : undefined;
  return {
    ...splitBusyAndIdle(totalMs, busyMs),
    cpu: hostWork && { launchMs: activeMs - hostWork.otherMs, waitMs, otherMs: hostWork.otherMs },
    starved,
    hiddenSync: isLongWait(totalMs, waitMs) ? hiddenSyncOf(run, waitMs, activity) : undefined,
    // A graph closes some of the gaps between queued kernels too.
    graphMs:
      starved?.cause === 'launches' ? (busyMs + queuedMs) / 2 + (hostWork?.whileIdleMs ?? 0) : undefined,
  };
}

/** A short kernel that still fills most of the event time is timed well enough. */
export const isMostlyLaunch = (run: Run, breakdown?: Breakdown) =>
  (breakdown?.busyMs ?? 0) <= run.eventMs.median / 2;

/** Whether what was recorded, and not only what can be inferred, shows the GPU busy between the events. */
export function isEventTimeAllWork(run: Run, { busyMs }: Breakdown): boolean {
  const recordedMs =
    run.gpuMs?.median ?? (run.timeline ? run.timeline.busyUs / US_PER_MS : run.kernels?.sumMs) ?? 0;
  return busyMs > 0 && Math.min(busyMs, recordedMs) >= WORK_SHARE * run.eventMs.median;
}
