// Work on the GPU that has a known faster form.
import { greatest, groups, pairs, sort, sum } from 'd3-array';
import { countEvents, type OperatorTotal, US_PER_MS } from '../../recording/timeline';
import type { Evidence } from '../evidence';
import { isElementwiseOrReduction, countElements, countBytesPerValue } from '../operator-costs';
import { type Operation, type Peaks, computeRates } from '../roofline';
import { listFasterFormats } from '../number-formats';
import { describeMemoryPasses } from '../memory-passes';
import { sumWorkMs, categorizeWork } from '../work-categories';
import type { Known } from './known';

/** Slow work is a finding once it takes these shares of the call and of the GPU's time. */
const LEAST_SHARES: Partial<Record<SlowCause, [ofCall: number, ofGpu: number]>> = {
  // Converting layouts is pure waste, while every eager model has many passes over memory.
  layout: [0.1, 0],
  elementwise: [0.5, 0],
  // These launch many kernels too, so they also count on a host that cannot keep the GPU busy.
  optimizer: [0.05, 0.25],
  recomputation: [0.05, 0.1],
};
const USUAL_SHARES = [0.25, 0] as const;
const LEAST_SLOW_MS = 0.05;
/** A chain has this many passes, each of which takes longer than its launch. */
const CHAIN = { passes: 4, leastUs: 10 };
/** Outside attention, a softmax seldom takes this share of the GPU's time. */
const SOFTMAX_SHARE = 0.1;
/** A product with a side shorter than this waits for memory, and tensor cores would not help it. */
const LEAST_SIDE = 32;

type Rows = OperatorTotal[];

const ofSorts = (rows: Rows, ...sorts: string[]) => rows.filter((it) => sorts.includes(categorizeWork(it)));
const productsIn = (rows: Rows) => ofSorts(rows, 'matmul', 'convolution', 'attention');
const hasSymbol = (row: OperatorTotal, pattern: RegExp) => pattern.test(row.symbol ?? '');

/** A Python number is recorded as a double with no shape, and is left out here. */
const hasType = ({ types = [], shapes = [] }: OperatorTotal, pattern: RegExp) =>
  types.some((type, input) => pattern.test(type) && shapes[input]?.length);

const isHalf = (row: OperatorTotal) =>
  hasType(row, /Half|BFloat16/) || hasSymbol(row, /f16|fp16|half|bfloat/i);

/** The last two sizes of the two matrices of a product. */
function sidesOf(row: OperatorTotal): number[] {
  const matrices = categorizeWork(row) === 'matmul' ? (row.shapes ?? []).filter((it) => it.length > 1) : [];
  return matrices.slice(-2).flatMap((it) => it.slice(-2));
}

const isSkinny = (row: OperatorTotal) => hasSymbol(row, /gemv/) || Math.min(...sidesOf(row)) < LEAST_SIDE;
/** Each filter sees one channel, so there is no product for the tensor cores. */
const isDepthwise = (row: OperatorTotal) =>
  row.operator === 'aten::convolution' && row.shapes?.[1]?.[1] === 1;
const isBatched = (row: OperatorTotal) => /::(b|baddb)mm$/.test(row.operator ?? '');
/** A grouped or scaled product has its own rules for sizes. With no operator, the kernel is all that is known. */
const isPlainProduct = ({ operator = 'aten::mm' }: OperatorTotal) =>
  !/_(grouped|scaled|int)_mm/.test(operator);
/** The odd sizes of the second matrix. An odd number of rows in the first does no harm. */
const oddSidesOf = (row: OperatorTotal) =>
  sidesOf(row)
    .slice(2)
    .filter((side) => side % 8 !== 0);

/** With no shapes to go by: a costly softmax in every layer, and the other passes that cost nearly as much. */
function attentionByCost(rows: Rows): Rows {
  const [softmaxes, products] = [ofSorts(rows, 'softmax'), ofSorts(rows, 'matmul')];
  const isNamed = products.some((it) => it.operator);
  const batched = isNamed ? products.filter(isBatched) : products;
  if (countEvents(softmaxes) < (isNamed ? 1 : 2) || countEvents(batched) < 2 * countEvents(softmaxes))
    return [];
  if (sumWorkMs(softmaxes) < SOFTMAX_SHARE * sumWorkMs(rows) || ofSorts(rows, 'attention').length > 0)
    return [];
  return rows.filter((it) =>
    products.includes(it)
      ? isBatched(it)
      : it.kind === 'kernel' && sumWorkMs([it]) >= sumWorkMs(softmaxes) / 4,
  );
}

