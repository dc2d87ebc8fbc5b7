import type { Breakdown } from '../../measurement/analysis/breakdown';
import type { Diagnosis } from '../../measurement/analysis/diagnosis';
import type { Finding } from '../../measurement/analysis/findings';
import type { GpuShares } from '../../measurement/analysis/gpu-shares';
import type { SlowTail } from '../../measurement/analysis/slow-tail';
import type { StepAnalysis } from '../../measurement/analysis/step-analysis';
import type { Step } from '../../measurement/analysis/typical-step';
import { type Credits, shortGpuName } from '../../parts/footer';
import type { Kit } from '../../parts/kit';
import type { DrawnCall } from '../../parts/plot/call';
import { countOf, percentOf, timeOf, timesLike, unitOf } from '../../words/figures';
import type { Figures } from '../../words/say';
import { replay } from './replay';
import { type Played, playedOf, type RunSubject } from './run';
import type { Names } from './subjects';

/** Why one call is slow, be it a measurement's or a trace's. */
export interface ProfileSubject extends GpuShares {
  diagnosis: Diagnosis;
  findings: Finding[];
  breakdown: Breakdown;
  slowTail?: SlowTail;
  /** Absent for a trace. */
  run?: RunSubject['run'];
  call: DrawnCall;
  played: Played;
  isTrace: boolean;
  /** It is only the part of a trace's one step that follows the set-up. */
  isPartial?: boolean;
  figures: Figures;
  show: (ms: number) => string;
  credits: Credits;
}

export const NEEDS_PROFILE =
  "a trace, or a measurement that records the GPU's work and not only the clocks, as the torch probe's does";

const timesOf = ({ totalMs, busyMs, idleShare, hiddenSync }: Breakdown, show: ProfileSubject['show']) => ({
  total: show(totalMs),
  busy: show(busyMs),
  idle: percentOf(idleShare),
  wait: hiddenSync && show(hiddenSync.waitMs),
});

export function profileOfRun(subject: RunSubject, { words }: Kit): ProfileSubject | undefined {
  const { diagnosis, breakdown, slowTail, operators } = subject;
  if (!breakdown || (operators.length === 0 && diagnosis.cures.length === 0 && !diagnosis.main))
    return undefined;
  const played = playedOf(subject, words);
  const show = slowTail ? timesLike([breakdown.totalMs, slowTail.meanMs], words) : subject.show;
  const figures = {
    ...subject.figures,
    ...timesOf(breakdown, show),
    mean: slowTail && show(slowTail.meanMs),
  };
  return { ...subject, breakdown, played, isTrace: false, figures, show };
}

export function profileOfStep(
  step: Step,
  analysis: StepAnalysis,
  names: Names,
  { words }: Kit,
): ProfileSubject {
  const { step: typical, ...judged } = analysis;
  const { breakdown, kernels, isPartial } = typical;
  const { totalMs, busyMs, cpu } = breakdown;
  const submit = cpu ? Math.min(totalMs, step.activity.hostMs) : 0;
  const pacing = { submit, whole: totalMs, busy: busyMs, kernels, found: () => false };
  const call = { returned: submit, end: totalMs, ...replay(step.timeline, pacing, breakdown) };

  const show = (ms: number) => timeOf(ms, unitOf(busyMs, totalMs), words);
  const gpu = shortGpuName(step.device.name);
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
      kernels: words.counts.kernels(countOf(kernels, words), kernels),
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
