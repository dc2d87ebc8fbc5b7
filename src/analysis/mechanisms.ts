// Finds what the recordings of a slow and a fast version show of how the fast one gained.
import { zip } from 'd3-array';
import type { Run } from '../recording/run';
import type { TunedCure } from '../recording/schema/trials';
import { countEvents } from '../recording/timeline';
import type { Finding, WasteCode } from './findings';
import type { ArithmeticShare } from './gpu-shares';
import type { Analysis } from './run-analysis';
import { sumWorkMs, TF32_KERNEL } from './work-categories';

/** A kind of kernel has come or gone once its share of the GPU's time has moved by this much. */
const LEAST_SHARE_CHANGE = 0.05;
/** A cure whose set-up is shorter than this is not worth a warning. */
const SLOW_SETUP_SECONDS = 5;
/** A side of a matrix that grows by more than this factor was resized, not padded. */
const MOST_PADDING_FACTOR = 1.1;

export const isSlowSetUp = (seconds: number): boolean => seconds >= SLOW_SETUP_SECONDS;

/** The share of the GPU's time in kernels whose name or input types match. With no timeline it is NaN. */
function computeKernelShare({ timeline }: Run, pattern: RegExp): number {
  const rows = timeline?.operators ?? [];
  const matching = rows.filter(({ symbol, types = [] }) => pattern.test([symbol, ...types].join()));
  return sumWorkMs(matching) / sumWorkMs(rows);
}

function hasShareGrown(pattern: RegExp, before: Run, after: Run): boolean {
  return computeKernelShare(after, pattern) - computeKernelShare(before, pattern) >= LEAST_SHARE_CHANGE;
}

export const countRunLaunches = ({ timeline }: Run): number | undefined =>
  timeline && countEvents(timeline.launches);

export const hasHalvedLaunches = (before: Run, after: Run): boolean =>
  (countRunLaunches(after) ?? NaN) <= (countRunLaunches(before) ?? NaN) / 2;

const isNowReplayed = (before: Run, after: Run) =>
  after.execution?.graphed !== false && hasHalvedLaunches(before, after);

/** For each cure of --tune, whether the recordings show it working in the way that it is meant to. */
const MECHANISMS: Record<TunedCure, (before: Run, after: Run) => boolean | undefined> = {
  tf32: (before, after) => hasShareGrown(TF32_KERNEL, before, after),
  bf16: (before, after) => hasShareGrown(/bf16|bfloat16/i, before, after),
  fp16: (before, after) => hasShareGrown(/^(?!.*(bf16|bfloat)).*(f16|fp16|half)/i, before, after),
  graph: isNowReplayed,
  compile: (before, after) => (after.kernels?.count ?? NaN) < (before.kernels?.count ?? NaN),
  'reduce-overhead': isNowReplayed,
  // Either kernels for NHWC have come, or conversions between the two layouts have gone.
  'channels-last': (before, after) =>
    hasShareGrown(/nhwc/i, before, after) || hasShareGrown(/nchwToNhwc|nhwcToNchw/, after, before),
  'no-grad': (before, after) => before.autograd?.graph && after.autograd?.graph === false,
};

/** Returns the cure if its mechanism shows. A cure may gain in another way, as when the compiler pads a matrix. */
export function findShownMechanism(cure: string | undefined, before: Run, after: Run): TunedCure | undefined {
  const known = (Object.keys(MECHANISMS) as TunedCure[]).find((name) => name === cure);
  return known && MECHANISMS[known](before, after) ? known : undefined;
}

/** The slow run's costliest waste, if the fast run, on the same GPU, shows that it is gone. */
export function findRemovedCause(slow: Analysis, fast: Analysis): Finding<WasteCode> | undefined {
  const [waste] = slow.diagnosis.waste;
  const remains = fast.findings.some(({ code, cause }) => code === waste?.code && cause === waste.cause);
  return fast.run.timeline && !remains && slow.run.device.name === fast.run.device.name ? waste : undefined;
}

/** The sizes of all the inputs of a matrix product, one after another. */
export const listProductSizes = (product?: ArithmeticShare): number[] =>
  product?.rows[0].shapes?.flat() ?? [];

/** Only a size that is no multiple of 8 may grow, and by little. */
function isSameOrPadded([before = 0, after = 0]: number[]): boolean {
  const largest = before % 8 === 0 ? before : before * MOST_PADDING_FACTOR + 8;
  return after >= before && after <= largest;
}

/** The same product in another recording, where at most its unaligned sizes were padded. */
export function findPaddedProduct(
  product: ArithmeticShare,
  other?: Pick<Analysis, 'arithmetic'>,
): ArithmeticShare | undefined {
  return other?.arithmetic.find(
    (candidate) =>
      candidate.rows[0].operator === product.rows[0].operator &&
      zip(listProductSizes(product), listProductSizes(candidate)).every(isSameOrPadded),
  );
}

/** Padding changes a call's input, and not its task: the same products run, and are no longer unaligned. */
export function isPaddedVersion(slow: Analysis, fast: Analysis): boolean {
  return (
    findRemovedCause(slow, fast)?.cause === 'unaligned' &&
    slow.arithmetic.length > 0 &&
    slow.arithmetic.length === fast.arithmetic.length &&
    slow.arithmetic.every((product) => findPaddedProduct(product, fast))
  );
}

/** The category of work that costs the most in every recording. Attention counts when it is written by hand, too. */
export function findSharedWork(analyses: Analysis[]): string | undefined {
  const [first, ...rest] = analyses.map(({ diagnosis, operators }) =>
    diagnosis.waste[0]?.cause === 'unfused-attention' ? 'attention' : operators[0]?.name,
  );
  return rest.every((category) => category === first) ? first : undefined;
}
