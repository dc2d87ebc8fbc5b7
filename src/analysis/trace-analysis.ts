// Analyzes a profiler's trace: the totals of the whole file, and the diagnosis of one typical step in it.
import { bisectRight, groups, max, sort, sum } from 'd3-array';
import { measureActivity } from '../recording/activity';
import { measureCoveredUs } from '../recording/intervals';
import { type Statistics, summarizeKnown } from '../recording/statistics';
import { getEndUs, type GpuWork, type Trace, US_PER_MS } from '../recording/timeline';
import { findTypicalStep, listWarmCalls, sliceTimeline } from '../recording/trace/typical-step';
import type { Breakdown } from './breakdown';
import { analyzeStep, type StepAnalysis } from './step-analysis';
import { breakDownTrace } from './trace-breakdown';
import { computeWorkTotals, type WorkTotals } from './work-totals';

export interface TraceAnalysis extends StepAnalysis {
  work: WorkTotals;
  device: Trace['device'];
  gpuCount: number;
  /** The time from the start of a GPU's first work to the end of its last, summed over the GPUs. */
  spanMs: number;
  /** The part of that span in which any stream had work. */
  busyMs: number;
  idleShare: number;
  /** The time from the start of a launch to the start of its kernel. It is absent where the trace has no launches. */
  launchDelayMs?: Statistics;
  /** How many kernels have no launch in the trace. They are left out of the delay and of the queue. */
  kernelsWithoutLaunch: number;
  /** The most kernels and copies on one GPU that were launched and had not yet started. */
  deepestQueue?: number;
  /** How many later steps are left out because each loads a kernel. */
  loadingSteps: number;
  /** The time of all the warm calls together, without the profiler's own stalls. Only `step` is diagnosed. */
  breakdown: Omit<Breakdown, 'starved' | 'hiddenSync'>;
}

const hasLaunch = (work: GpuWork) => work.launchUs !== undefined;

/** The CPU's and the GPU's clocks are aligned only roughly, so work can seem to start before its launch. */
function computeLaunchDelayMs({ startUs, launchUs }: GpuWork): number | undefined {
  return launchUs === undefined ? undefined : Math.max(0, startUs - launchUs) / US_PER_MS;
}

/** At each launch, the queue holds all that was launched so far, less all that has started. */
function findDeepestQueue(gpuWork: GpuWork[]): number {
  const queued = gpuWork.filter((work) => computeLaunchDelayMs(work));
  const startTimes = sort(queued.map((work) => work.startUs));
  const launchTimes = sort(queued.flatMap((work) => work.launchUs ?? []));
  return max(launchTimes, (launchUs, index) => index + 1 - bisectRight(startTimes, launchUs)) ?? 0;
}

export function analyzeTrace(trace: Trace): TraceAnalysis {
  const { device, timeline } = trace;
  const kernels = timeline.work.filter((work) => work.kind === 'kernel');
  const workByGpu = groups(timeline.work, (work) => work.device).map(([, gpuWork]) => gpuWork);
  const spanUs = sum(workByGpu, (gpuWork) => (max(gpuWork, getEndUs) ?? 0) - (gpuWork[0]?.startUs ?? 0));
  const busyUs = sum(workByGpu, measureCoveredUs);
  const warmActivity = measureActivity(sliceTimeline(timeline, listWarmCalls(trace)));
  return {
    device,
    gpuCount: workByGpu.length,
    work: computeWorkTotals(timeline.totals),
    spanMs: spanUs / US_PER_MS,
    busyMs: busyUs / US_PER_MS,
    idleShare: spanUs > busyUs ? (spanUs - busyUs) / spanUs : 0,
    launchDelayMs: summarizeKnown(kernels.map(computeLaunchDelayMs)),
    kernelsWithoutLaunch: kernels.filter((kernel) => !hasLaunch(kernel)).length,
    deepestQueue: timeline.work.some(hasLaunch) ? max(workByGpu, findDeepestQueue) : undefined,
    loadingSteps: timeline.calls.filter((call) => call.loadsKernel).length,
    breakdown: breakDownTrace(warmActivity, kernels.length > 0),
    ...analyzeStep(findTypicalStep(trace)),
  };
}
