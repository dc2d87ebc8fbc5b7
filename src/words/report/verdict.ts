// The verdict on one run or one trace: first its time and the answer, then how far to trust it and where the time goes.
import { readCacheState } from '../../analysis/likeness';
import { findFinding } from '../../analysis/findings';
import { type Analysis, canBeTuned } from '../../analysis/run-analysis';
import type { TraceAnalysis } from '../../analysis/trace-analysis';
import { judgeTrust, type Trust } from '../../analysis/trust';
import { formatDuration, formatNumber, roundToDigits } from '../../common/units';
import type { Run } from '../../recording/run';
import { describeAnswer } from './diagnosis';
import { describeFindingFact, describeFindingWithAdvice } from './findings';
import { type Cell, makeVerdictLine, type OptionalText, type VerdictLine } from './lines';
import { type CallNoun, chooseCallNoun, joinReportSentences } from './phrases';
import { formatCountedNoun, formatRoundedPercent } from './quantities';
import { describePace, describeScript } from './script';
import { describeWhereTimeGoes } from './time';

/** A smaller error reads better as "20% too low" than as "1.25 times too low". */
const SMALLEST_FACTOR_WRITTEN = 1.5;

const FULL_QUEUE = 'The launch queue is full, so each launch waits for a kernel to end.';
const IDLE_UNDER_PROFILER = 'The GPU idles between launches, but no more than a profiler explains.';
const TRUST_IN_A_TRACE =
  'The proportions, but not the times: a profiler slows the CPU. For times that you can publish, run measure.';

/** Writes "median of 50 runs, warm cache". */
function describeMethod(run: Run): string {
  const median = run.sampleCount ? `median of ${formatCountedNoun(run.sampleCount, 'run')}` : 'median';
  const cache = readCacheState(run);
  return cache ? `${median}, ${cache} cache` : median;
}

function describeCallTime({ run, clock, lesson, slowTail, breakdown }: Analysis): string {
  if (lesson.kind === 'inconsistent-clocks') return 'Unknown: the clocks contradict each other.';
  const time = formatDuration(clock.median);
  const method = describeMethod(run);
  if (lesson.kind === 'missed-work')
    return `${time} of wall time (${method}). The event time is only ${formatDuration(run.eventMs.median)}.`;
  if (lesson.kind === 'too-short' && run.gpuMs) {
    const aloneTime = run.gpuMs.median === 0 ? '0' : formatDuration(run.gpuMs.median);
    const busyTime = breakdown?.busyMs ? formatDuration(breakdown.busyMs) : aloneTime;
    return joinReportSentences(
      `${aloneTime} on the GPU alone, and ${time} with its launch (${method}).`,
      busyTime !== aloneTime && `Without the gaps around its kernels, the GPU works for ${busyTime}.`,
    );
  }
  const mean = slowTail ? `, but ${formatDuration(slowTail.meanMs)} on average` : '';
  return `${time} (${method})${mean}.`;
}

/** Says what time.perf_counter() around the call would show without torch.cuda.synchronize(). */
function describeUnsyncedTimer(
  { run, clock, lesson, timer, diagnosis }: Analysis,
  call: CallNoun,
): OptionalText {
  // In a loop that runs freely, such a timer reads whatever the queue lets it.
  if (lesson.kind === 'inconsistent-clocks' || run.freeMs) return undefined;
  const reading = `A timer with no sync shows ${formatDuration(run.submitMs.median)}`;
  if (diagnosis.pace === 'launch') return `${reading}: that is the launch, and says nothing of the GPU.`;
  if (diagnosis.pace === 'no-gpu') return `${reading}, which is right: there is nothing to wait for.`;
  if (timer === 'agrees')
    return `${reading}, which agrees only because the ${call} holds the CPU to its end.`;
  // The ratio is of the rounded times, so that a reader who divides them gets the same.
  const ratio = roundToDigits(clock.median) / roundToDigits(run.submitMs.median);
  if (!Number.isFinite(ratio)) return `${reading}: it misses the whole ${call}.`;
  if (ratio <= 1) return `${reading}: that is the CPU's time, and not the GPU's.`;
  const error =
    ratio < SMALLEST_FACTOR_WRITTEN ? formatRoundedPercent(1 - 1 / ratio) : `${formatNumber(ratio)} times`;
  return `${reading}: ${error} too low.`;
}

