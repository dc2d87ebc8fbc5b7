import type { Analysis } from '../../analysis/run-analysis';
import { readCacheState } from '../../analysis/comparison';
import { findFinding, isOfKind } from '../../analysis/findings';
import { chooseCoveringClock } from '../../analysis/clock-pattern';
import type { TraceAnalysis } from '../../analysis/trace-analysis';
import { formatDuration, formatNumber, roundToDigits } from '../../common/units';
import { describeFindingFact, describeFindingWithAdvice } from './findings';
import { formatCountedNoun, joinReportSentences, formatRoundedPercent } from './phrases';
import { describeCauses, describeCures } from './diagnosis';
import type { Result, RunResult } from '../../report/report';
import { makeVerdictLine, type VerdictLine } from '../../report/table';
import { describeWhereTimeGoes } from './time';

function callTime({ run, lesson, slowTail, breakdown }: Analysis): string {
  if (lesson.kind === 'inconsistent-clocks') return 'Unknown: the clocks contradict each other.';
  const time = formatDuration(chooseCoveringClock(run, lesson).median);
  const method = [
    run.sampleCount ? `median of ${formatCountedNoun(run.sampleCount, 'run')}` : 'median',
    ...(readCacheState(run) ? [`${String(readCacheState(run))} cache`] : []),
  ].join(', ');
  if (lesson.kind === 'missed-work') {
    return `${time} on the wall clock (${method}). The events see only ${formatDuration(run.eventMs.median)}.`;
  }
  if (lesson.kind === 'too-short' && run.gpuMs) {
    const [alone, busy] = [run.gpuMs.median, breakdown?.busyMs].map((ms) => ms && formatDuration(ms));
    return joinReportSentences(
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
  const ratio = roundToDigits(chooseCoveringClock(run, lesson).median) / roundToDigits(run.submitMs.median);
  if (!Number.isFinite(ratio)) return `${shows}: it misses the whole call.`;
  if (ratio <= 1) return `${shows}: that is the CPU's time, and not the GPU's.`;
  return `${shows}: ${ratio < 1.5 ? formatRoundedPercent(1 - 1 / ratio) : `${formatNumber(ratio)} times`} too low.`;
}

function trust({ findings, diagnosis: { doubts } }: Analysis): VerdictLine[] {
  const grade = doubts.some(isOfKind('spoiler')) ? 'Not as it stands.' : 'With care.';
  if (doubts.length > 0)
    return makeVerdictLine('Trust', [grade, ...doubts.map(describeFindingFact)].join(' '), 'warning');
  const caution = findings.find(isOfKind('caution'));
  if (caution?.code === 'throttled')
    return makeVerdictLine(
      'Trust',
      `Yes, for this card under sustained load: its clocks dropped (${caution.reasons.join(', ')}).`,
    );
  return caution
    ? makeVerdictLine('Trust', `Roughly. ${describeFindingWithAdvice(caution)}`)
    : makeVerdictLine('Trust', 'Yes.', 'good');
}

function runVerdict({ analysis }: RunResult): VerdictLine[] {
  const { run, lesson, breakdown, diagnosis } = analysis;
  // The second half of a pair may itself be the winner of --tune: only the first half holds the trials.
  const canTune = run.source === 'torch' && !analysis.trials && run.pair?.side !== 'after';
  const isQueueFull = lesson.kind === 'no-early-return' && lesson.cause === 'full-queue';
  return [
    ...makeVerdictLine('Call', callTime(analysis), 'strong'),
    ...makeVerdictLine('Timer', naiveTimer(analysis)),
    // A very short call has its GPU time in the first line.
    ...(breakdown && lesson.kind !== 'too-short' ? describeWhereTimeGoes(breakdown, analysis) : []),
    ...describeCauses(diagnosis),
    ...makeVerdictLine(
      'Why',
      isQueueFull && 'The launch queue is full, so each launch waits for a kernel to end.',
    ),
    ...trust(analysis),
    ...describeCures(analysis, canTune),
  ];
}

function traceVerdict(analysis: TraceAnalysis): VerdictLine[] {
  const { step, diagnosis, loadingSteps } = analysis;
  const { breakdown, count, isPartial, kernels, gpus } = step;
  const size = `${formatCountedNoun(kernels, 'kernel')} in ${formatDuration(breakdown.totalMs)}`;
  const eachGpu = gpus.map(({ device, busyMs }) => `GPU ${device} is busy for ${formatDuration(busyMs)}`);
  const isOftenIdle = diagnosis.pace === 'gpu' && diagnosis.idles === 'often' && !breakdown.hiddenSync;
  const doubts = diagnosis.doubts.filter(({ code }) => code !== 'profiled').map(describeFindingFact);
  const followsSetUp = findFinding(diagnosis.doubts, 'cold-start')?.isAllCold === false;
  const shape =
    'The shape, but not the times: a profiler slows the CPU. For figures to publish, run measure.';
  return [
    ...makeVerdictLine(
      'Trace',
      joinReportSentences(
        isPartial
          ? `After its set-up, the rest of the one step has ${size}. These lines are of that part.`
          : `${count > 1 ? `One typical step of ${count}` : 'One step'} has ${size}. These lines are of that step.`,
        count === 1 && followsSetUp && 'Its time in cudaMalloc, if any, is left out as set-up.',
        loadingSteps > 0 &&
          `Left out: ${formatCountedNoun(loadingSteps, 'later step')}, in which new kernels load.`,
      ),
      'strong',
    ),
    ...makeVerdictLine(
      'GPUs',
      gpus.length > 1 && `${eachGpu.join('; ')}. Below, they count as busy while any of them works.`,
    ),
    ...describeWhereTimeGoes(breakdown, analysis),
    ...describeCauses(diagnosis),
    ...makeVerdictLine(
      'Why',
      isOftenIdle && 'The GPU idles between launches, but no more than a profiler explains.',
    ),
    ...makeVerdictLine('Trust', [...doubts, shape].join(' '), doubts.length > 0 ? 'warning' : undefined),
    ...describeCures(analysis, false),
  ];
}

export function describeResult(result: Result): VerdictLine[] {
  return result.kind === 'run' ? runVerdict(result) : traceVerdict(result.analysis);
}
