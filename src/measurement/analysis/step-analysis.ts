import { groups } from 'd3-array';
import { kernelCountOf, US_PER_MS } from '../timeline';
import { type Breakdown, traceBreakdown } from './breakdown';
import { type Diagnosis, diagnose } from './diagnosis';
import { evidenceOf } from './evidence';
import type { Finding } from './findings';
import { type GpuShares, gpuSharesOf } from './gpu-shares';
import { covered, lengthOf } from './intervals';
import { paceOf } from './pace';
import type { Step } from './typical-step';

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
  const kernels = kernelCountOf(timeline);
  const whole = traceBreakdown(step.activity, kernels > 0);
  const breakdown = isSetUp ? { ...whole, starved: undefined, hiddenSync: undefined } : whole;
  const evidence = { ...evidenceOf(step, breakdown, step.cpuCosts), isTrace: true };
  const byDevice = groups(timeline.work, (it) => it.device);
  const gpus = byDevice.map(([device, work]) => ({ device, busyMs: lengthOf(covered(work)) / US_PER_MS }));
  return {
    ...diagnose({
      step,
      breakdown,
      ...(isSetUp ? { pace: 'set-up' } : { pace: paceOf(evidence), evidence }),
    }),
    step: { count: step.count, isPartial: step.isPartial, kernels, breakdown, gpus },
    ...gpuSharesOf(evidence),
  };
}
