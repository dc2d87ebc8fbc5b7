import type { Analysis } from '../measurement/analysis/analyze';
import type { Breakdown } from '../measurement/analysis/breakdown';
import { cacheOf } from '../measurement/analysis/comparison';
import { slowdownReasons } from '../measurement/analysis/findings/conditions';
import {
  counted,
  type Finding,
  gravestFirst,
  isCaution,
  isDoubt,
  isWaste,
  wholePercent,
} from '../measurement/analysis/findings/finding';
import { coveringClock } from '../measurement/analysis/lesson';
import type { TraceAnalysis } from '../measurement/analysis/trace-analysis';
import type { WorkTotals } from '../measurement/analysis/work-totals';
import { formatDuration, formatNumber, roundToDigits } from '../measurement/units';
import { WORK_NAMES } from './quantities';
import type { Result } from './report';
import type { Cell } from './table';

/** One answer of the few that open a report. */
export interface VerdictLine extends Cell {
  label: string;
}

/** Two clocks this close agree. */
const AGREEMENT = 1.05;

const line = (label: string, text: string | undefined, tone?: Cell['tone']): VerdictLine[] =>
  text ? [{ label, text, tone }] : [];

function callTime({ run, lesson, slowTail }: Analysis): string {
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
    return `${formatDuration(run.gpuMs.median)} on the GPU alone, and ${time} with its launch (${method}).`;
  }
  return `${time} (${method})${slowTail ? `, but ${formatDuration(slowTail.meanMs)} on average` : ''}.`;
}

function naiveTimer({ run, lesson }: Analysis): string | undefined {
  if (lesson.kind === 'inconsistent-clocks') return undefined;
  const shows = `A timer with no sync shows ${formatDuration(run.submitMs.median)}`;
  if (lesson.kind === 'too-short') return `${shows}: that is the launch, and says nothing of the GPU.`;
  if (lesson.kind === 'no-early-return' && lesson.cause === 'no-gpu-work')
    return `${shows}, which is right: there is nothing to wait for.`;
  // Of the numbers as shown, so that the reader's own division agrees.
  const ratio = roundToDigits(coveringClock(run, lesson).median) / roundToDigits(run.submitMs.median);
  if (!Number.isFinite(ratio)) return `${shows}: it misses the whole call.`;
  if (ratio <= AGREEMENT) return `${shows}, which agrees only because the call holds the CPU to its end.`;
  return `${shows}: ${ratio < 1.5 ? wholePercent(1 - 1 / ratio) : `${formatNumber(ratio)} times`} too low.`;
}

function gpuTime({ busyMs, idleMs, idleShare }: Breakdown, work?: WorkTotals): string {
  if (busyMs === 0) return 'No work.';
  const main = work?.mainWork;
  const most =
    main &&
    ` The costliest work is ${main.kind === 'kernel' ? main.label : WORK_NAMES[main.kind].toLowerCase()}, with ${wholePercent(main.share)}.`;
  const idle =
    idleShare >= 0.005
      ? `, idle for ${formatDuration(idleMs)} (${wholePercent(idleShare)})`
      : ', all of the time';
  return `Busy for ${formatDuration(busyMs)}${idle}.${most ?? ''}`;
}

function cpuTime({ cpu, totalMs }: Breakdown): string | undefined {
  if (!cpu) return undefined;
  const heldMs = cpu.launchMs + cpu.waitMs + cpu.otherMs;
  const parts = Object.entries({
    launching: cpu.launchMs,
    'waiting for the GPU': cpu.waitMs,
    'on other work': cpu.otherMs,
  })
    .filter(([, ms]) => ms > heldMs / 100)
    .map(([what, ms]) => `${formatDuration(ms)} ${what}`);
  return parts.length > 0
    ? `${parts.join(', ')}${heldMs < 0.75 * totalMs ? '; free for the rest' : ''}.`
    : undefined;
}

function whereTimeGoes(breakdown: Breakdown, findings: Finding[], work?: WorkTotals): VerdictLine[] {
  return [
    ...line('GPU', gpuTime(breakdown, work)),
    ...line('CPU', cpuTime(breakdown)),
    ...findings.filter(isWaste).flatMap(({ fact }) => line('Why', fact, 'warning')),
  ];
}

