// Splits the time of a measured call between the GPU and the CPU.
//
// The timed runs give true totals (the submit time and the event time) but no parts. The profiled call gives the
// parts, but its lengths are off: a profiler slows the CPU, and its few calls never heat the GPU up to its power
// limit. So each part starts from the profiled call, and is then held within what the timed runs allow:
//
// 1. The CPU's waits (`estimateWaitMs`). The rest of the submit time is the CPU's active time.
// 2. The CPU's other work (`measureHostWork`): what the user's lines did beside launching and waiting.
// 3. The GPU's busy time (`estimateBusyMs`). The GPU can starve only while the CPU is active, so it is busy for
//    at least the rest of the call, up to the slowdown that a hot card shows.
// 4. The GPU is starved if the call takes far longer than its work would from a full queue.
//
// Step 2 needs a timeline. Without one, the breakdown says that the GPU starves, but not why.
import { greatest, sum } from 'd3-array';
import { type Activity, measureActivity } from '../recording/activity';
import { getCpuMs, type Run } from '../recording/run';
import { US_PER_MS, type WaitKind } from '../recording/timeline';
import {
  type Breakdown,
  type HiddenSync,
  isLongWait,
  judgeStarvation,
  KERNEL_GAP_MS,
  splitBusyAndIdle,
} from './breakdown';
import { hasNoGpuWork, HELD_SHARE } from './clocks';
import { computeNetWaitMs, shareOutWaits } from './line-waits';
import { sumTracedCall } from './lines';
import { listSlowdownMasks, listSlowdownReasons } from './throttling';

/** On an idle GPU, the end event follows this long after the call's return. */
const EVENT_LATENCY_MS = 0.01;
/** A card at its power limit has run up to 18% slower than under the profiler. This factor leaves a margin. */
const MOST_GPU_SLOWDOWN = 1.3;
/** A profiler slows the CPU's launches by this factor at most. */
const MOST_PROFILER_SLOWDOWN = 3;
/** The event time may be called the GPU's work if the busy time fills this share of it. */
const ALL_WORK_SHARE = 0.95;
/** The methods of a tensor that copy it to or from the GPU. */
const COPY_METHOD = /^(cuda|cpu|to|copy_)$/;

const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);

function estimateWaitMs({ kernels, syncs = [], submitMs }: Run, activity?: Activity): number {
  // The user's lines were timed with no profiler, but none can have waited for longer than the GPU worked.
  const awaitedMs = activity?.awaitedMs ?? kernels?.sumMs ?? Infinity;
  const linesWaitMs = Math.min(sum(syncs, computeNetWaitMs), awaitedMs);
  if (!activity) return Math.max(kernels?.waitMs ?? 0, linesWaitMs);
  const { hostMs, waitMs: profiledWaitMs } = activity;
  // A hot GPU makes the waits longer. So in a call that mostly waits, whatever the timed runs take beyond the
  // profiled CPU's active time is waiting too.
  const beyondActiveMs = profiledWaitMs > hostMs / 2 ? submitMs.median - (hostMs - profiledWaitMs) : 0;
  const hotWaitMs = Math.min(beyondActiveMs, profiledWaitMs * MOST_GPU_SLOWDOWN);
  return Math.max(profiledWaitMs, linesWaitMs, hotWaitMs);
}

/** The CPU's work that is not launching: all of it, and the part during which the GPU is idle. */
function measureHostWork(run: Run, activity: Activity, activeMs: number) {
  const { lineCosts } = run;
  const { hostMs, waitMs, longPauseMs, idlePauseMs } = activity;
  const traced = lineCosts?.usual?.rest.otherMs === undefined ? undefined : lineCosts.usual;
  // With no traced lines, only the timeline's long pauses show such work. A profiler slows launches and hardly any
  // long work, so it takes at least its profiled time and at least its profiled share.
  const recordedMs = traced
    ? (getCpuMs(run) * sumTracedCall(traced, 'otherMs')) / sumTracedCall(traced, 'cpuMs')
    : Math.min(
        longPauseMs * Math.max(1, activeMs / (hostMs - waitMs)),
        activeMs - (hostMs - waitMs - longPauseMs) / MOST_PROFILER_SLOWDOWN,
      );
  // A collective that runs on the CPU holds up a backward pass, whose time otherwise counts as launching.
  const idleMs = getCpuMs(run) - activity.busyMs;
  const collectiveMs = Math.min(idleMs, (run.script?.collectiveShare ?? 0) * getCpuMs(run));
  const otherMs = clamp(Math.max(recordedMs || 0, collectiveMs), 0, activeMs);
  return { otherMs, whileIdleMs: Math.max(0, otherMs - (longPauseMs - idlePauseMs)) };
}

const estimateKernelGapsMs = (run: Run, activity?: Activity) =>
  (activity?.pieces ?? run.kernels?.count ?? 0) * KERNEL_GAP_MS;

