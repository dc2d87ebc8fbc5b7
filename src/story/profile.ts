// The story of where one call's time goes. The call is a measured one, or the typical step of a trace.
import type { Breakdown } from '../analysis/breakdown';
import type { Diagnosis } from '../analysis/diagnosis';
import type { Finding } from '../analysis/findings';
import type { GpuShares } from '../analysis/gpu-shares';
import type { CallLines } from '../analysis/lines';
import type { SlowTail } from '../analysis/slow-tail';
import type { StepAnalysis } from '../analysis/step-analysis';
import { type Credits, shortenGpuName } from '../parts/footer';
import type { LayoutKit } from '../parts/layout-kit';
import type { DrawnCall } from '../parts/timeline/drawn-call';
import type { Clock, Run } from '../recording/run';
import type { Step } from '../recording/trace/typical-step';
import {
  chooseSharedUnit,
  createTimeFormatter,
  formatCounted,
  formatFilmTime,
  formatWholePercent,
} from '../words/figures';
import type { Figures } from '../words/placeholders';
import { type CallNoun, chooseCallNoun } from '../words/report/phrases';
import type { AuthorNames } from './names';
import { replayTimeline } from './replay';
import { buildCallPlayback, type CallPlayback, type RunStory } from './run';

export interface ProfileStory extends GpuShares, CallLines {
  diagnosis: Diagnosis;
  findings: Finding[];
  breakdown: Breakdown;
  slowTail?: SlowTail;
  /** The measurement. A trace has none. */
  run?: Run;
  /** The times of the measurement's runs. */
  clock?: Clock;
  /** The call as the CPU's and the GPU's lanes show it. */
  call: DrawnCall;
  played: CallPlayback;
  isTrace: boolean;
  /** What the texts call the thing that was timed. */
  callNoun: CallNoun;
  /** Whether the trace has only one step, and the story is about the part of it that follows the set-up. */
  isPartial?: boolean;
  /** The values for the placeholders of the texts. */
  figures: Figures;
  formatTime: (ms: number) => string;
  credits: Credits;
}

export const NEEDS_PROFILE =
  "a trace, or a measurement that records the GPU's work and not only the clocks, as the PyTorch probe's does";

function formatBreakdownFigures(breakdown: Breakdown, formatTime: ProfileStory['formatTime']): Figures {
  const { totalMs, busyMs, idleShare, hiddenSync } = breakdown;
  return {
    total: formatTime(totalMs),
    busy: formatTime(busyMs),
    idle: formatWholePercent(idleShare),
    wait: hiddenSync && formatTime(hiddenSync.waitMs),
  };
}

/** Returns nothing if the measurement shows no operators, no cause and no cure, as with clocks alone. */
export function buildRunProfile(story: RunStory, { words }: LayoutKit): ProfileStory | undefined {
  const { diagnosis, breakdown, slowTail, operators } = story;
  const hasSomethingToTell = operators.length > 0 || diagnosis.cures.length > 0 || diagnosis.main;
  if (!breakdown || !hasSomethingToTell) return undefined;
  const formatTime = slowTail
    ? createTimeFormatter([breakdown.totalMs, slowTail.meanMs], words)
    : story.formatTime;
  const callNoun = chooseCallNoun(story);
  return {
    ...story,
    breakdown,
    played: buildCallPlayback(story, words),
    isTrace: false,
    callNoun,
    figures: {
      ...story.figures,
      ...formatBreakdownFigures(breakdown, formatTime),
      call: words.profile.units[callNoun],
      mean: slowTail && formatTime(slowTail.meanMs),
    },
    formatTime,
  };
}

function replayStep(step: Step, { breakdown, kernels }: StepAnalysis['step']): DrawnCall {
  const { totalMs, busyMs, cpu } = breakdown;
  const submitMs = cpu ? Math.min(totalMs, step.activity.hostMs) : 0;
  const target = { submitMs, totalMs, busyMs, kernelCount: kernels, cpu, hasMissedWork: false };
  return { returned: submitMs, end: totalMs, ...replayTimeline(step.timeline, target) };
}

export function buildTraceProfile(
  step: Step,
  analysis: StepAnalysis,
  names: AuthorNames,
  { words }: LayoutKit,
): ProfileStory {
  const { breakdown, kernels, isPartial } = analysis.step;
  const call = replayStep(step, analysis.step);
  const unit = chooseSharedUnit(breakdown.busyMs, breakdown.totalMs);
  const formatTime = (ms: number) => formatFilmTime(ms, unit, words);
  const gpu = shortenGpuName(step.device.name);
  const workload = names.workload || words.labels.trace;
  // A cold start is a caveat only if the step that is shown is the cold one, or a part of it.
  const showsColdStep = step.isSetUp || isPartial;
  const doubts = analysis.diagnosis.doubts.filter(({ code }) => code !== 'cold-start' || showsColdStep);
  return {
    ...analysis,
    breakdown,
    call,
    played: { call, note: isPartial ? words.labels.restOfStep : words.labels.traceStep },
    isTrace: true,
    callNoun: 'step',
    isPartial,
    figures: {
      ...formatBreakdownFigures(breakdown, formatTime),
      kernels: formatCounted(kernels, 'kernels', words),
      call: words.profile.units.step,
      gpu: gpu || undefined,
      workload,
    },
    formatTime,
    credits: {
      names: [gpu, workload].filter(Boolean),
      caveats: doubts.map(({ code }) => words.caveats[code]),
      minorCaveats: [],
      channel: names.channel,
    },
  };
}
