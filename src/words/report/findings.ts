// The report's sentences for each finding. A new finding needs an entry in FINDING_SENTENCES, near the end.
import { toPlainText } from '../../common/plain-text';
import { formatDuration, formatNumber } from '../../common/units';
import type { Finding, FindingCode, SlowCause } from '../../analysis/findings';
import { formatPlace, formatTimes } from './costly-line';
import { describeCureAdvice } from './cures';
import {
  BOUND_NAMES,
  type CallNoun,
  formatOperatorInputs,
  formatSyncSite,
  joinReportSentences,
} from './phrases';
import {
  formatByteCount,
  formatCountedNoun,
  formatRoundedPercent,
  formatUpperBoundPercent,
} from './quantities';

const UNDER_A_PROFILER = 'That is under a profiler, which slows the CPU.';

const SLOW_OP_CAUSES: Record<SlowCause, string> = {
  fp64: 'work in float64',
  'unfused-attention':
    'attention that is built from separate kernels, which write and read the whole matrix of scores',
  unaligned: 'a half-precision product that gets a slow kernel, because a size is no multiple of 8',
  fp32: 'fp32 products, which do not use the tensor cores',
  casts: 'conversions and copies, which take longer than the compute that they feed',
  layout: 'layout changes between NCHW and NHWC around the convolutions',
  'no-cache': 'running the whole prompt again for each token',
  bf16: 'bf16 products, for which this card has no tensor cores',
  elementwise: 'elementwise operations, each of which is a pass over memory',
  optimizer: 'the optimizer, which passes over the weights many times',
  recomputation: 'running the forward pass again, for gradient checkpointing',
};

function describeSlowOp(finding: Finding<'slow-op'>, call: CallNoun): string {
  const { share, cause, kernels, bytes, isCompiled, freeMiB, fallback } = finding;
  const obstacles = [
    fallback?.wideHead &&
      `flash attention takes heads of up to 256 values, and these have ${fallback.wideHead}`,
    fallback?.oddHead && `the head size, ${fallback.oddHead}, is no multiple of 8`,
    fallback?.lacksBf16 && 'on this card, no fused kernel takes bf16',
    fallback?.isGrouped && 'the memory-efficient kernel does not take fewer heads in K and V than in Q',
  ].filter(Boolean);
  return joinReportSentences(
    `The GPU spends ${formatRoundedPercent(share)} of its time on ${SLOW_OP_CAUSES[cause]}.`,
    cause === 'elementwise' &&
      bytes !== undefined &&
      `These ${formatCountedNoun(kernels, 'kernel')} move ${formatByteCount(bytes)}.`,
    cause === 'elementwise' && isCompiled && `Part of the ${call} is compiled, but this work is not.`,
    cause === 'recomputation' &&
      freeMiB !== undefined &&
      `That saves memory, but ${formatNumber(freeMiB / 1024)} GiB are free.`,
    fallback &&
      `scaled_dot_product_attention fell back to plain math${obstacles.length > 0 ? `: ${obstacles.join('; ')}` : ''}.`,
  );
}

function describeFarFromLimit({ share, work, ofLimit, bound, isTrace }: Finding<'far-from-limit'>): string {
  const limit = isTrace
    ? 'the speed that similar work reaches in this trace'
    : `the card's limit for ${BOUND_NAMES[bound ?? 'memory']}`;
  const costliest = `${String(work.operator)} on ${formatOperatorInputs(work)}${work.layer ? `, in the layer ${work.layer}` : ''}`;
  return toPlainText(
    `The GPU spends ${formatRoundedPercent(share)} of its time on ${work.name} at ${formatRoundedPercent(ofLimit)} of ${limit}: ${costliest}.`,
  );
}

const RECOMPILATIONS = {
  dynamo: 'torch.compile compiles again',
  triton: 'Triton compiles a kernel again',
  jax: 'JAX compiles again',
  cudnn: 'cuDNN meets new shapes and chooses its algorithms again',
};

const WAIT_KINDS = {
  readback: 'a read-back, such as .item() or .cpu()',
  upload: 'a blocking upload, such as .cuda() or torch.tensor()',
  'pageable-copy': 'a copy to or from pageable memory',
  allocator: 'the allocator, which frees memory',
  sync: 'an explicit sync',
};

const WAIT_FOR_SIZE = 'a boolean mask or the like, whose size only the GPU knows';

const BLOCKING_CAUSES = {
  'launch-blocking': 'CUDA_LAUNCH_BLOCKING makes every launch wait for its kernel.',
  'no-gpu-work': 'The profiler saw no kernel.',
  'hidden-sync': 'A sync holds the CPU.',
  'host-work': 'The CPU is busy with other work than launches.',
  'many-launches': 'The GPU finishes its kernels faster than the CPU launches them.',
  'full-queue': 'The launch queue holds about 1,000 kernels, and once it is full each launch waits.',
};

