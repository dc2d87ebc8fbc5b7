import { groups } from 'd3-array';
import { countTimelineKernels, US_PER_MS } from '../recording/timeline';
import { type Breakdown, breakDownTrace } from './breakdown';
import { type Diagnosis, diagnose } from './diagnosis';
import { evidenceOf } from './evidence';
import type { Finding } from './findings';
import { type GpuShares, computeGpuShares } from './gpu-shares';
import { mergeSpans, sumIntervalLengths } from '../recording/intervals';
import { findBottleneck } from './bottleneck';
import type { Step } from '../recording/trace/typical-step';

/** One typical step of a trace, judged by the rules for a measured call. */
export interface StepAnalysis extends GpuShares {
  diagnosis: Diagnosis;
  findings: Finding[];
  step: {
    /** How many steps it stands for. */
    count: number;
    isPartial?: boolean;
    kernels: number;
    breakdown: Breakdown;
    /** How long each GPU worked in it. */
    gpus: { device: string; busyMs: number }[];
  };
}

export function analyzeStep(step: Step): StepAnalysis {
  const { timeline, isSetUp } = step;
  const kernels = countTimelineKernels(timeline);
  const whole = breakDownTrace(step.activity, kernels > 0);
  const breakdown = isSetUp ? { ...whole, starved: undefined, hiddenSync: undefined } : whole;
  const evidence = { ...evidenceOf(step, breakdown, step.cpuCosts), isTrace: true };
  const byDevice = groups(timeline.work, (it) => it.device);
  const gpus = byDevice.map(([device, work]) => ({
    device,
    busyMs: sumIntervalLengths(mergeSpans(work)) / US_PER_MS,
  }));
  return {
    ...diagnose({
      step,
      breakdown,
      ...(isSetUp ? { pace: 'set-up' } : { pace: findBottleneck(evidence), evidence }),
    }),
    step: { count: step.count, isPartial: step.isPartial, kernels, breakdown, gpus },
    ...computeGpuShares(evidence),
  };
}
