import { bisectRight, groups, max, sort, sum } from 'd3-array';
import { getEndUs, type GpuWork, type Trace, US_PER_MS } from '../recording/timeline';
import { measureActivity } from '../recording/activity';
import type { Breakdown } from './breakdown';
import { mergeSpans, sumIntervalLengths } from '../recording/intervals';
import { type Statistics, summarizeKnown } from '../recording/statistics';
import { analyzeStep, type StepAnalysis } from './step-analysis';
import { breakDownTrace } from './trace-breakdown';
import { sliceTimeline, findTypicalStep, listWarmCalls } from '../recording/trace/typical-step';
import { type WorkTotals, computeWorkTotals } from './work-totals';

export interface TraceAnalysis extends StepAnalysis {
  work: WorkTotals;
  device: Trace['device'];
  gpuCount: number;
  /** From the start of a GPU's first work to the end of its last, summed over the GPUs. */
  spanMs: number;
  /** The part of the span in which any stream had work. */
  busyMs: number;
  idleShare: number;
  /** From the start of the CPU's call to the start of the kernel. Absent where the trace has no calls. */
  launchDelayMs?: Statistics;
  /** These are left out of the delay and the queue. */
  kernelsWithoutLaunch: number;
  /** The most work on one GPU that was launched and had not yet started. */
  deepestQueue?: number;
  /** The later steps that are left out because each loads a kernel. */
  loadingSteps: number;
  /** Of all the warm calls, from the CPU's start and without the profiler's own stalls. Only `step` is judged. */
  breakdown: Omit<Breakdown, 'starved' | 'hiddenSync'>;
}

/** The CPU's and the GPU's clocks are aligned only roughly, so work can seem to start before its launch. */
function computeLaunchDelayUs({ startUs, launchUs }: GpuWork): number | undefined {
  return launchUs === undefined ? undefined : Math.max(0, startUs - launchUs);
}

function findDeepestQueue(work: GpuWork[]): number {
  const waited = work.filter((it) => computeLaunchDelayUs(it));
  const starts = sort(waited.map((it) => it.startUs));
  const launches = sort(waited.flatMap((it) => it.launchUs ?? []));
  return max(launches, (atUs, earlier) => earlier + 1 - bisectRight(starts, atUs)) ?? 0;
}

export function analyzeTrace(trace: Trace): TraceAnalysis {
  const { device, timeline } = trace;
  const kernels = timeline.work.filter((it) => it.kind === 'kernel');
  const gpus = groups(timeline.work, (it) => it.device).map(([, work]) => work);
  const spanUs = sum(gpus, (work) => (max(work, getEndUs) ?? 0) - (work[0]?.startUs ?? 0));
  const busyUs = sum(gpus, (work) => sumIntervalLengths(mergeSpans(work)));
  const hasLaunch = (it: GpuWork) => it.launchUs !== undefined;
  return {
    device,
    gpuCount: gpus.length,
    work: computeWorkTotals(timeline.totals),
    spanMs: spanUs / US_PER_MS,
    busyMs: busyUs / US_PER_MS,
    idleShare: spanUs > busyUs ? (spanUs - busyUs) / spanUs : 0,
    launchDelayMs: summarizeKnown(kernels.map(computeLaunchDelayUs).map((us) => us && us / US_PER_MS)),
    kernelsWithoutLaunch: kernels.length - kernels.filter(hasLaunch).length,
    deepestQueue: timeline.work.some(hasLaunch) ? max(gpus, findDeepestQueue) : undefined,
    loadingSteps: timeline.calls.filter((call) => call.loadsKernel).length,
    breakdown: breakDownTrace(
      measureActivity(sliceTimeline(timeline, listWarmCalls(trace))),
      kernels.length > 0,
    ),
    ...analyzeStep(findTypicalStep(trace)),
  };
}
