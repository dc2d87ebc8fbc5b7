import { greatest, groups } from 'd3-array';
import { eventsIn, type OperatorTotal } from '../../timeline';
import { type Cure, cureThatSaves } from '../cures';
import type { Evidence } from '../evidence';
import { msOf, sortOf } from '../operators';
import { type Finding, finding, wholePercent } from './finding';

/** Slow work is a finding once it takes this share of the call, and this long. */
const SLOW_SHARE = 0.25;
const LEAST_SLOW_MS = 0.05;
/** Converting layouts is pure waste, so less of it counts. */
const LAYOUT_SHARE = 0.1;
/** Outside attention, a softmax seldom takes this share of the GPU's time. */
const SOFTMAX_SHARE = 0.1;
/** Compiling or a lower precision is offered once it would touch this share of the call. */
const TOUCHED_SHARE = 0.35;
/** A product with a side shorter than this waits for memory, and tensor cores would not help it. */
const LEAST_SIDE = 32;

type Rows = OperatorTotal[];

const ofSorts = (rows: Rows, ...sorts: string[]) => rows.filter((it) => sorts.includes(sortOf(it)));
const productsIn = (rows: Rows) => ofSorts(rows, 'matmul', 'convolution', 'attention');
const hasSymbol = (row: OperatorTotal, pattern: RegExp) => pattern.test(row.symbol ?? '');
const sizeOf = (shape: number[]) => shape.reduce((a, b) => a * b, 1);

/** A Python number is recorded as a double with no shape, and is left out here. */
const hasType = ({ types = [], shapes = [] }: OperatorTotal, pattern: RegExp) =>
  types.some((type, input) => pattern.test(type) && shapes[input]?.length);

const isHalf = (row: OperatorTotal) =>
  hasType(row, /Half|BFloat16/) || hasSymbol(row, /f16|fp16|half|bfloat/i);

/** The last two sizes of the two matrices of a product. */
function sidesOf(row: OperatorTotal): number[] {
  const matrices = sortOf(row) === 'matmul' ? (row.shapes ?? []).filter((it) => it.length > 1) : [];
  return matrices.slice(-2).flatMap((it) => it.slice(-2));
}

const isSkinny = (row: OperatorTotal) => hasSymbol(row, /gemv/) || Math.min(...sidesOf(row)) < LEAST_SIDE;
const isBatched = (row: OperatorTotal) => /::(b|baddb)mm$/.test(row.operator ?? '');
const oddSidesOf = (row: OperatorTotal) => sidesOf(row).filter((side) => side % 8 !== 0);

/** With no shapes to go by: a costly softmax in every layer, and the other passes that cost nearly as much. */
function attentionByCost(rows: Rows): Rows {
  const [softmaxes, products] = [ofSorts(rows, 'softmax'), ofSorts(rows, 'matmul')];
  const isNamed = products.some((it) => it.operator);

  const batched = isNamed ? products.filter(isBatched) : products;
  if (eventsIn(softmaxes) < (isNamed ? 1 : 2) || eventsIn(batched) < 2 * eventsIn(softmaxes)) return [];
  if (msOf(softmaxes) < SOFTMAX_SHARE * msOf(rows) || ofSorts(rows, 'attention').length > 0) return [];
  return rows.filter((it) =>
    products.includes(it) ? isBatched(it) : it.kind === 'kernel' && msOf([it]) >= msOf(softmaxes) / 4,
  );
}

/** The work on attention's scores: a softmax whose result feeds a batched product. */
function unfusedAttention(rows: Rows): Rows {
  const softmaxes = rows.filter((it) => it.shapes && /::_(safe_)?softmax/.test(it.operator ?? ''));
  if (softmaxes.length === 0) return attentionByCost(rows);
  const sizesIn = ({ shapes = [] }: OperatorTotal) => shapes.filter((it) => it.length > 2).map(sizeOf);
  const multiplied = new Set(rows.filter(isBatched).flatMap(sizesIn));
  const scores = new Set(softmaxes.flatMap(sizesIn).filter((size) => multiplied.has(size)));
  const touchesScores = (row: OperatorTotal) => sizesIn(row).some((size) => scores.has(size));
  return scores.size > 0 ? rows.filter((it) => isBatched(it) || touchesScores(it)) : [];
}

function isUnaligned(row: OperatorTotal): boolean {
  if (sortOf(row) !== 'matmul' || !isHalf(row)) return false;
  if (hasSymbol(row, /align[124]\b/)) return true;
  // An odd number of rows does no harm, and then the library picks one of its fast kernels.
  return oddSidesOf(row).length > 0 && !isSkinny(row) && !hasSymbol(row, /nvjet|xmma|ldg8|align8|Cijk/);
}

function casts(rows: Rows): Rows {
  const copies = ofSorts(rows, 'copies and casts').filter((it) => it.operator);
  const computeMs =
    msOf(productsIn(rows)) || msOf(rows.filter((it) => it.kind === 'kernel' && !copies.includes(it)));
  return computeMs > 0 && msOf(copies) > computeMs ? copies : [];
}

function padding(rows: Rows): Cure {
  const costliest = greatest(rows, (it) => it.sumUs);
  const odd = [...new Set(costliest ? oddSidesOf(costliest) : [])];
  const steps = odd.map((side) => `${side} to ${paddedSize(side)}`);
  return {
    code: 'pad',
    sizes: odd,
    note: odd.length > 0 ? `Here that is ${steps.join(' and ')}.` : undefined,
  };
}