/** The work on attention's scores: a softmax whose result feeds a batched product. */
function unfusedAttention(rows: Rows): Rows {
  const softmaxes = rows.filter((it) => it.shapes && /::_(safe_)?softmax/.test(it.operator ?? ''));
  if (softmaxes.length === 0) return attentionByCost(rows);
  const sizesIn = ({ shapes = [] }: OperatorTotal) => shapes.filter((it) => it.length > 2).map(countElements);
  const multiplied = new Set(rows.filter(isBatched).flatMap(sizesIn));
  const scores = new Set(softmaxes.flatMap(sizesIn).filter((size) => multiplied.has(size)));
  const touchesScores = (row: OperatorTotal) => sizesIn(row).some((size) => scores.has(size));
  return scores.size > 0 ? rows.filter((it) => isBatched(it) || touchesScores(it)) : [];
}

function isUnaligned(row: OperatorTotal): boolean {
  if (categorizeWork(row) !== 'matmul' || !isHalf(row) || !isPlainProduct(row)) return false;
  // The backward pass transposes a weight, and its odd size then comes first.
  if (hasSymbol(row, /align[124]\b/)) return !row.shapes || sidesOf(row).some((side) => side % 8 !== 0);
  return oddSidesOf(row).length > 0 && !isSkinny(row) && !hasSymbol(row, /nvjet|xmma|ldg8|align8|Cijk/);
}

function casts(rows: Rows): Rows {
  const copies = ofSorts(rows, 'copies and casts').filter((it) => it.operator);
  const computeMs =
    sumWorkMs(productsIn(rows)) ||
    sumWorkMs(rows.filter((it) => it.kind === 'kernel' && !copies.includes(it)));
  return computeMs > 0 && sumWorkMs(copies) > computeMs ? copies : [];
}

/** With no cache, each token multiplies the same weights by a few more rows than the last. */
function recomputedPrompt(rows: Rows, { syncs }: Evidence): Rows {
  const products = ofSorts(rows, 'matmul').filter((it) => it.shapes && !isSkinny(it));
  const growsEvenly = groups(products, (it) => String(sidesOf(it).slice(1))).some(([, alike]) => {
    const rowCounts = sort(new Set(alike.map((it) => sidesOf(it)[0] ?? 0)));
    // Prompts of several lengths also give several counts, but not at equal steps.
    return rowCounts.length >= 4 && new Set(pairs(rowCounts, (fewer, more) => more - fewer)).size === 1;
  });
  return syncs.some((it) => it.inside?.includes('generate')) && growsEvenly ? rows : [];
}

const kernelMsOf = (row: OperatorTotal) => row.sumUs / row.count / US_PER_MS;

function chainOfPasses(rows: Rows): Rows {
  const passes = rows.filter(
    (it) => it.kind === 'kernel' && isElementwiseOrReduction(it) && it.sumUs / it.count >= CHAIN.leastUs,
  );
  const halfMs = sumWorkMs(passes) / 2;
  const isOneKernel = passes.some((it) => kernelMsOf(it) > halfMs);
  return countEvents(passes) >= CHAIN.passes && !isOneKernel ? passes : [];
}

/** An update that is fused already has no faster form. */
export const findUnfusedUpdate = (rows: Rows): Rows =>
  rows.some((it) => it.operator?.startsWith('aten::_fused_') && it.phase === 'optimizer')
    ? []
    : rows.filter((it) => it.phase === 'optimizer' && it.operator?.startsWith('aten::'));

/** For each `cause` of `slow-op`, the rule that picks its rows. A rule sees only rows that no earlier one took. */
const SLOW_FORMS = {
  fp64: (rows) =>
    rows.filter(
      (it) => it.kind === 'kernel' && (hasType(it, /^double$/) || hasSymbol(it, /dgemm|f64f64|<double>/)),
    ),
  'unfused-attention': unfusedAttention,
  bf16: (rows, { generation = 8 }) =>
    productsIn(generation === 7 ? rows : []).filter((it) => hasType(it, /BFloat16/)),
  unaligned: (rows, { generation = 7 }) => (generation < 7 ? [] : rows.filter(isUnaligned)),
  fp32: (rows, { generation = 7 }) =>
    productsIn(generation < 7 ? [] : rows).filter(
      (it) => hasSymbol(it, /sgemm|scudnn|f32f32_f32f32/) && !isHalf(it) && !isSkinny(it),
    ),
  optimizer: findUnfusedUpdate,
  casts,
  layout: (rows) => rows.filter((it) => it.name === 'layout change'),
  'no-cache': recomputedPrompt,
  elementwise: chainOfPasses,
} satisfies Record<string, (rows: Rows, evidence: Evidence) => Rows>;