function trust({ run }: Analysis, findings: Finding[]): VerdictLine[] {
  const doubts = findings.filter(isDoubt);
  // With these the median is still a true time.
  const answer = doubts.every(({ code }) => code === 'not-finite' || code === 'slow-tail')
    ? 'With care.'
    : 'Not as it stands.';
  if (doubts.length > 0) return line('Trust', [answer, ...doubts.map((it) => it.fact)].join(' '), 'warning');
  const [caution] = findings.filter(isCaution);
  if (caution?.code === 'throttled') {
    return line(
      'Trust',
      `Yes, for this card under sustained load: its clocks dropped (${slowdownReasons(run).join(', ')}).`,
    );
  }
  return caution ? line('Trust', `Roughly. ${caution.fact}`) : line('Trust', 'Yes.', 'good');
}

/** For a call with nothing wrong. */
function nextStep(breakdown: Breakdown | undefined, work?: WorkTotals, tf32IsOff = false): string {
  if (!breakdown) return 'This file has only the three clocks. The torch probe records where the time goes.';
  const kind = work?.mainWork?.kind ?? 'kernel';
  if (kind !== 'kernel')
    return 'Nothing waits needlessly. Move fewer bytes, or overlap the copies with compute on another stream.';
  const inFp32 = tf32IsOff && /gemm_f32f32_f32f32|sgemm/.test(work?.topKernels[0]?.name ?? '');
  const cure = inFp32
    ? "TF32 (torch.set_float32_matmul_precision('high')) or bf16"
    : 'a lower precision, or fusion with torch.compile';
  return `The GPU sets the pace, so only less work for it is faster: ${cure}.`;
}

/** The gravest doubt's cure comes first, since the rest may change once it is mended. */
function cures(findings: Finding[]): string {
  const grave = [findings.find(isDoubt), ...findings.filter(isWaste)].flatMap((it) => it?.cure ?? []);
  return grave.join(' ') || (findings.find((it) => it.cure && it.code !== 'throttled')?.cure ?? '');
}

function runVerdict(analysis: Analysis): VerdictLine[] {
  const { run, lesson, breakdown, work } = analysis;
  const findings = gravestFirst(analysis.findings);
  const isQueueFull = lesson.kind === 'no-early-return' && lesson.cause === 'full-queue';
  return [
    ...line('Call', callTime(analysis), 'strong'),
    ...line('Timer', naiveTimer(analysis)),
    // For a call this short, the profiler's time would be a second answer beside the first line's.
    ...(breakdown && lesson.kind !== 'too-short' ? whereTimeGoes(breakdown, findings, work) : []),
    ...line(
      'Why',
      isQueueFull ? 'The launch queue is full, so each launch waits for a kernel to end.' : undefined,
    ),
    ...trust(analysis, findings),
    ...line('Try', cures(findings) || nextStep(breakdown, work, run.software?.tf32Matmul === false)),
  ];
}

function traceVerdict(analysis: TraceAnalysis): VerdictLine[] {
  const { breakdown, kernels } = analysis;
  const waste = gravestFirst(analysis.findings).filter(isWaste);
  const isOftenIdle = !breakdown.starved && breakdown.idleShare > 0.1;
  const idleness =
    'The GPU idles between launches, but no more than a profiler or a very short call explains.';
  return [
    ...line(
      'Trace',
      `${counted(kernels.count, 'kernel')} in ${formatDuration(breakdown.totalMs)} of calls.`,
      'strong',
    ),
    ...whereTimeGoes(breakdown, waste, analysis),
    ...line('Why', isOftenIdle ? idleness : undefined),
    ...line(
      'Trust',
      'The shape, but not the times: a profiler slows the CPU. For figures to publish, run measure.',
    ),
    ...line(
      'Try',
      cures(waste) ||
        (isOftenIdle ? 'Run measure, which times the call with no profiler.' : nextStep(breakdown, analysis)),
    ),
  ];
}

export function verdictOf(result: Result): VerdictLine[] {
  return result.kind === 'run' ? runVerdict(result.analysis) : traceVerdict(result.analysis);
}