/** The most that a throttled GPU can have idled, where the CPU kept its queue full even under the profiler. */
function limitThrottledIdleMs(
  run: Run,
  totalMs: number,
  activeMs: number,
  activity?: Activity,
  waitForHostWorkMs = 0,
): number {
  const isThrottled = listSlowdownReasons(listSlowdownMasks(run)).length > 0;
  if (!activity || !isThrottled) return Infinity;
  const cpuKeepsAhead = activity.busyMs >= activity.totalMs * HELD_SHARE && activeMs < totalMs * HELD_SHARE;
  if (!cpuKeepsAhead) return Infinity;

  const profiledIdleMs = activity.totalMs - activity.busyMs;
  const gapsMs = Math.min(profiledIdleMs, estimateKernelGapsMs(run, activity));
  // Beyond the gaps between its kernels, the GPU waited for a CPU that the profiler slowed. The timed runs show
  // by how much. A profiler hardly slows the CPU's other work, so the wait for that work stays whole.
  const profilerSlowdown = Math.max(1, (activity.hostMs - activity.waitMs) / activeMs || 1);
  const waitForCpuMs = (profiledIdleMs - gapsMs) / profilerSlowdown;
  return clamp(waitForHostWorkMs, gapsMs + waitForCpuMs, profiledIdleMs);
}

/** Returns nothing where the file records neither the kernels' time nor that of the GPU alone. */
function estimateBusyMs(
  run: Run,
  totalMs: number,
  activeMs: number,
  throttledIdleMs: number,
  activity?: Activity,
) {
  const kernelGapsMs = estimateKernelGapsMs(run, activity);
  const profiledMs = activity?.busyMs ?? run.kernels?.sumMs;
  const gpuAloneMs = run.gpuMs?.median;
  const recordedMs =
    gpuAloneMs === undefined ? profiledMs : clamp(profiledMs ?? 0, gpuAloneMs - kernelGapsMs, gpuAloneMs);
  if (recordedMs === undefined) return undefined;

  // The GPU cannot starve once the call has returned, nor while the CPU waits for it.
  const mostIdleMs = Math.min(activeMs + kernelGapsMs + EVENT_LATENCY_MS, throttledIdleMs);
  // The kernels' total leaves out the copies, so by itself it sets no upper limit.
  const mostBusyMs = activity || gpuAloneMs !== undefined ? recordedMs * MOST_GPU_SLOWDOWN : Infinity;
  return clamp(totalMs - mostIdleMs, recordedMs, Math.min(mostBusyMs, totalMs));
}

/** Adds the user's line that waits the longest, if the recorded lines explain the waiting. */
function locateHiddenSync({ syncs = [] }: Run, waitMs: number, kind?: WaitKind): HiddenSync {
  const copyingSites =
    kind === 'pageable-copy' ? syncs.filter(({ call = '' }) => COPY_METHOD.test(call)) : [];
  const longest = greatest(copyingSites, computeNetWaitMs) ?? greatest(syncs, computeNetWaitMs);
  const site = longest && shareOutWaits(syncs, waitMs)[syncs.indexOf(longest)];
  // PyTorch does not report every wait. Lines that explain under a third of the waiting are not its cause.
  if (!site || sum(syncs, computeNetWaitMs) < waitMs / 3) return { waitMs, kind };
  return { waitMs, kind, site, siteWaitMs: site.waitMs < waitMs ? site.waitMs : undefined };
}

/** Where a call of `totalMs` spends its time. Returns nothing where the file holds only the three clocks. */
export function breakDownRun(run: Run, totalMs: number): Breakdown | undefined {
  const cpuMs = getCpuMs(run);
  if (hasNoGpuWork(run))
    return { ...splitBusyAndIdle(totalMs, 0), cpu: { launchMs: 0, waitMs: 0, otherMs: cpuMs } };
  const activity = run.timeline && measureActivity(run.timeline);
  const waitMs = Math.min(cpuMs, estimateWaitMs(run, activity));
  const activeMs = cpuMs - waitMs;
  const hostWork = activity && measureHostWork(run, activity, activeMs);
  const throttledIdleMs = limitThrottledIdleMs(run, totalMs, activeMs, activity, hostWork?.whileIdleMs);
  const busyMs = estimateBusyMs(run, totalMs, activeMs, throttledIdleMs, activity);
  if (busyMs === undefined) return undefined;

  const fullQueueMs = run.gpuMs?.median ?? busyMs + ((run.kernels?.count ?? 0) * KERNEL_GAP_MS) / 2;
  const canStarve = run.kernels?.count !== 0 && !run.conditions?.launchBlocking;
  const starvedMs = Math.min(totalMs - fullQueueMs, activeMs);
  const starved = canStarve ? judgeStarvation(totalMs, starvedMs, hostWork?.whileIdleMs) : undefined;
  // A CUDA graph closes some of the gaps between queued kernels too, but leaves the CPU's other work.
  const graphMs = hostWork && (busyMs + fullQueueMs) / 2 + hostWork.whileIdleMs;
  return {
    ...splitBusyAndIdle(totalMs, busyMs),
    cpu: hostWork && { launchMs: activeMs - hostWork.otherMs, waitMs, otherMs: hostWork.otherMs },
    starved,
    hiddenSync: isLongWait(totalMs, waitMs) ? locateHiddenSync(run, waitMs, activity?.waitKind) : undefined,
    graphMs: starved?.cause === 'launches' ? graphMs : undefined,
  };
}

/** Whether the recorded work, and not only the estimate above, shows the GPU busy between the events. */
export function isEventTimeAllWork(run: Run, { busyMs }: Breakdown): boolean {
  const profiledMs = run.timeline ? run.timeline.busyUs / US_PER_MS : run.kernels?.sumMs;
  const recordedMs = run.gpuMs?.median ?? profiledMs ?? 0;
  return busyMs > 0 && Math.min(busyMs, recordedMs) >= ALL_WORK_SHARE * run.eventMs.median;
}
