// Recognizes attention that runs as separate kernels, and tells whether a fused kernel could run it instead.
import { greatest } from 'd3-array';
import { countEvents, type OperatorTotal } from '../../recording/timeline';
import type { CallFacts } from '../call-facts';
import { AMPERE, VOLTA } from '../gpu-generation';
import { countBytesPerValue, countElements } from '../operator-costs';
import { categorizeWork, sumWorkMs } from '../work-categories';
import {
  hasSymbol,
  hasType,
  isBatchedProduct,
  listMatrixSides,
  type Rows,
  selectCategories,
} from './operator-rows';
import type { AttentionFallback, AttentionScores } from './types';

/** Outside attention, a softmax seldom takes this share of the GPU's time. */
const SOFTMAX_SHARE = 0.1;
/** Flash attention takes no larger head than this. */
const LARGEST_FLASH_HEAD = 256;
/** Beside its copies of the scores, a call holds smaller tensors, such as its output. */
const COPIES_TOLERANCE = 0.1;

/**
 * For a trace with no shapes. Attention shows as a costly softmax with two batched products for each of its calls.
 * The other kernels that cost nearly as much as the softmax are taken to scale or mask the scores.
 */
function findAttentionByCost(rows: Rows): Rows {
  const softmaxes = selectCategories(rows, 'softmax');
  const products = selectCategories(rows, 'matmul');
  const hasOperatorNames = products.some((row) => row.operator);
  const batchedProducts = hasOperatorNames ? products.filter(isBatchedProduct) : products;
  const softmaxCount = countEvents(softmaxes);
  const softmaxMs = sumWorkMs(softmaxes);
  if (softmaxCount < (hasOperatorNames ? 1 : 2) || countEvents(batchedProducts) < 2 * softmaxCount) return [];
  if (softmaxMs < SOFTMAX_SHARE * sumWorkMs(rows) || selectCategories(rows, 'attention').length > 0)
    return [];
  return rows.filter((row) =>
    categorizeWork(row) === 'matmul'
      ? isBatchedProduct(row)
      : row.kind === 'kernel' && sumWorkMs([row]) >= softmaxMs / 4,
  );
}

/** The number of elements in each input that is a batch of matrices. */
const listBatchSizes = ({ shapes = [] }: OperatorTotal) =>
  shapes.filter((shape) => shape.length > 2).map(countElements);

/** The work on attention's scores, which are a tensor that goes through both a softmax and a batched product. */
export function findUnfusedAttention(rows: Rows): Rows {
  const softmaxes = rows.filter((row) => row.shapes && /::_(safe_)?softmax/.test(row.operator ?? ''));
  if (softmaxes.length === 0) return findAttentionByCost(rows);
  const multipliedSizes = new Set(rows.filter(isBatchedProduct).flatMap(listBatchSizes));
  const scoreSizes = new Set(softmaxes.flatMap(listBatchSizes).filter((size) => multipliedSizes.has(size)));
  if (scoreSizes.size === 0) return [];
  return rows.filter(
    (row) => isBatchedProduct(row) || listBatchSizes(row).some((size) => scoreSizes.has(size)),
  );
}

/** The shorter side of K or V in the costliest batched product, where shapes were recorded. */
function findHeadSize(rows: Rows): number | undefined {
  const product = greatest(rows.filter(isBatchedProduct), (row) => row.sumUs);
  const sides = product ? listMatrixSides(product).slice(2) : [];
  return sides.length > 0 ? Math.min(...sides) : undefined;
}

/** Before Ampere, no kernel for fused attention takes bf16. */
function isBf16Unsupported({ operators, generation = VOLTA }: CallFacts): boolean {
  const usesBf16 = operators.some((row) => hasType(row, /BFloat16/) || hasSymbol(row, /bf16|bfloat/i));
  return generation < AMPERE && usesBf16;
}

/** Whether the memory-efficient kernel, which takes the most kinds of input, can run this attention. */
export function canFuseAttention(rows: Rows, facts: CallFacts): boolean {
  return (findHeadSize(rows) ?? 0) % 8 === 0 && !isBf16Unsupported(facts);
}

/** Why scaled_dot_product_attention fell back to its math backend, or nothing if it did not. */
export function explainAttentionFallback(facts: CallFacts): AttentionFallback | undefined {
  const { operators, generation } = facts;
  // Only the math backend calls isneginf.
  if (!operators.some((row) => row.operator === 'aten::isneginf')) return undefined;
  const headSize = findHeadSize(operators) ?? 0;
  return {
    lacksBf16: generation !== undefined && isBf16Unsupported(facts),
    wideHead: headSize > LARGEST_FLASH_HEAD ? headSize : undefined,
    oddHead: headSize % 8 > 0 ? headSize : undefined,
    // Grouped heads are repeated by a copy into a fifth dimension.
    isGrouped: operators.some((row) => row.operator === 'aten::copy_' && row.shapes?.[0]?.length === 5),
  };
}

/** Reads the scores off the input of the costliest softmax. */
export function measureAttentionScores(rows: Rows, callMiB = 0): AttentionScores | undefined {
  const softmax = greatest(selectCategories(rows, 'softmax'), (row) => row.sumUs);
  const shape = softmax?.shapes?.[0] ?? [];
  const mib = (countElements(shape) * countBytesPerValue(softmax?.types?.[0])) / 2 ** 20;
  if (shape.length < 3 || !mib) return undefined;
  const copies = [2, 3, 4].find((count) => Math.abs(callMiB / mib - count) < COPIES_TOLERANCE);
  return { sides: shape.slice(-2), stack: shape.slice(0, -2), mib, copies };
}
