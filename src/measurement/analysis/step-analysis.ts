import { rollups } from 'd3-array';
import { kernelCountOf, US_PER_MS } from '../timeline';
import { formatDuration } from '../../common/units';
import { type Breakdown, traceBreakdown } from './breakdown';
import { type Diagnosis, diagnose } from './diagnosis';
import { evidenceOf } from './evidence';
import { type Finding, finding } from './findings/finding';
import { slowWorkFindings } from './findings/slow-work';
import { compilingFinding } from './findings/stalls';
import { waitingFindings } from './findings/waiting';
import { covered, lengthOf } from './intervals';
import { type GpuShares, gpuSharesOf } from './operators';
import { paceOf } from './pace';
import type { Step } from './typical-step';

const PROFILED = finding(
  'profiled',
  'All of these figures were taken under a profiler, which slows every launch and so inflates idle time and delays.',
  'A trace holds no CUDA event timing: for figures to publish, run measure.',
);

/** One typical step of a trace, judged by the rules for a measured call. */
export interface StepAnalysis extends GpuShares {
  diagnosis: Diagnosis;
  findings: Finding[];
  step: {
    /** How many steps it stands for. */
    count: number;
    kernels: number;
    breakdown: Breakdown;
    /** How long each GPU worked in it. */
    gpus: { device: string; busyMs: number }[];
  };
}

function coldStart({ setUpMs, isSetUp }: Step): Finding[] {
  if (setUpMs === undefined) return [];
  const fact = `The first ${formatDuration(setUpMs)} of the trace hold first-call set-up: libraries start, and kernels are loaded or compiled.`;
  return isSetUp
    ? [
        finding('cold-start', `${fact} No warm call follows, so the idle time shows nothing.`, {
          code: 'warm-up',
        }),
      ]
    : [finding('cold-start', `${fact} The later calls are judged by themselves.`)];
}

export function analyzeStep(step: Step): StepAnalysis {
  const { timeline, isSetUp } = step;
  const kernels = kernelCountOf(timeline);
  const whole = traceBreakdown(step.activity, kernels > 0);
  const breakdown = isSetUp ? { ...whole, starved: undefined, hiddenSync: undefined } : whole;
  const evidence = { ...evidenceOf(step, breakdown, step.cpuCosts), isTrace: true };
  const findings = [
    PROFILED,
    ...coldStart(step),
    ...(step.recompiles ? [compilingFinding('dynamo')] : []),
    ...(isSetUp ? [] : [...waitingFindings(evidence), ...slowWorkFindings(evidence)]),
  ];
  const gpus = rollups(
    timeline.work,
    (work) => lengthOf(covered(work)) / US_PER_MS,
    (it) => it.device,
  );
  return {
    diagnosis: diagnose(isSetUp ? 'set-up' : paceOf(evidence), findings, evidence),
    findings,
    step: {
      count: step.count,
      kernels,
      breakdown,
      gpus: gpus.map(([device, busyMs]) => ({ device, busyMs })),
    },
    ...gpuSharesOf(timeline.operators),
  };
}
