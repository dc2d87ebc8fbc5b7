// What two recordings show of the change between them: the switches that were flipped, and how a cure worked.
import { sum, zip } from 'd3-array';
import type { Run } from '../recording/run';
import { countEvents, type OperatorTotal } from '../recording/timeline';
import type { Analysis } from './run-analysis';
import type { Comparison } from './comparison';
import { TF32_KERNEL } from './work-categories';

/** A sort of kernel has come or gone once its share of the GPU's time has moved by this much. */
const TELLING_SHARE = 0.05;
/** A shorter set-up is not worth mentioning. */
const TELLING_SETUP_SECONDS = 5;
/** A matrix side that grows by more than this factor was resized, not padded. */
const MOST_PADDED = 1.1;

export const isSlowSetUp = (seconds: number): boolean => seconds >= TELLING_SETUP_SECONDS;

/** The settings that a measurement records, with the line that changes each from PyTorch's default. */
const SWITCHES: { line: string; isSet: (run: Run) => boolean | undefined; cures?: string[] }[] = [
  {
    line: 'torch.set_float32_matmul_precision("high")',
    isSet: (it) => it.software?.tf32Matmul,
    cures: ['tf32'],
  },
  {
    line: 'torch.backends.cudnn.allow_tf32 = False',
    isSet: ({ software }) => (software?.tf32Cudnn === undefined ? undefined : !software.tf32Cudnn),
  },
  { line: 'torch.backends.cudnn.benchmark = True', isSet: (it) => it.execution?.cudnnBenchmark },
  { line: 'torch.autograd.set_detect_anomaly(True)', isSet: (it) => it.execution?.anomalyMode },
];

/** The switches that differ. None if the runs differ in more, since a switch would then take another change's credit. */
export function listChangedSwitches(was: Run, now: Run, { outcome }: Comparison) {
  const differ = (of: (run: Run) => unknown) =>
    of(was) !== undefined && of(now) !== undefined && of(was) !== of(now);
  const isMoreThanSwitch =
    outcome === 'unlike' ||
    outcome === 'unpaired' ||
    was.device.name !== now.device.name ||
    differ((it) => it.software?.torch) ||
    differ((it) => it.execution?.compiled) ||
    differ((it) => it.execution?.graphed);
  return isMoreThanSwitch ? [] : SWITCHES.filter(({ isSet }) => differ(isSet));
}

/** The share of the GPU's time in kernels whose name or input types match. NaN with no timeline. */
function computeKernelShare({ timeline }: Run, pattern: RegExp): number {
  const rows: OperatorTotal[] = timeline?.operators ?? [];
  const matching = rows.filter(({ symbol, types = [] }) => pattern.test([symbol, ...types].join()));
  return sum(matching, (it) => it.sumUs) / sum(rows, (it) => it.sumUs);
}

const grows = (pattern: RegExp) => (was: Run, now: Run) =>
  computeKernelShare(now, pattern) - computeKernelShare(was, pattern) >= TELLING_SHARE;

export const countRunLaunches = ({ timeline }: Run) => timeline && countEvents(timeline.launches);

export const hasHalvedLaunches = (was: Run, now: Run) =>
  (countRunLaunches(now) ?? NaN) <= (countRunLaunches(was) ?? NaN) / 2;

const replays = (was: Run, now: Run) => now.execution?.graphed !== false && hasHalvedLaunches(was, now);

/** For each cure of --tune, whether the recordings show it working in the way that it is meant to. */
const MECHANISMS = {
  tf32: grows(TF32_KERNEL),
  bf16: grows(/bf16|bfloat16/i),
  fp16: grows(/^(?!.*(bf16|bfloat)).*(f16|fp16|half)/i),
  graph: replays,
  compile: (was: Run, now: Run) => (now.kernels?.count ?? NaN) < (was.kernels?.count ?? NaN),
  'reduce-overhead': replays,
  'channels-last': (was: Run, now: Run) =>
    grows(/nhwc/i)(was, now) || grows(/nchwToNhwc|nhwcToNchw/)(now, was),
  'no-grad': (was: Run, now: Run) => was.autograd?.graph && now.autograd?.graph === false,
};

/** The cure, if its mechanism is shown. A cure may gain in another way, as when the compiler pads a matrix. */
export const findShownMechanism = (cure: string | undefined, was: Run, now: Run) =>
  (Object.keys(MECHANISMS) as (keyof typeof MECHANISMS)[]).find(
    (it) => it === cure && MECHANISMS[it](was, now),
  );

/** The slow run's costliest waste, if the fast run, on the same GPU, shows that it is gone. */
export function findRemovedCause(slow: Analysis, fast: Analysis) {
  const [cause] = slow.diagnosis.waste;
  const stays = fast.findings.some((it) => it.code === cause?.code && it.cause === cause.cause);
  return fast.run.timeline && !stays && slow.run.device.name === fast.run.device.name ? cause : undefined;
}

type Product = Analysis['arithmetic'][number];

export const listProductSizes = (product?: Product) => product?.rows[0].shapes?.flat() ?? [];

/** The same product in another recording, where only its odd sides have grown, and by little. */
export function findPaddedProduct(slow: Product, other?: Pick<Analysis, 'arithmetic'>) {
  const isPadded = ([was = 0, now = 0]: number[]) =>
    now >= was && now <= (was % 8 ? was * MOST_PADDED + 8 : was);
  return other?.arithmetic.find(
    (it) =>
      it.rows[0].operator === slow.rows[0].operator &&
      zip(listProductSizes(slow), listProductSizes(it)).every(isPadded),
  );
}

/** Padding changes a call's input, and not its task: the same products run, and are no longer unaligned. */
export const isPaddedVersion = (slow: Analysis, fast: Analysis): boolean =>
  findRemovedCause(slow, fast)?.cause === 'unaligned' &&
  slow.arithmetic.length > 0 &&
  slow.arithmetic.length === fast.arithmetic.length &&
  slow.arithmetic.every((it) => findPaddedProduct(it, fast));

/** The sort of work that costs the most in every recording. Attention counts when it is written by hand, too. */
export function findSharedWork(analyses: Analysis[]): string | undefined {
  const [first, ...rest] = analyses.map(({ diagnosis, operators }) =>
    diagnosis.waste[0]?.cause === 'unfused-attention' ? 'attention' : operators[0]?.name,
  );
  return rest.every((it) => it === first) ? first : undefined;
}
