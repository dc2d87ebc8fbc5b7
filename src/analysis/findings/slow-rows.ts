// Picks the rows of a timeline that have a known faster form. Each form is a `cause` of the finding `slow-op`.
import { difference, groups, pairs, sort, sum } from 'd3-array';
import { countEvents, type OperatorTotal } from '../../recording/timeline';
import type { CallFacts } from '../call-facts';
import { VOLTA } from '../gpu-generation';
import { isElementwiseOrReduction } from '../operator-costs';
import { categorizeWork, sumWorkMs } from '../work-categories';
import { findUnfusedAttention } from './attention';
import {
  computeMeanKernelMs,
  hasSymbol,
  hasType,
  isHalfPrecision,
  listMatrixSides,
  listUnalignedSides,
  type Rows,
  selectCategories,
  selectProducts,
} from './operator-rows';
import type { SlowCause } from './types';

/** Slow work is a finding once it takes these shares of the call and of the GPU's time. */
const USUAL_LEAST_SHARES = { ofCall: 0.25, ofGpu: 0 };
const LEAST_SHARES: Partial<Record<SlowCause, typeof USUAL_LEAST_SHARES>> = {
  // Converting layouts is pure waste, while every eager model has many passes over memory.
  layout: { ofCall: 0.1, ofGpu: 0 },
  elementwise: { ofCall: 0.5, ofGpu: 0 },
  // These launch many kernels too, so they also count on a host that cannot keep the GPU busy.
  optimizer: { ofCall: 0.05, ofGpu: 0.25 },
  recomputation: { ofCall: 0.05, ofGpu: 0.1 },
};
/** Slow work that is shorter than this is no finding, whatever its share. */
const LEAST_SLOW_MS = 0.05;
/** An elementwise chain has at least this many passes, each of which takes longer than its launch. */
const CHAIN = { leastPasses: 4, leastPassUs: 10 };
/** A product with a side shorter than this waits for memory, and tensor cores would not help it. */
const LEAST_TENSOR_CORE_SIDE = 32;

export interface SlowRows {
  cause: SlowCause;
  rows: Rows;
  /** Their share of the GPU's time. */
  share: number;
}

const isSkinnyProduct = (row: OperatorTotal) =>
  hasSymbol(row, /gemv/) || Math.min(...listMatrixSides(row)) < LEAST_TENSOR_CORE_SIDE;

const isFp64Kernel = (row: OperatorTotal) =>
  row.kind === 'kernel' && (hasType(row, /^double$/) || hasSymbol(row, /dgemm|f64f64|<double>/));

const isSlowFp32Product = (row: OperatorTotal) =>
  hasSymbol(row, /sgemm|scudnn|f32f32_f32f32/) && !isHalfPrecision(row) && !isSkinnyProduct(row);

function isUnalignedProduct(row: OperatorTotal): boolean {
  if (categorizeWork(row) !== 'matmul' || !isHalfPrecision(row)) return false;
  // A grouped, scaled or integer product has its own rules for sizes.
  if (/_(grouped|scaled|int)_mm/.test(row.operator ?? '')) return false;
  // The kernel's name shows that it is a slow one. Any side may be the reason, as the backward pass transposes.
  if (hasSymbol(row, /align[124]\b/))
    return !row.shapes || listMatrixSides(row).some((side) => side % 8 !== 0);
  const hasFastKernel = hasSymbol(row, /nvjet|xmma|ldg8|align8|Cijk/);
  return listUnalignedSides(row).length > 0 && !isSkinnyProduct(row) && !hasFastKernel;
}

/** The conversions and copies, if they take longer than the compute that they feed. */
function findCostlyCasts(rows: Rows): Rows {
  const casts = selectCategories(rows, 'copies and casts').filter((row) => row.operator);
  const otherKernels = [...difference(rows, casts)].filter((row) => row.kind === 'kernel');
  const computeMs = sumWorkMs(selectProducts(rows)) || sumWorkMs(otherKernels);
  return computeMs > 0 && sumWorkMs(casts) > computeMs ? casts : [];
}

