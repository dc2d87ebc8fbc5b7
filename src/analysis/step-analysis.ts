// Analyzes one typical step of a trace, by the same rules as a measured call.
import { groups } from 'd3-array';
import { measureCoveredUs } from '../recording/intervals';
import { countTimelineKernels, type Timeline, US_PER_MS } from '../recording/timeline';
import type { Step } from '../recording/trace/typical-step';
import type { Breakdown } from './breakdown';
import { collectStepFacts } from './call-facts';
import { type CallAnalysis, diagnoseCall } from './diagnosis';
import { breakDownTrace } from './trace-breakdown';

export interface StepAnalysis extends CallAnalysis {
  step: {
    /** How many steps of the trace this one stands for. */
    count: number;
    /** The step is only what is left of the trace's one call after its set-up. */
    isPartial?: boolean;
    kernels: number;
    breakdown: Breakdown;
    timeline: Timeline;
    /** How long each GPU works in the step. */
    gpus: { device: string; busyMs: number }[];
  };
}

export function analyzeStep(step: Step): StepAnalysis {
  const { timeline, activity, count, isPartial, isSetUp } = step;
  const kernels = countTimelineKernels(timeline);
  const recorded = breakDownTrace(activity, kernels > 0);
  // A first call idles and waits while it loads kernels, which says nothing of the calls after it.
  const breakdown = isSetUp ? { ...recorded, starved: undefined, hiddenSync: undefined } : recorded;
  const gpus = groups(timeline.work, (work) => work.device).map(([device, work]) => ({
    device,
    busyMs: measureCoveredUs(work) / US_PER_MS,
  }));
  return {
    ...diagnoseCall(collectStepFacts(step, breakdown)),
    step: { count, isPartial, kernels, breakdown, timeline, gpus },
  };
}
