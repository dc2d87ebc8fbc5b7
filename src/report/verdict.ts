import type { Analysis } from '../measurement/analysis/analyze';
import { cacheOf } from '../measurement/analysis/comparison';
import { findingIn, isOfKind } from '../measurement/analysis/findings';
import { coveringClock } from '../measurement/analysis/lesson';
import type { TraceAnalysis } from '../measurement/analysis/trace-analysis';
import { formatDuration, formatNumber, roundToDigits } from '../common/units';
import { factOf, messageOfFinding } from '../words/report/findings';
import { counted, sentences, wholePercent } from '../words/report/phrases';
import { causeLines, cureLines } from './diagnosis-words';
import type { Result, RunResult } from './report';
import { line, type VerdictLine } from './table';
import { timeLines } from './time-words';

function callTime({ run, lesson, slowTail, breakdown }: Analysis): string {
  if (lesson.kind === 'inconsistent-clocks') return 'Unknown: the clocks contradict each other.';
  const time = formatDuration(coveringClock(run, lesson).median);
  const method = [
    run.sampleCount ? `median of ${counted(run.sampleCount, 'run')}` : 'median',
    ...(cacheOf(run) ? [`${String(cacheOf(run))} cache`] : []),
  ].join(', ');
  if (lesson.kind === 'missed-work') {
    return `${time} on the wall clock (${method}). The events see only ${formatDuration(run.eventMs.median)}.`;
  }
  if (lesson.kind === 'too-short' && run.gpuMs) {
    const [alone, busy] = [run.gpuMs.median, breakdown?.busyMs].map((ms) => ms && formatDuration(ms));
    return sentences(
      `${String(alone)} on the GPU alone, and ${time} with its launch (${method}).`,
      Boolean(busy) &&
        busy !== alone &&
        `Without the gaps around its kernels, the GPU works for ${String(busy)}.`,
    );
  }
  return `${time} (${method})${slowTail ? `, but ${formatDuration(slowTail.meanMs)} on average` : ''}.`;
}

function naiveTimer({ run, lesson, timer, diagnosis }: Analysis): string | undefined {
  if (lesson.kind === 'inconsistent-clocks') return undefined;
  const shows = `A timer with no sync shows ${formatDuration(run.submitMs.median)}`;
  if (diagnosis.pace === 'launch') return `${shows}: that is the launch, and says nothing of the GPU.`;
  if (diagnosis.pace === 'no-gpu') return `${shows}, which is right: there is nothing to wait for.`;
  if (timer === 'agrees') return `${shows}, which agrees only because the call holds the CPU to its end.`;
  // The ratio is of the rounded times, so that a reader who divides them gets the same.
  const ratio = roundToDigits(coveringClock(run, lesson).median) / roundToDigits(run.submitMs.median);
  if (!Number.isFinite(ratio)) return `${shows}: it misses the whole call.`;
  if (ratio <= 1) return `${shows}: that is the CPU's time, and not the GPU's.`;
  return `${shows}: ${ratio < 1.5 ? wholePercent(1 - 1 / ratio) : `${formatNumber(ratio)} times`} too low.`;
}

function trust({ findings, diagnosis: { doubts } }: Analysis): VerdictLine[] {
  const grade = doubts.some(isOfKind('spoiler')) ? 'Not as it stands.' : 'With care.';
  if (doubts.length > 0) return line('Trust', [grade, ...doubts.map(factOf)].join(' '), 'warning');
  const caution = findings.find(isOfKind('caution'));
  if (caution?.code === 'throttled')
    return line(
      'Trust',
      `Yes, for this card under sustained load: its clocks dropped (${caution.reasons.join(', ')}).`,
    );
  return caution ? line('Trust', `Roughly. ${messageOfFinding(caution)}`) : line('Trust', 'Yes.', 'good');
}

function runVerdict({ analysis }: RunResult): VerdictLine[] {
  const { run, lesson, breakdown, diagnosis } = analysis;
  // The second half of a pair may itself be the winner of --tune: only the first half holds the trials.
  const canTune = run.source === 'torch' && !analysis.trials && run.pair?.side !== 'after';
  const isQueueFull = lesson.kind === 'no-early-return' && lesson.cause === 'full-queue';
  return [
    ...line('Call', callTime(analysis), 'strong'),
    ...line('Timer', naiveTimer(analysis)),
    // A very short call has its GPU time in the first line.
    ...(breakdown && lesson.kind !== 'too-short' ? timeLines(breakdown, analysis) : []),
    ...causeLines(diagnosis),
    ...line('Why', isQueueFull && 'The launch queue is full, so each launch waits for a kernel to end.'),
    ...trust(analysis),
    ...cureLines(analysis, canTune),
  ];
}

function traceVerdict(analysis: TraceAnalysis): VerdictLine[] {
  const { step, diagnosis, loadingSteps } = analysis;
  const { breakdown, count, isPartial, kernels, gpus } = step;
  const size = `${counted(kernels, 'kernel')} in ${formatDuration(breakdown.totalMs)}`;
  const eachGpu = gpus.map(({ device, busyMs }) => `GPU ${device} is busy for ${formatDuration(busyMs)}`);
  const isOftenIdle = diagnosis.pace === 'gpu' && diagnosis.idles === 'often' && !breakdown.hiddenSync;
  const doubts = diagnosis.doubts.filter(({ code }) => code !== 'profiled').map(factOf);
  const followsSetUp = findingIn(diagnosis.doubts, 'cold-start')?.isAllCold === false;
  const shape =
    'The shape, but not the times: a profiler slows the CPU. For figures to publish, run measure.';
  return [
    ...line(
      'Trace',
      sentences(
        isPartial
          ? `After its set-up, the rest of the one step has ${size}. These lines are of that part.`
          : `${count > 1 ? `One typical step of ${count}` : 'One step'} has ${size}. These lines are of that step.`,
        count === 1 && followsSetUp && 'Its time in cudaMalloc, if any, is left out as set-up.',
        loadingSteps > 0 && `Left out: ${counted(loadingSteps, 'later step')}, in which new kernels load.`,
      ),
      'strong',
    ),
    ...line(
      'GPUs',
      gpus.length > 1 && `${eachGpu.join('; ')}. Below, they count as busy while any of them works.`,
    ),
    ...timeLines(breakdown, analysis),
    ...causeLines(diagnosis),
    ...line('Why', isOftenIdle && 'The GPU idles between launches, but no more than a profiler explains.'),
    ...line('Trust', [...doubts, shape].join(' '), doubts.length > 0 ? 'warning' : undefined),
    ...cureLines(analysis, false),
  ];
}

export function verdictOf(result: Result): VerdictLine[] {
  return result.kind === 'run' ? runVerdict(result) : traceVerdict(result.analysis);
}