/** Says why a call does not return before its GPU work ends. */
function explainBlockedCpu({ holder, waits, kernels, busyShare }: Finding<'no-early-return'>): string {
  if (holder) return BLOCKING_CAUSES[holder];
  if (waits > 1)
    return `The CPU waits for the GPU ${formatCountedNoun(waits, 'time')}, so it never gets far ahead.`;
  if (kernels !== undefined)
    return `Launching the ${formatCountedNoun(kernels, 'kernel')} takes about as long as the work.`;
  return joinReportSentences(
    busyShare !== undefined && `The GPU is busy for ${formatRoundedPercent(busyShare)} of that time.`,
    'The file does not show what held the CPU. The PyTorch probe records that.',
  );
}

const describeOtherCpuWork = (ms: number) =>
  `, while the CPU spends ${formatDuration(ms)} on other work than launches`;

/** Says why the GPU is idle, as the end of the sentence "The GPU is idle for 60% of the time". */
function explainIdleGpu(finding: Finding<'gpu-idle'>, call: CallNoun): string {
  switch (finding.reason) {
    case 'kernels': {
      const kernels = finding.kernels ? formatCountedNoun(finding.kernels, 'kernel') : 'its kernels';
      const slowHost = finding.mean?.isSlow
        ? `. This machine launches slowly: ${formatDuration(finding.mean.launchMs)} a kernel, where 5 to 50 µs is usual`
        : '';
      return `: it runs ${kernels} faster than the CPU can launch them${slowHost}`;
    }
    case 'optimizer':
      return `, while the optimizer launches ${formatCountedNoun(finding.kernels, 'small kernel')}, one tensor at a time`;
    case 'fixed-cost':
      return ': the CPU pays the fixed cost of a compiled function, such as its guards, for very little work';
    case 'replays':
      return ', while the CPU prepares and starts the replays of its graph';
    case 'allocator':
      return ', while the allocator frees memory and takes it again';
    case 'backward':
      return `: the CPU stops to wait for it ${formatCountedNoun(finding.waits, 'time')} in the backward pass`;
    case 'loop':
      return `: the CPU stops to wait for it ${formatCountedNoun(finding.waits, 'time')}${finding.site ? toPlainText(` at ${finding.site.file}:${finding.site.line}`) : ''}`;
    case 'collectives':
      return ', while the ranks exchange data in collectives';
    case 'compiler':
      return ', while the CPU compiles';
    case 'loader':
      return ', while a DataLoader with no workers prepares the batch';
    case 'loader-workers':
      return finding.areStarted
        ? `, while a DataLoader starts its workers in every ${call}, and waits for them`
        : ", while the CPU waits for a DataLoader's workers";
    case 'own-code':
      return describeOtherCpuWork(finding.otherMs);
    case 'operator':
      return `${describeOtherCpuWork(finding.otherMs)}. The operator ${toPlainText(finding.operator)} takes ${formatRoundedPercent(finding.cpuShare)} of the CPU's time`;
    case 'unknown':
      return ', waiting for the CPU';
  }
}

/** Says where the CPU waits, as the end of a sentence. */
function describeWaitPlace({ site, siteWaitMs, isScaler }: Finding<'hidden-sync'>): string {
  if (!site) return isScaler ? ": GradScaler's check for overflow" : '';
  const part = siteWaitMs === undefined ? '' : `${formatDuration(siteWaitMs)} of it in `;
  return `: ${part}${formatSyncSite(site)}`;
}

function describeHiddenSync(finding: Finding<'hidden-sync'>, call: CallNoun): string {
  const time = `${formatDuration(finding.waitMs)} of ${formatDuration(finding.totalMs)}`;
  const kindName = finding.isForSize ? WAIT_FOR_SIZE : finding.kind && WAIT_KINDS[finding.kind];
  const kind = kindName ? `, in ${kindName}` : '';
  const whyHarmless = finding.isOutOfReach
    ? 'The sync belongs to a library, and removing it'
    : 'The GPU works all the while, so removing the sync';
  return joinReportSentences(
    `The CPU waits for the GPU inside the ${call} for ${time}${kind}${describeWaitPlace(finding)}.`,
    finding.isOfWeights && `The model's own weights are uploaded in every ${call}.`,
    finding.isTrace && UNDER_A_PROFILER,
    !finding.isWaste && `${whyHarmless} saves ${formatUpperBoundPercent(finding.share)} at most.`,
  );
}