export type SlowCause = keyof typeof SLOW_FORMS | 'recomputation';

/** These rows' time in a timed run. Their own times are those under a profiler, so only their share is used. */
export const scaleToTimedCallMs = (rows: Rows, { operators, breakdown }: Evidence): number =>
  (sumWorkMs(rows) / sumWorkMs(operators)) * breakdown.busyMs;

function matters(cause: SlowCause, share: number, { breakdown: { busyMs, totalMs } }: Evidence): boolean {
  const [ofCall, ofGpu] = LEAST_SHARES[cause] ?? USUAL_SHARES;
  return share >= ofGpu && share * busyMs >= Math.max(ofCall * totalMs, LEAST_SLOW_MS);
}

export function findSlowRows(evidence: Evidence): { cause: SlowCause; rows: Rows; share: number }[] {
  const unclaimed = new Set(evidence.operators);
  return (Object.keys(SLOW_FORMS) as (keyof typeof SLOW_FORMS)[]).flatMap((cause) => {
    const rows = SLOW_FORMS[cause]([...unclaimed], evidence);
    const share = sumWorkMs(rows) / sumWorkMs(evidence.operators);
    if (!matters(cause, share, evidence)) return [];
    for (const row of rows) unclaimed.delete(row);
    return { cause, rows, share };
  });
}

/** Checkpointing is waste only on a card that has room: at least twice what the call takes now. */
function recomputation(evidence: Evidence): ReturnType<typeof findSlowRows> {
  const { layers, memory: { freeMiB = Infinity, callMiB = 0 } = {} } = evidence;
  const share = sum(layers, (it) => it.recomputedUs) / sum(layers, (it) => it.sumUs);
  const isWaste = freeMiB >= 2 * callMiB && matters('recomputation', share, evidence);
  return isWaste ? [{ cause: 'recomputation', rows: [], share }] : [];
}

/** The shorter side of K or V in the costliest batched product. Infinity where no shapes were recorded. */
function findHeadSize(rows: Rows): number {
  const product = greatest(rows.filter(isBatched), (it) => it.sumUs);
  return Math.min(...(product ? sidesOf(product).slice(2) : []));
}

/** Before Ampere, no kernel for fused attention takes bf16. */
const lacksBf16Attention = (rows: Rows, { generation = 7 }: Evidence) =>
  generation < 8 && rows.some((it) => hasType(it, /BFloat16/) || hasSymbol(it, /bf16|bfloat/i));

/** Whether the memory-efficient kernel, which takes the most kinds of input, can run this attention. */
function suitsFusedAttention(rows: Rows, evidence: Evidence): boolean {
  const headSize = findHeadSize(rows);
  return !(headSize % 8 > 0) && !lacksBf16Attention(evidence.operators, evidence);
}

/** Why scaled_dot_product_attention fell back to its math backend, which is the only one that calls isneginf. */
function fallbackOf(evidence: Evidence) {
  const rows = evidence.operators;
  if (!rows.some((it) => it.operator === 'aten::isneginf')) return undefined;
  const headSize = findHeadSize(rows);
  return {
    lacksBf16: evidence.generation !== undefined && lacksBf16Attention(rows, evidence),
    wideHead: headSize > 256 && Number.isFinite(headSize) ? headSize : undefined,
    oddHead: headSize % 8 > 0 ? headSize : undefined,
    // Grouped heads are repeated by a copy into a fifth dimension.
    isGrouped: rows.some((it) => it.operator === 'aten::copy_' && it.shapes?.[0]?.length === 5),
  };
}

/** What the costliest softmax takes in: a matrix of queries by keys for each head of each example. */
function scoresOf(rows: Rows) {
  const { shapes: [shape = []] = [], types = [] } =
    greatest(ofSorts(rows, 'softmax'), (it) => it.sumUs) ?? {};
  const mib = (countElements(shape) * countBytesPerValue(types[0])) / 2 ** 20;
  if (shape.length < 3 || !mib) return undefined;
  return { sides: shape.slice(-2), matrices: countElements(shape.slice(0, -2)), mib };
}

/**
 * The least time that this work takes on this card in each faster form: that of its arithmetic or of its bytes,
 * whichever is longer. A form is absent where a peak or the work's size was not recorded.
 */
