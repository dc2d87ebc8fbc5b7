// The report's sentence for each finding.
import { toPlainText } from '../../common/plain-text';
import { formatDuration as time, formatNumber } from '../../common/units';
import type { Finding, FindingCode } from '../../analysis/findings';
import type { SlowCause } from '../../analysis/findings';
import { describeCureAdvice } from './cures';
import {
  BOUND_NAMES,
  formatByteCount,
  formatCountedNoun,
  formatOperatorInputs,
  formatSyncSite,
  joinReportSentences,
  formatRoundedPercent,
} from './phrases';

const UNDER_A_PROFILER = 'That is under a profiler, which slows the CPU.';

const SLOW_WORK: Record<SlowCause, string> = {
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

function slowWork({
  share,
  cause,
  kernels,
  bytes: moved,
  isCompiled,
  freeMiB,
  fallback,
}: Finding<'slow-op'>): string {
  const obstacles = [
    fallback?.wideHead &&
      `flash attention takes heads of up to 256 values, and these have ${fallback.wideHead}`,
    fallback?.oddHead && `the head size, ${fallback.oddHead}, is no multiple of 8`,
    fallback?.lacksBf16 && 'on this card, no fused kernel takes bf16',
    fallback?.isGrouped && 'the memory-efficient kernel does not take fewer heads in K and V than in Q',
  ].filter(Boolean);
  return joinReportSentences(
    `The GPU spends ${formatRoundedPercent(share)} of its time on ${SLOW_WORK[cause]}.`,
    cause === 'elementwise' &&
      moved !== undefined &&
      `These ${formatCountedNoun(kernels, 'kernel')} move ${formatByteCount(moved)}.`,
    cause === 'elementwise' && isCompiled && 'The call is compiled, yet this work runs eagerly.',
    cause === 'recomputation' &&
      freeMiB !== undefined &&
      `That saves memory, on a card with ${formatNumber(freeMiB / 1024)} GiB free.`,
    fallback &&
      `scaled_dot_product_attention fell back to plain math${obstacles.length > 0 ? `: ${obstacles.join('; ')}` : ''}.`,
  );
}

function farWork({ share, work, ofLimit, bound, isTrace }: Finding<'far-from-limit'>): string {
  const limit = isTrace
    ? 'the speed that like work reaches in this trace'
    : `the card's limit for ${BOUND_NAMES[bound ?? 'memory']}`;
  const costliest = `${String(work.operator)} on ${formatOperatorInputs(work)}${work.layer ? `, in the layer ${work.layer}` : ''}`;
  return toPlainText(
    `The GPU spends ${formatRoundedPercent(share)} of its time on ${work.name} at ${formatRoundedPercent(ofLimit)} of ${limit}: ${costliest}.`,
  );
}

const COMPILERS = {
  dynamo: 'torch.compile compiles again',
  triton: 'Triton compiles a kernel again',
  jax: 'JAX compiles again',
  cudnn: 'cuDNN meets new shapes and chooses its algorithms again',
};

const WAITS = {
  readback: 'a read-back, such as .item() or .cpu()',
  upload: 'a blocking upload, such as .cuda() or torch.tensor()',
  'pageable-copy': 'a copy to or from pageable memory',
  allocator: 'the allocator, which frees memory',
  sync: 'an explicit sync',
};

const HOLDERS = {
  'launch-blocking': 'CUDA_LAUNCH_BLOCKING makes every launch wait for its kernel.',
  'no-gpu-work': 'The profiler saw no kernel.',
  'hidden-sync': 'It waits for the GPU inside.',
  'host-work': 'The CPU does other work than launching.',
  'many-launches': 'The GPU finishes its kernels faster than the CPU launches them.',
  'full-queue': 'The launch queue holds about 1,000 kernels, and once it is full each launch waits.',
};

function whyHeld({ holder, waits, kernels, busyShare }: Finding<'no-early-return'>): string {
  if (holder) return HOLDERS[holder];
  if (waits > 1)
    return `It waits for the GPU ${formatCountedNoun(waits, 'time')}, so it never gets far ahead.`;
  if (kernels !== undefined)
    return `Launching its ${formatCountedNoun(kernels, 'kernel')} takes about as long as the work.`;
  return joinReportSentences(
    busyShare !== undefined && `The GPU is busy for ${formatRoundedPercent(busyShare)} of that time.`,
    "The file does not show what held the CPU. The torch probe's timeline does.",
  );
}

function whyIdle(it: Finding<'gpu-idle'>): string {
  switch (it.reason) {
    case 'kernels': {
      const kernels = it.kernels ? formatCountedNoun(it.kernels, 'kernel') : 'its kernels';
      return `: it runs ${kernels} faster than the CPU can launch them`;
    }
    case 'optimizer':
      return `, while the optimizer launches ${formatCountedNoun(it.kernels, 'small kernel')}, one tensor at a time`;
    case 'fixed-cost':
      return ': the CPU pays the fixed cost of a compiled call, such as its guards, for very little work';
    case 'replays':
      return ', while the CPU prepares and starts the replays of its graph';
    case 'allocator':
      return ', while the allocator frees memory and takes it again';
    case 'backward':
      return `: the CPU stops to wait for it ${formatCountedNoun(it.waits, 'time')} in the backward pass`;
    case 'loop':
      return `: the CPU stops to wait for it ${formatCountedNoun(it.waits, 'time')}${it.site ? toPlainText(` at ${it.site.file}:${it.site.line}`) : ''}`;
    case 'compiler':
      return ', while the CPU compiles';
    case 'loader':
      return ', while a DataLoader with no workers prepares the batch';
    case 'loader-workers':
      return ", while the CPU waits for a DataLoader's workers";
    case 'own-code':
    case 'operator': {
      const operator =
        it.reason === 'operator' &&
        `. The operator ${toPlainText(it.operator)} takes ${formatRoundedPercent(it.cpuShare)} of the CPU's time`;
      return `, while the CPU spends ${time(it.otherMs)} on other work than launching${operator || ''}`;
    }
    case 'unknown':
      return ', waiting for the CPU';
  }
}

function waiting(it: Finding<'hidden-sync'>): string {
  const { site, siteWaitMs } = it;
  const part = siteWaitMs === undefined ? '' : `${time(siteWaitMs)} of it in `;
  const where = site
    ? `: ${part}${formatSyncSite(site)}`
    : it.isScaler
      ? ": GradScaler's check for overflow"
      : '';
  const harmless = it.isOutOfReach
    ? 'The wait belongs to the library, and removing it'
    : 'The GPU works all the while, so removing the wait';
  return joinReportSentences(
    `The CPU waits for the GPU inside the call for ${time(it.waitMs)} of ${time(it.totalMs)}${it.kind ? `, in ${WAITS[it.kind]}` : ''}${where}.`,
    it.isOfWeights && "The model's own weights are uploaded in every call.",
    it.isTrace && UNDER_A_PROFILER,
    !it.isWaste && `${harmless} saves ${formatRoundedPercent(Math.max(it.share, 0.01))} at most.`,
  );
}

/** What was found and, for a finding with no cure, how to measure better. */
type Said = string | [fact: string, advice: string];

const SAID: { [Code in FindingCode]: (finding: Finding<Code>) => Said } = {
  'inconsistent-clocks': ({ longer, longerMs, wallMs }) =>
    `${longer === 'eventMs' ? 'The events span' : 'The call held the CPU for'} ${time(longerMs)}, but the wall time around it is only ${time(wallMs)}. No ratio can be drawn from this file.`,
  'no-gpu-work': () => 'No kernel, copy or fill ran: the model or its input is still on the CPU.',
  'missed-work': ({ eventMs, wallMs, isSeen }) =>
    `The events span ${time(eventMs)}, but the device was idle only after ${time(wallMs)}: they did not cover all the work, which ${isSeen ? 'runs on another stream or GPU' : 'may run on another stream'}.`,
  'output-differs': () =>
    "The timed calls' output differs from a synchronous reference, so the times may be those of wrong work.",
  'launch-blocking': () => 'CUDA_LAUNCH_BLOCKING was set, so every launch waited for its kernel.',
  'shared-gpu': ({ others }) =>
    `${formatCountedNoun(others, 'other process', 'other processes')} had the GPU open, and runs had to wait for their turn: work from there is counted in these times.`,
  profiled: ({ isTrace }) =>
    isTrace
      ? [
          'All of these figures were taken under a profiler, which slows every launch and so inflates idle time and delays.',
          'A trace holds no CUDA event timing: for figures to publish, run measure.',
        ]
      : 'These runs were made for a profiler, whose overhead inflates the times.',
  'cold-start': ({ setUpMs, isAllCold }) =>
    joinReportSentences(
      `The first ${time(setUpMs)} of the trace hold first-call set-up: libraries start, and kernels are loaded or compiled.`,
      isAllCold
        ? 'No warm call follows, so the idle time shows nothing.'
        : 'The later calls are judged by themselves.',
    ),
  'not-finite': ({ holds }) =>
    holds === 'nan'
      ? 'The result holds NaN, so the timing may be of garbage, which draws less power and can run faster.'
      : [
          'The result holds infinity, so the timing may be of garbage.',
          'A mask holds it on purpose. Otherwise look for an overflow, or for inputs that the call overwrites.',
        ],
  compiling: ({ cause, isSearching }) =>
    `${cause === 'triton' && isSearching ? "Triton's autotuner searches again" : COMPILERS[cause]} inside the timed calls.`,
  'slow-tail': ({ slowRuns, runs, every, slowMs, medianMs, meanMs, where }) =>
    joinReportSentences(
      `${slowRuns} of ${formatCountedNoun(runs, 'run')}${every ? `, one in every ${every},` : ''} took about ${time(slowMs)}, ${formatNumber(slowMs / medianMs, undefined, 2)} times the median.`,
      `The mean is ${time(meanMs)}, so the rate that is sustained is ${formatNumber(1000 / meanMs)} calls a second, not ${formatNumber(1000 / medianMs)}.`,
      where === 'cpu' ? 'The CPU stalls in those runs.' : 'The GPU takes longer in those runs.',
    ),
  'debug-mode': () =>
    'Anomaly detection is on: it saves a stack for every operation, and waits to check every gradient.',
  'gpu-idle': (it) =>
    joinReportSentences(
      `The GPU is idle for ${formatRoundedPercent(it.idleShare)} of the time${whyIdle(it)}.`,
      it.isTrace && UNDER_A_PROFILER,
    ),
  'hidden-sync': waiting,
  'autograd-on': ({ isTraining, callMiB }) =>
    joinReportSentences(
      'The result carries an autograd graph and no backward pass ran, so activations are kept for nothing.',
      isTraining && 'A module is in training mode.',
      callMiB !== undefined && `The call takes ${formatNumber(callMiB)} MiB.`,
    ),
  'slow-op': slowWork,
  'far-from-limit': farWork,
  'too-short': ({ eventMs, gpuMs, kernelsMs, batchMs }) => {
    const fact = `The events span only ${time(eventMs)}, much of which is the launch.`;
    if (gpuMs !== undefined)
      return `${fact} With the launch hidden, the GPU alone takes ${time(gpuMs)}, which is the time to quote.`;
    const estimate =
      kernelsMs === undefined
        ? batchMs !== undefined && `In a batch, a call took ${time(batchMs)}.`
        : `Under the profiler, the kernels take ${time(kernelsMs)}.`;
    return [
      joinReportSentences(fact, estimate),
      'Measure again with this version, which times the GPU alone.',
    ];
  },
  'no-early-return': (it) =>
    `The call held the CPU for ${time(it.submitMs)}, with ${time(it.eventMs)} between the events, so a timer without a sync ${it.timersAgree ? 'happens to agree' : 'misses little'} here; do not count on it. ${whyHeld(it)}`,
  'few-samples': ({ runs, enough }) => [
    `With ${formatCountedNoun(runs, 'timed run')}, the median may be chance.`,
    `Take at least ${enough}: raise --samples or --budget.`,
  ],
  drift: ({ earlyMs, lateMs, cause }) => [
    `The median moved from ${time(earlyMs)} in the first third of the runs to ${time(lateMs)} in the last.`,
    cause
      ? 'The warm-up was too short: raise --warmup.'
      : 'The GPU may be heating up, or the work growing: raise --warmup until the times settle.',
  ],
  noisy: ({ lowMs, highMs, isMiddle }) => [
    isMiddle
      ? `The middle half of the runs took from ${time(lowMs)} to ${time(highMs)}, so the median is uncertain.`
      : `One run in twenty took ${time(highMs)} or more, against a median of ${time(lowMs)}, so the median is uncertain.`,
    'Stop other work on the CPU and the GPU, and raise --samples.',
  ],
  'after-profiler': () => [
    'An earlier measure() in this process left the profiler attached, which makes launches 20 to 60% slower.',
    'Restart Python before each measurement, or compare two functions at once with measure(a, versus=b).',
  ],
  throttled: ({ slowed, readings, reasons }) => [
    `The GPU lowered its clocks in ${slowed} of ${formatCountedNoun(readings, 'reading')} (${reasons.join(', ')}). The times hold for this card under sustained load.`,
    'Before comparing, check its cooling and power limit, or lock its clocks.',
  ],
};

const said = (finding: Finding) => [(SAID[finding.code] as (it: Finding) => Said)(finding)].flat();

export const describeFindingFact = (finding: Finding): string => said(finding)[0] ?? '';

/** The fact, then what to do. */
export const describeFindingWithAdvice = (finding: Finding): string =>
  joinReportSentences(...said(finding), finding.cure && describeCureAdvice(finding.cure));