function describePythonLoop(finding: Finding<'python-loop'>, call: CallNoun): string {
  const { start, rounds, hides, kernels, waits, isForSize, share } = finding;
  const repetition = hides
    ? `${formatPlace(start)} hides a loop: it calls ${hides.name} ${formatTimes(rounds)} a ${call}`
    : `The loop at ${formatPlace(start)} runs ${formatTimes(rounds)} a ${call}`;
  const kernelsInRound = Math.round(kernels / rounds);
  return toPlainText(
    joinReportSentences(
      `${repetition}${waits >= rounds ? `, and waits for the GPU in each round${isForSize ? `, in ${WAIT_FOR_SIZE}` : ''}` : ''}.`,
      kernelsInRound > 0
        ? `Each round launches ${formatCountedNoun(kernelsInRound, 'kernel')} on work that is too small for the GPU,`
        : 'Each round does very little,',
      `but together the rounds take ${formatRoundedPercent(share)} of the ${call}.`,
    ),
  );
}

/** What was found. A finding that has no cure may add advice on how to measure better. */
type FindingSentences = string | { fact: string; advice: string };

const FINDING_SENTENCES: {
  [Code in FindingCode]: (finding: Finding<Code>, call: CallNoun) => FindingSentences;
} = {
  'inconsistent-clocks': ({ longer, longerMs, wallMs }) =>
    `${longer === 'eventMs' ? 'The event' : 'The submit'} time is ${formatDuration(longerMs)}, but the wall time around it is only ${formatDuration(wallMs)}. This file cannot be compared with another.`,
  'no-gpu-work': () => 'No kernel, copy or fill ran: the model or its input is still on the CPU.',
  'missed-work': ({ eventMs, wallMs, isSeen }) =>
    `The event time is ${formatDuration(eventMs)}, but the GPU finished only after ${formatDuration(wallMs)}. The events missed some work, which ${isSeen ? 'runs on another stream or GPU' : 'may run on another stream'}.`,
  'output-differs': () =>
    'The output of the timed runs differs from that of a synchronous call, so they may have timed wrong work.',
  'launch-blocking': () => 'CUDA_LAUNCH_BLOCKING was set, so every launch waited for its kernel.',
  'shared-gpu': ({ others }) =>
    `${formatCountedNoun(others, 'other process', 'other processes')} had the GPU open. The runs had to wait for their turn, and these times include that waiting.`,
  profiled: ({ isTrace }) =>
    isTrace
      ? {
          fact: 'All of these figures were taken under a profiler, which slows every launch. So the GPU idles longer than it usually would.',
          advice: 'For times that you can publish, run measure.',
        }
      : 'These runs were made under a profiler, which makes them slower.',
  'cold-start': ({ setUpMs, isAllCold }) =>
    joinReportSentences(
      `The first ${formatDuration(setUpMs)} of the trace are set-up: libraries start, and kernels are loaded or compiled.`,
      isAllCold
        ? 'No warm step follows, so the idle time means nothing.'
        : 'Only what follows the set-up is judged.',
    ),
  'not-finite': ({ holds }) =>
    holds === 'nan'
      ? 'The result holds NaN. Work on NaN draws less power, so it can run faster than work on real values.'
      : {
          fact: 'The result holds infinity, so the runs may have timed work on broken values.',
          advice:
            'A mask holds it on purpose. Otherwise look for an overflow, or for inputs that the call overwrites.',
        },
  compiling: ({ cause, isSearching }) =>
    `${cause === 'triton' && isSearching ? "Triton's autotuner searches again" : RECOMPILATIONS[cause]} inside the timed runs.`,
  'slow-tail': ({ slowRuns, runs, every, slowMs, medianMs, meanMs, where }, call) =>
    joinReportSentences(
      `${slowRuns} of ${formatCountedNoun(runs, 'run')}${every ? `, one in every ${every},` : ''} took about ${formatDuration(slowMs)}, ${formatNumber(slowMs / medianMs, undefined, 2)} times the median.`,
      `The mean is ${formatDuration(meanMs)}, so you get ${formatNumber(1000 / meanMs)} ${call}s a second, not ${formatNumber(1000 / medianMs)}.`,
      where && (where === 'cpu' ? 'The CPU stalls in those runs.' : 'The GPU takes longer in those runs.'),
    ),
  'debug-mode': () =>
    'Anomaly detection is on: it saves a stack for every operation, and waits to check every gradient.',
  'python-loop': describePythonLoop,
  'cpu-tensors': ({ line, share }, call) =>
    toPlainText(
      `PyTorch computes on CPU tensors for ${formatRoundedPercent(share)} of the ${call} while the GPU waits, mostly at ${formatPlace(line)}.`,
    ),
  'gpu-idle': (finding, call) =>
    joinReportSentences(
      `The GPU is idle for ${formatRoundedPercent(finding.idleShare)} of the time${explainIdleGpu(finding, call)}.`,
      finding.isTrace && UNDER_A_PROFILER,
    ),
  'hidden-sync': describeHiddenSync,
  'autograd-on': ({ isTraining, callMiB }, call) =>
    joinReportSentences(
      'The result carries an autograd graph and no backward pass ran, so activations are kept for nothing.',
      isTraining && 'A module is in training mode.',
      callMiB !== undefined && `The ${call} takes ${formatNumber(callMiB)} MiB of GPU memory.`,
    ),
  'slow-op': describeSlowOp,
  'far-from-limit': describeFarFromLimit,
  'too-short': ({ eventMs, gpuMs, kernelsMs, batchMs }, call) => {
    const fact = `The event time is only ${formatDuration(eventMs)}, much of which is the launch.`;
    if (gpuMs !== undefined)
      return `${fact} With the launch hidden, the GPU alone takes ${formatDuration(gpuMs)}, which is the time to quote.`;
    const estimate =
      kernelsMs === undefined
        ? batchMs !== undefined && `In a batch, a call took ${formatDuration(batchMs)}.`
        : `Under the profiler, the kernels take ${formatDuration(kernelsMs)}.`;
    return {
      fact: joinReportSentences(fact, estimate),
      advice: `Put more work in one ${call}, or quote the time of the GPU alone if measure can take it.`,
    };
  },
  'no-early-return': (finding, call) =>
    joinReportSentences(
      `The ${call} held the CPU for ${formatDuration(finding.submitMs)}, and its event time is ${formatDuration(finding.eventMs)}.`,
      `So a timer with no sync ${finding.timersAgree ? 'happens to agree' : 'misses little'} here, but do not count on that.`,
      explainBlockedCpu(finding),
    ),
  'few-samples': ({ runs, enough }) => ({
    fact: `With ${formatCountedNoun(runs, 'timed run')}, the median is uncertain.`,
    advice: `Take at least ${enough}: raise --samples or --budget.`,
  }),
  drift: ({ earlyMs, lateMs, cause, isOfCpu, voidsMedian }) => ({
    fact: voidsMedian
      ? `The timed runs took ${formatDuration(earlyMs)}, but the calls straight after them took only ${formatDuration(lateMs)}. So the runs were still warming up.`
      : `The median moved from ${formatDuration(earlyMs)} in the first third of the runs to ${formatDuration(lateMs)} in the last.`,
    advice: cause
      ? 'The warm-up was too short: raise --warmup.'
      : isOfCpu
        ? 'The CPU sets the pace, and its time varies: look for other load on the machine, or for work that grows.'
        : 'The GPU may be heating up, or the work growing: raise --warmup until the times settle.',
  }),
  noisy: ({ lowMs, highMs, isMiddle, voidsMedian }) => ({
    fact: isMiddle
      ? `The middle half of the runs took from ${formatDuration(lowMs)} to ${formatDuration(highMs)}, so the median ${voidsMedian ? 'means nothing' : 'is uncertain'}.`
      : `One run in twenty took ${formatDuration(highMs)} or more, against a median of ${formatDuration(lowMs)}, so the median is uncertain.`,
    advice: 'Stop other work on the CPU and the GPU, and raise --samples.',
  }),
  'after-profiler': () => ({
    fact: 'An earlier measure() in this process left the profiler attached, which makes launches 20 to 60% slower.',
    advice:
      'Restart Python before each measurement, or compare two functions at once with measure(a, versus=b).',
  }),
  throttled: ({ slowed, readings, reasons }) => ({
    fact: `The GPU lowered its clock speeds in ${slowed} of ${formatCountedNoun(readings, 'reading')} (${reasons.join(', ')}). The times hold for this card under sustained load.`,
    advice: 'Before comparing, check its cooling and power limit, or lock its clock speeds.',
  }),
};

function writeSentences(finding: Finding, call: CallNoun): { fact: string; advice?: string } {
  // TypeScript cannot see that the entry for a finding's code takes that same finding.
  const write = FINDING_SENTENCES[finding.code] as (finding: Finding, call: CallNoun) => FindingSentences;
  const sentences = write(finding, call);
  return typeof sentences === 'string' ? { fact: sentences } : sentences;
}

/** Says what was found, and nothing of what to do. */
export const describeFindingFact = (finding: Finding, call: CallNoun): string =>
  writeSentences(finding, call).fact;

/** Says what was found, and then what to do. */
export function describeFindingWithAdvice(finding: Finding, call: CallNoun): string {
  const { fact, advice } = writeSentences(finding, call);
  return joinReportSentences(fact, advice, finding.cure && describeCureAdvice(finding.cure, call));
}