function findLeastTimes(rows: Rows, operations: Operation[], { peaks = {} }: Evidence, fusedBytes = NaN) {
  const { gbPerSecond = NaN } = peaks;
  const ifPositive = (ms: number) => (ms > 0 ? ms : undefined);
  function inFormat(peakFor: (operation: Operation) => keyof Peaks | undefined, bytesEach: number) {
    if (!computeRates(operations, sumWorkMs(rows))) return undefined;
    const times = operations.map((operation) => {
      const peak = peakFor(operation);
      if (!peak) return operation.ms;
      const bytes =
        operation.bytes * Math.min(1, bytesEach / countBytesPerValue(operation.rows[0].types?.[0]));
      const computeMs = operation.flops && operation.flops / (peaks[peak] ?? NaN) / 1e9;
      return Math.min(operation.ms, Math.max(computeMs, bytes / gbPerSecond / 1e6));
    });
    // Work with no formula is not promised to get any faster.
    const uncountedMs = sumWorkMs(rows) - sum(operations, (it) => it.ms);
    return ifPositive(times.reduce((total, ms) => total + ms, uncountedMs));
  }
  const isConvolution = (operation: Operation) => categorizeWork(operation.rows[0]) === 'convolution';
  return {
    fused: ifPositive(fusedBytes / gbPerSecond / 1e6),
    half: inFormat(() => 'halfTflops', 2),
    tf32: inFormat((it) => (isConvolution(it) ? undefined : 'tf32Tflops'), 4),
    // cuDNN runs fp32 convolutions in TF32 by default.
    fp32: inFormat((it) => (isConvolution(it) && peaks.tf32Tflops ? 'tf32Tflops' : 'fp32Tflops'), 4),
  };
}

/** The costliest first. */
export function detectSlowOps({ evidence }: Known) {
  if (!evidence) return undefined;
  const found = [...findSlowRows(evidence), ...recomputation(evidence)].map(({ cause, rows, share }) => {
    const costliest = greatest(
      rows.filter((it) => oddSidesOf(it).length > 0),
      (it) => it.sumUs,
    );
    const operations = evidence.operations.filter((it) => rows.includes(it.rows[0]));
    const [rates, trips] = [
      computeRates(operations, sumWorkMs(rows)),
      describeMemoryPasses(rows, evidence.operators),
    ];
    return {
      cause,
      share,
      savedMs: share * evidence.breakdown.busyMs,
      leastMs: findLeastTimes(rows, operations, evidence, trips.leastFusedBytes),
      kernels: countEvents(rows),
      // A layout change is recorded under its convolution, whose bytes are not its own.
      bytes: cause === 'layout' ? undefined : rates?.bytes,
      trips,
      formats:
        cause === 'fp32' || cause === 'fp64'
          ? listFasterFormats(cause, computeRates(operations, 0, evidence.peaks)?.bound, evidence)
          : undefined,
      isMostlyMatmul: sumWorkMs(ofSorts(rows, 'matmul')) > sumWorkMs(rows) / 2,
      oddSizes: cause === 'unaligned' && costliest ? [...new Set(oddSidesOf(costliest))] : [],
      fallback: cause === 'unfused-attention' ? fallbackOf(evidence) : undefined,
      suitsFusedAttention: cause === 'unfused-attention' && suitsFusedAttention(rows, evidence),
      scores: cause === 'unfused-attention' ? scoresOf(rows) : undefined,
      isCompiled: evidence.compiled,
      freeMiB: evidence.memory?.freeMiB,
    };
  });
  return found.sort((a, b) => b.savedMs - a.savedMs);
}

/** The products that half precision would speed up. */
export const listFloatProducts = ({ operators, generation = 7 }: Evidence): Rows =>
  productsIn(generation < 7 ? [] : operators).filter(
    (it) => !isHalf(it) && !isDepthwise(it) && (hasType(it, /^float$/) || hasSymbol(it, /tf32|sgemm/)),
  );

/** PyTorch's own passes over memory, which a compiler could fuse. One large kernel has nothing to fuse with. */
export function listFusableKernels({ operators, compiled }: Evidence): Rows {
  const rest = operators.filter(
    (it) =>
      it.kind === 'kernel' &&
      (isElementwiseOrReduction(it) ||
        /norm|softmax|pooling/.test(categorizeWork(it)) ||
        hasSymbol(it, /at::native.*(elementwise|reduce)_kernel/)),
  );
  const halfMs = sumWorkMs(rest) / 2;
  return compiled ? [] : rest.filter((it) => kernelMsOf(it) < halfMs);
}
