// Answers small questions about the rows of a timeline. A row is all the work of one kernel under one operator.
import { type OperatorTotal, US_PER_MS } from '../../recording/timeline';
import type { CallFacts } from '../call-facts';
import { categorizeWork, type KnownCategory, sumWorkMs } from '../work-categories';

export type Rows = OperatorTotal[];

/** The time of these rows in a timed run. Their own times were taken under a profiler, so only their share is used. */
export function scaleToTimedCallMs(rows: Rows, { operators, breakdown }: CallFacts): number {
  return (sumWorkMs(rows) / sumWorkMs(operators)) * (breakdown?.busyMs ?? 0);
}

export const selectCategories = (rows: Rows, ...categories: KnownCategory[]): Rows =>
  rows.filter((row) => categories.some((category) => category === categorizeWork(row)));

/** The work that tensor cores can do. */
export const selectProducts = (rows: Rows): Rows =>
  selectCategories(rows, 'matmul', 'convolution', 'attention');

export const computeMeanKernelMs = (row: OperatorTotal): number => row.sumUs / row.count / US_PER_MS;

/** Whether the kernel's full name matches. */
export const hasSymbol = (row: OperatorTotal, pattern: RegExp): boolean => pattern.test(row.symbol ?? '');

/** Whether an input tensor has such a type. A Python number is recorded as a double with no shape, and is skipped. */
export const hasType = ({ types = [], shapes = [] }: OperatorTotal, pattern: RegExp): boolean =>
  types.some((type, input) => pattern.test(type) && shapes[input]?.length);

export const isHalfPrecision = (row: OperatorTotal): boolean =>
  hasType(row, /Half|BFloat16/) || hasSymbol(row, /f16|fp16|half|bfloat/i);

export const isBatchedProduct = (row: OperatorTotal): boolean => /::(b|baddb)mm$/.test(row.operator ?? '');

/** The sides of the two matrices of a product, as [m, k, k, n]. The list is empty for other work. */
export function listMatrixSides(row: OperatorTotal): number[] {
  if (categorizeWork(row) !== 'matmul') return [];
  const matrices = (row.shapes ?? []).filter((shape) => shape.length > 1);
  return matrices.slice(-2).flatMap((shape) => shape.slice(-2));
}

/** The sides of the second matrix that are no multiple of 8. Such a number of rows in the first does no harm. */
export const listUnalignedSides = (row: OperatorTotal): number[] =>
  listMatrixSides(row)
    .slice(2)
    .filter((side) => side % 8 !== 0);
