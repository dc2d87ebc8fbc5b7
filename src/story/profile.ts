import type { Breakdown } from '../analysis/breakdown';
import type { Diagnosis } from '../analysis/diagnosis';
import type { Finding } from '../analysis/findings';
import type { GpuShares } from '../analysis/gpu-shares';
import type { SlowTail } from '../analysis/slow-tail';
import type { StepAnalysis } from '../analysis/step-analysis';
import type { Step } from '../recording/trace/typical-step';
import { type Credits, shortenGpuName } from '../parts/footer';
import type { LayoutKit } from '../parts/layout-kit';
import type { DrawnCall } from '../parts/timeline/drawn-call';
import {
  formatWholeNumber,
  formatWholePercent,
  formatFilmTime,
  createTimeFormatter,
  chooseSharedUnit,
} from '../words/figures';
import type { Figures } from '../words/placeholders';
import { replayTimeline } from './replay';
import { type CallPlayback, buildCallPlayback, type RunStory } from './run';
import type { AuthorNames } from './story';

/** Why one call is slow, be it a measurement's or a trace's. */
export interface ProfileStory extends GpuShares {
  diagnosis: Diagnosis;
  findings: Finding[];
  breakdown: Breakdown;
  slowTail?: SlowTail;
  /** Absent for a trace. */
  run?: RunStory['run'];
  call: DrawnCall;
  played: CallPlayback;
  isTrace: boolean;
  /** It is only the part of a trace's one step that follows the set-up. */
  isPartial?: boolean;
  figures: Figures;
  show: (ms: number) => string;
  credits: Credits;
}

export const NEEDS_PROFILE =
  "a trace, or a measurement that records the GPU's work and not only the clocks, as the torch probe's does";

const timesOf = ({ totalMs, busyMs, idleShare, hiddenSync }: Breakdown, show: ProfileStory['show']) => ({
  total: show(totalMs),
  busy: show(busyMs),
  idle: formatWholePercent(idleShare),
  wait: hiddenSync && show(hiddenSync.waitMs),
});

export function buildRunProfile(subject: RunStory, { words }: LayoutKit): ProfileStory | undefined {
  const { diagnosis, breakdown, slowTail, operators } = subject;
  if (!breakdown || (operators.length === 0 && diagnosis.cures.length === 0 && !diagnosis.main))
    return undefined;
  const played = buildCallPlayback(subject, words);
  const show = slowTail ? createTimeFormatter([breakdown.totalMs, slowTail.meanMs], words) : subject.show;
  const figures = {
    ...subject.figures,
    ...timesOf(breakdown, show),
    mean: slowTail && show(slowTail.meanMs),
  };
  return { ...subject, breakdown, played, isTrace: false, figures, show };
}

export function buildTraceProfile(
  step: Step,
  analysis: StepAnalysis,
  names: AuthorNames,
  { words }: LayoutKit,
): ProfileStory {
  const { step: typical, ...judged } = analysis;
  const { breakdown, kernels, isPartial } = typical;
  const { totalMs, busyMs, cpu } = breakdown;
  const submit = cpu ? Math.min(totalMs, step.activity.hostMs) : 0;
  const pacing = { submit, whole: totalMs, busy: busyMs, kernels, found: () => false };
  const call = { returned: submit, end: totalMs, ...replayTimeline(step.timeline, pacing, breakdown) };

  const show = (ms: number) => formatFilmTime(ms, chooseSharedUnit(busyMs, totalMs), words);
  const gpu = shortenGpuName(step.device.name);
  const workload = names.workload || words.labels.trace;
  // A cold start is a caveat only if the step that is shown is the cold one, or a part of it.
  const doubts = judged.diagnosis.doubts.filter(
    ({ code }) => code !== 'cold-start' || step.isSetUp || isPartial,
  );
  return {
    ...judged,
    breakdown,
    call,
    played: { call, note: isPartial ? words.labels.restOfStep : words.labels.traceStep },
    isTrace: true,
    isPartial,
    figures: {
      ...timesOf(breakdown, show),
      kernels: words.counts.kernels(formatWholeNumber(kernels, words), kernels),
      gpu: gpu || undefined,
      workload,
    },
    show,
    credits: {
      names: [gpu, workload].filter(Boolean),
      caveats: doubts.map(({ code }) => words.caveats[code]),
      minorCaveats: [],
      channel: names.channel,
    },
  };
}
