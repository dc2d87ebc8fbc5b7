// Phrases that several of the report's sentences share, and the helpers that join them.
import type { Finding } from '../../analysis/findings';
import { toPlainText } from '../../common/plain-text';
import type { Run } from '../../recording/run';
import type { SyncSite } from '../../recording/schema/lines';
import type { OutputDifference } from '../../recording/schema/trials';
import type { OperatorTotal } from '../../recording/timeline';
import type { OptionalText } from './lines';
import { formatAmount, formatPrecisePercent } from './quantities';

/** What the sentences call the thing that was timed. */
export type CallNoun = 'call' | 'step';

/** The analysis of a measurement, which has a `run`, or of a trace, which has none. */
export interface AnyAnalysis {
  findings: Finding[];
  run?: Run;
}

/** A function is timed by the call. A script and a trace have steps. */
export const chooseCallNoun = ({ run }: AnyAnalysis): CallNoun => (run && !run.script ? 'call' : 'step');

/** The two things that can limit an operation's speed. */
export const BOUND_NAMES = { compute: 'arithmetic', memory: 'memory' };

/** The precisions in which the probe measures the card's peak rate of arithmetic. */
export const PRECISION_NAMES = {
  halfTflops: 'fp16, bf16',
  tf32Tflops: 'TF32',
  fp32Tflops: 'fp32',
  fp64Tflops: 'fp64',
};

/** The usual names of the types that PyTorch's profiler calls by their C++ names. */
const TYPE_NAMES = new Map([
  ['float', 'fp32'],
  ['double', 'fp64'],
  ['c10::Half', 'fp16'],
  ['c10::BFloat16', 'bf16'],
]);

const ENGLISH_LIST = new Intl.ListFormat('en-GB');

/** Writes "a, b and c". */
export const formatEnglishList = (items: string[]) => ENGLISH_LIST.format(items);

/** Joins the sentences that apply. */
export const joinReportSentences = (...sentences: OptionalText[]) => sentences.filter(Boolean).join(' ');

/** Joins the details that apply, as in "60% · 6 of them". */
export const joinDetails = (...details: OptionalText[]) => details.filter(Boolean).join(' · ');

/**
 * Writes "batch 32" if a run's size is its number of items, and "size 32" otherwise. It is empty with no
 * size.
 */
export function formatSizeName({ workload: { size, items } }: Run): string {
  if (size === undefined) return '';
  return `${items === size ? 'batch' : 'size'} ${formatAmount(size)}`;
}

/** Writes where the CPU waits for the GPU, such as "item() in GradScaler.step at train.py:30". */
export function formatSyncSite({ file, line, inside, call }: SyncSite): string {
  const within = inside !== undefined && inside !== call ? ` in ${inside}` : '';
  return toPlainText(`${call ? `${call}()` : 'a sync'}${within} at ${file}:${line}`);
}

/** Writes "1.5% of their size". A file with no `scale` measured the error against the largest value. */
export function formatOutputError({ relative = 0, scale }: OutputDifference): string {
  return `${formatPrecisePercent(relative)} of ${scale ? 'their size' : 'the largest value'}`;
}

/**
 * Writes an operator's first two matrices, such as "bf16 4096×1024 by 1024×50257". It is empty with no
 * shapes.
 */
export function formatOperatorInputs(total: Pick<OperatorTotal, 'operator' | 'shapes' | 'types'>): string {
  const { operator = '', shapes = [], types = [] } = total;
  // addmm, baddbmm and addmv take their bias first, and the bias is no factor of the product.
  const firstFactor = /add(b?mm|mv)/.test(operator) ? 1 : 0;
  const matrices = shapes
    .map((shape, index) => ({ shape, type: types[index] ?? '' }))
    .slice(firstFactor)
    .filter(({ shape }) => shape.length > 1)
    .slice(0, 2);
  const type = matrices[0]?.type ?? '';
  const typeName = TYPE_NAMES.get(type) ?? type.replace('c10::', '');
  const distinctShapes = new Set(matrices.map(({ shape }) => shape.join('×')));
  return [typeName, [...distinctShapes].join(' by ')].filter(Boolean).join(' ');
}