/** With no KV cache, each token multiplies the same weights by a few more rows than the token before it. */
function findUncachedGeneration(rows: Rows, { syncs }: CallFacts): Rows {
  if (!syncs.some((site) => site.inside?.includes('generate'))) return [];
  const products = selectCategories(rows, 'matmul').filter((row) => row.shapes && !isSkinnyProduct(row));
  const byWeightShape = groups(products, (row) => String(listMatrixSides(row).slice(1)));
  const growsEvenly = byWeightShape.some(([, sameWeights]) => {
    const heights = sort(new Set(sameWeights.map((row) => listMatrixSides(row)[0] ?? 0)));
    // Prompts of several lengths also give several heights, but not at equal steps.
    const steps = new Set(pairs(heights, (fewer, more) => more - fewer));
    return heights.length >= 4 && steps.size === 1;
  });
  return growsEvenly ? rows : [];
}

function findElementwiseChain(rows: Rows): Rows {
  const passes = rows.filter(
    (row) =>
      row.kind === 'kernel' && isElementwiseOrReduction(row) && row.sumUs / row.count >= CHAIN.leastPassUs,
  );
  const halfOfChainMs = sumWorkMs(passes) / 2;
  const isMostlyOneKernel = passes.some((row) => computeMeanKernelMs(row) > halfOfChainMs);
  return countEvents(passes) >= CHAIN.leastPasses && !isMostlyOneKernel ? passes : [];
}

/** The optimizer's work, unless it is fused already. */
export function findUnfusedUpdate(rows: Rows): Rows {
  const update = rows.filter((row) => row.phase === 'optimizer' && row.operator?.startsWith('aten::'));
  return update.some((row) => row.operator?.startsWith('aten::_fused_')) ? [] : update;
}

/** Recomputation is recorded by layer and not by row, so `findWastedRecomputation` finds it. */
type RowCause = Exclude<SlowCause, 'recomputation'>;

/** For each cause, the function that picks its rows. Each sees only the rows that no earlier one took. */
const ROW_PICKERS: Record<RowCause, (rows: Rows, facts: CallFacts) => Rows> = {
  fp64: (rows) => rows.filter(isFp64Kernel),
  'unfused-attention': findUnfusedAttention,
  bf16: (rows, { generation }) =>
    generation === VOLTA ? selectProducts(rows).filter((row) => hasType(row, /BFloat16/)) : [],
  unaligned: (rows, { generation = VOLTA }) => (generation >= VOLTA ? rows.filter(isUnalignedProduct) : []),
  fp32: (rows, { generation = VOLTA }) =>
    generation >= VOLTA ? selectProducts(rows).filter(isSlowFp32Product) : [],
  optimizer: findUnfusedUpdate,
  casts: findCostlyCasts,
  layout: (rows) => rows.filter((row) => row.name === 'layout change'),
  'no-cache': findUncachedGeneration,
  elementwise: findElementwiseChain,
};

const ROW_CAUSES = Object.keys(ROW_PICKERS) as RowCause[];
export const SLOW_CAUSES: SlowCause[] = [...ROW_CAUSES, 'recomputation'];

function isCostly(cause: SlowCause, shareOfGpu: number, { breakdown, callMs }: CallFacts): boolean {
  const { ofCall, ofGpu } = LEAST_SHARES[cause] ?? USUAL_LEAST_SHARES;
  const slowMs = shareOfGpu * (breakdown?.busyMs ?? 0);
  return shareOfGpu >= ofGpu && slowMs >= Math.max(ofCall * callMs, LEAST_SLOW_MS);
}

export function findSlowRows(facts: CallFacts): SlowRows[] {
  const found: SlowRows[] = [];
  const untaken = new Set(facts.operators);
  for (const cause of ROW_CAUSES) {
    const rows = ROW_PICKERS[cause]([...untaken], facts);
    const share = sumWorkMs(rows) / sumWorkMs(facts.operators);
    if (!isCostly(cause, share, facts)) continue;
    for (const row of rows) untaken.delete(row);
    found.push({ cause, rows, share });
  }
  return found;
}

/** Gradient checkpointing is waste only on a card that has twice as much memory free as the call takes now. */
export function findWastedRecomputation(facts: CallFacts): SlowRows[] {
  const { freeMiB = Infinity, callMiB = 0 } = facts.memory ?? {};
  const share = sum(facts.layers, (layer) => layer.recomputedUs) / sum(facts.layers, (layer) => layer.sumUs);
  const isWaste = freeMiB >= 2 * callMiB && isCostly('recomputation', share, facts);
  return isWaste ? [{ cause: 'recomputation', rows: [], share }] : [];
}