/** The next multiple of 64 is faster still than that of 8, where it adds little. */
export const paddedSize = (side: number) =>
  side > 2048 ? Math.ceil(side / 64) * 64 : Math.ceil(side / 8) * 8;

interface SlowForm {
  /** Picks from the work that no earlier form has claimed. */
  find: (rows: Rows, evidence: Evidence) => Rows;
  what: string;
  cure: (rows: Rows, evidence: Evidence) => Cure;
  share?: number;
}

/** Work that has a known faster form, by the finding's `cause`. */
const SLOW_FORMS = {
  fp64: {
    find: (rows) =>
      rows.filter(
        (it) => it.kind === 'kernel' && (hasType(it, /^double$/) || hasSymbol(it, /dgemm|f64f64|<double>/)),
      ),
    what: 'work in float64',
    cure: () => ({ code: 'fp32' }),
  },
  'unfused-attention': {
    find: unfusedAttention,
    what: 'attention that is built from separate kernels, which write and read the whole matrix of scores',
    cure: () => ({ code: 'fused-attention' }),
  },
  unaligned: {
    find: (rows) => rows.filter(isUnaligned),
    what: 'a half-precision product that gets a slow kernel, because a size is no multiple of 8',
    cure: padding,
  },
  fp32: {
    find: (rows, { generation = 7 }) =>
      productsIn(generation < 7 ? [] : rows).filter(
        (it) => hasSymbol(it, /sgemm|scudnn|f32f32_f32f32/) && !isHalf(it) && !isSkinny(it),
      ),
    what: 'fp32 products, which do not use the tensor cores',
    // The switch for matrix products does nothing for a convolution.
    cure: (rows, { generation = 7 }) => ({
      code: generation >= 8 && msOf(ofSorts(rows, 'matmul')) > msOf(rows) / 2 ? 'tf32' : 'autocast',
    }),
  },
  casts: {
    find: casts,
    what: 'conversions and copies, which take longer than the compute that they feed',
    cure: () => ({ code: 'fewer-casts' }),
  },
  layout: {
    find: (rows) => rows.filter((it) => it.name === 'layout change'),
    what: 'layout changes between NCHW and NHWC around the convolutions',
    cure: () => ({ code: 'channels-last' }),
    share: LAYOUT_SHARE,
  },
} satisfies Record<string, SlowForm>;

export type SlowCause = keyof typeof SLOW_FORMS;

/** The costliest first. */
export function slowWorkFindings(evidence: Evidence): Finding[] {
  const { operators, breakdown } = evidence;
  const unclaimed = new Set(operators);
  const found = Object.entries<SlowForm>(SLOW_FORMS).flatMap(([cause, form]) => {
    const rows = form.find([...unclaimed], evidence);
    const share = msOf(rows) / msOf(operators);
    const ms = share * breakdown.busyMs;
    if (!(ms >= Math.max((form.share ?? SLOW_SHARE) * breakdown.totalMs, LEAST_SLOW_MS))) return [];
    for (const row of rows) unclaimed.delete(row);
    const fact = `The GPU spends ${wholePercent(share)} of its time on ${form.what}.`;
    // In another layout, the operators between the convolutions get other kernels too, so no limit is known.
    const cure = form.cure(rows, evidence);
    const offered =
      cause === 'layout'
        ? { ...cure, share: ms / breakdown.totalMs }
        : cureThatSaves(ms, breakdown.totalMs, cure);
    return [{ ms, found: { ...finding('slow-op', fact, offered, cause), share } }];
  });
  return found.sort((a, b) => b.ms - a.ms).map((it) => it.found);
}

/** With no cache, each token multiplies the same weights by a few more rows than the last. */
function recomputesPrompt({ operators, syncs }: Evidence): boolean {
  const products = ofSorts(operators, 'matmul').filter((it) => it.shapes && !isSkinny(it));
  const rowCounts = groups(products, (it) => String(sidesOf(it).slice(1))).map(
    ([, alike]) => new Set(alike.map((it) => sidesOf(it)[0])).size,
  );
  return syncs.some((it) => it.inside?.includes('generate')) && Math.max(...rowCounts) >= 4;
}

/** What may still help a call whose pace the GPU sets, and in which nothing is plainly wrong. */
export function lessWorkCures(evidence: Evidence): Cure[] {
  const { operators, breakdown, compiled, generation = 7 } = evidence;
  const saving = (rows: Rows, cure: Cure) => {
    const ms = (msOf(rows) / msOf(operators)) * breakdown.busyMs;
    return (ms >= TOUCHED_SHARE * breakdown.totalMs && cureThatSaves(ms, breakdown.totalMs, cure)) || [];
  };
  const products = new Set(productsIn(operators));
  const inFloat = [...products].filter(
    (it) => !isHalf(it) && (hasType(it, /^float$/) || hasSymbol(it, /tf32|sgemm/)),
  );
  const fusable = operators.filter(
    (it) => it.kind === 'kernel' && !products.has(it) && sortOf(it) !== 'communication',
  );
  const canFuse = !compiled && eventsIn(fusable) > 1;
  const cures = [
    saving(canFuse ? fusable : [], { code: 'compile' }),
    saving(generation < 7 ? [] : inFloat, { code: 'autocast' }),
  ];
  const note = 'Now the GPU runs the whole prompt again for each token.';
  return recomputesPrompt(evidence) ? [{ code: 'kv-cache', note }] : cures.flat();
}