function describeTrust(trust: Trust, call: CallNoun): Cell {
  if (trust.grade === 'yes') return { text: 'Yes.', tone: 'good' };
  if (trust.grade === 'roughly') {
    const { caution } = trust;
    const text =
      caution.code === 'throttled'
        ? `Yes, for this card under sustained load: its clock speeds dropped (${caution.reasons.join(', ')}).`
        : `Roughly. ${describeFindingWithAdvice(caution, call)}`;
    return { text };
  }
  const answer = trust.grade === 'no' ? 'Not as it stands.' : 'With care.';
  const facts = trust.doubts.map((doubt) => describeFindingFact(doubt, call));
  return { text: joinReportSentences(answer, ...facts), tone: 'warning' };
}

export function describeRun(analysis: Analysis): VerdictLine[] {
  const { lesson, breakdown } = analysis;
  const call = chooseCallNoun(analysis);
  const isQueueFull = lesson.kind === 'no-early-return' && lesson.cause === 'full-queue';
  const trust = judgeTrust(analysis);
  const trustLine = { label: 'Trust', ...describeTrust(trust, call) };
  const answer = describeAnswer(analysis, canBeTuned(analysis));
  return [
    ...makeVerdictLine(
      call === 'call' ? 'Call' : 'Step',
      describePace(analysis) ?? describeCallTime(analysis),
      'strong',
    ),
    ...describeScript(analysis),
    // A doubt changes what the answer means, so it must be read first.
    ...('doubts' in trust ? [trustLine, ...answer] : [...answer, trustLine]),
    ...makeVerdictLine(
      'Timer',
      joinReportSentences(describeUnsyncedTimer(analysis, call), isQueueFull && FULL_QUEUE),
    ),
    // A very short call already has its GPU time in the first line.
    ...(breakdown && lesson.kind !== 'too-short' ? describeWhereTimeGoes(breakdown, analysis, call) : []),
  ];
}

/** Says which part of a trace the verdict is about. */
function describeTypicalStep({ step, diagnosis, loadingSteps }: TraceAnalysis): string {
  const size = `${formatCountedNoun(step.kernels, 'kernel')} in ${formatDuration(step.breakdown.totalMs)}`;
  const whichStep = step.count > 1 ? `One typical step of ${step.count}` : 'One step';
  const followsSetUp = findFinding(diagnosis.doubts, 'cold-start')?.isAllCold === false;
  return joinReportSentences(
    step.isPartial
      ? `After its set-up, the rest of the one step has ${size}. This verdict is about that part.`
      : `${whichStep} has ${size}. This verdict is about that step.`,
    step.count === 1 && followsSetUp && 'Its time in cudaMalloc, if any, is left out as set-up.',
    loadingSteps > 0 &&
      `Left out: ${formatCountedNoun(loadingSteps, 'later step')}, in which new kernels load.`,
  );
}

function describeSeveralGpus({ step: { gpus } }: TraceAnalysis): OptionalText {
  const parts = gpus.map(({ device, busyMs }) => `GPU ${device} is busy for ${formatDuration(busyMs)}`);
  return gpus.length > 1 && `${parts.join('; ')}. Below, "busy" means that at least one of them works.`;
}

function describeTrustInTrace({ diagnosis }: TraceAnalysis): Cell {
  // Every trace has the doubt `profiled`, and the closing sentence already says so.
  const doubts = diagnosis.doubts.filter(({ code }) => code !== 'profiled');
  const text = joinReportSentences(
    ...doubts.map((doubt) => describeFindingFact(doubt, 'step')),
    TRUST_IN_A_TRACE,
  );
  return { text, tone: doubts.length > 0 ? 'warning' : undefined };
}

export function describeTrace(analysis: TraceAnalysis): VerdictLine[] {
  const { step, diagnosis } = analysis;
  const idlesWithNoCause =
    diagnosis.pace === 'gpu' && diagnosis.idles === 'often' && !step.breakdown.hiddenSync;
  return [
    ...makeVerdictLine('Trace', describeTypicalStep(analysis), 'strong'),
    ...makeVerdictLine('Why', idlesWithNoCause && IDLE_UNDER_PROFILER),
    ...describeAnswer(analysis, false),
    { label: 'Trust', ...describeTrustInTrace(analysis) },
    ...makeVerdictLine('GPUs', describeSeveralGpus(analysis)),
    ...describeWhereTimeGoes(step.breakdown, analysis, 'step'),
  ];
}
