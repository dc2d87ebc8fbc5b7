// The arithmetic that one call of an operator does, and the least that it moves through memory. Both come from
// its shapes. A multiply-add counts as two, and only products count as arithmetic.
import { max, zip } from 'd3-array';
import type { OperatorTotal } from '../recording/timeline';

export interface OperatorCost {
  flops: number;
  bytes: number;
}

type Shape = number[];
type Inputs = Required<Pick<OperatorTotal, 'shapes' | 'types' | 'args'>> & { name: string };

const WIDTHS: [RegExp, number][] = [
  [/^(double|long( int)?)$/, 8],
  [/^(float|int)$/, 4],
  [/^(c10::(Half|BFloat16)|short( int)?)$/, 2],
  [/^(bool|(un)?signed char|c10::Float8\w+)$/, 1],
];

/** An unknown type makes a cost NaN, and so unknown. */
export const countBytesPerValue = (type = '') => WIDTHS.find(([pattern]) => pattern.test(type))?.[1] ?? NaN;

export const countElements = (shape: Shape): number => shape.reduce((a, b) => a * b, 1);

/** Numbers and absent inputs are recorded with no shape. */
const tensorsOf = ({ shapes, types }: Inputs) =>
  shapes.flatMap((shape, at) => (shape.length > 0 ? { shape, width: countBytesPerValue(types[at]) } : []));

const bytesIn = (inputs: Inputs) =>
  tensorsOf(inputs).reduce((all, it) => all + countElements(it.shape) * it.width, 0);
const bytesOf = ({ types }: Inputs, values: number) => values * countBytesPerValue(types[0]);

/** A product of vectors, matrices or batches of matrices. One with "add" in its name takes a bias first. */
function product(inputs: Inputs): OperatorCost {
  const hasBias = inputs.name.includes('add');
  const [bias, left = [], right = []] = hasBias ? inputs.shapes : [undefined, ...inputs.shapes];
  const columns = right.length > 1 ? (right.at(-1) ?? NaN) : 1;
  // addbmm sums the products of its batch into one matrix.
  const rows = countElements(left.slice(inputs.name.startsWith('addbmm') ? 1 : 0, -1));
  const values = (bias ? countElements(bias) : 0) + countElements(left) + countElements(right);
  const outputWidth =
    inputs.name === '_int_mm' ? countBytesPerValue('int') : countBytesPerValue(inputs.types[0]);
  return {
    flops: left.length > 0 ? 2 * countElements(left) * columns : NaN,
    bytes: bytesOf(inputs, values) + rows * columns * outputWidth,
  };
}

/** Many products in one kernel. An input with two sides holds the groups one after another, and not as a batch. */
function groupedProduct(inputs: Inputs): OperatorCost {
  const [left = [], right = []] = inputs.shapes;
  const [rows = NaN, inner = NaN, columns = NaN] = [...left.slice(-2), right.at(-1)];
  const batch = left.length > 2 && right.length > 2 ? (left[0] ?? NaN) : 1;
  // With fewer rows than groups, some groups are empty, and their matrices are never read.
  const usedShare = left.length < right.length ? Math.min(1, rows / (right[0] ?? NaN)) : 1;
  return {
    flops: 2 * batch * rows * inner * columns,
    bytes: bytesOf(inputs, countElements(left) + usedShare * countElements(right) + batch * rows * columns),
  };
}

/** The kernel of cdist takes a difference and a sum for each coordinate of each pair of points. */
function distances(inputs: Inputs): OperatorCost {
  const [first = [], second = []] = inputs.shapes;
  const batch = Math.max(countElements(first.slice(0, -2)), countElements(second.slice(0, -2)));
  const pairs = batch * (first.at(-2) ?? NaN) * (second.at(-2) ?? NaN);
  return { flops: 2 * pairs * (first.at(-1) ?? NaN), bytes: bytesIn(inputs) + bytesOf(inputs, pairs) };
}

/** A setting such as "[2, 2]" for one dimension. A single number holds for all. */
function numberFor(text = '', dimension = 0): number {
  const numbers = text.match(/\d+/g) ?? [];
  return Number(numbers[dimension] ?? numbers[0]);
}

function convolution(inputs: Inputs): OperatorCost {
  const [input = [], weight = []] = inputs.shapes;
  const [stride, padding, dilation, transposed, extra, groups] = inputs.args.slice(3);
  const sides = zip(input.slice(2), weight.slice(2)).map(([side = NaN, kernel = NaN], at) => {
    const overhang = numberFor(dilation, at) * (kernel - 1) + 1 - 2 * numberFor(padding, at);
    return transposed === 'True'
      ? (side - 1) * numberFor(stride, at) + overhang + numberFor(extra, at)
      : Math.floor((side - overhang) / numberFor(stride, at)) + 1;
  });
  const [batch = NaN, filters = NaN, perFilter = NaN] = [input[0], ...weight];
  const channels = transposed === 'True' ? perFilter * numberFor(groups) : filters;
  return {
    flops: 2 * batch * countElements(weight) * countElements(transposed === 'True' ? input.slice(2) : sides),
    bytes: bytesIn(inputs) + bytesOf(inputs, batch * channels * countElements(sides)),
  };
}

/** The gradients of the input and of the weight each take the forward pass's arithmetic. */
function convolutionBackward(inputs: Inputs): OperatorCost {
  const [gradient = [], input = [], weight = []] = inputs.shapes;
  const wanted = inputs.args[10]?.match(/True|False/g)?.slice(0, 2);
  const passes = wanted?.filter((it) => it === 'True').length ?? NaN;
  const places = (inputs.args[7] === 'True' ? input : gradient).toSpliced(1, 1);
  return {
    flops: 2 * passes * countElements(weight) * countElements(places),
    bytes: bytesOf(inputs, countElements(gradient) + passes * (countElements(input) + countElements(weight))),
  };
}

/** The backward pass makes five products for the forward pass's two. A causal mask skips half of each. */
function attention(inputs: Inputs): OperatorCost {
  const isBackward = inputs.name.endsWith('backward');
  const [query = [], key = [], value = []] = inputs.shapes.slice(isBackward ? 1 : 0);
  const [rows, keys = NaN, inner = NaN, outer = NaN] = [
    countElements(query.slice(0, -1)),
    ...key.slice(-2),
    value.at(-1),
  ];
  // In each backend, is_causal is the first switch after the rate of dropout.
  const dropout = inputs.args.findIndex((it) => /^\d*\.\d*$/.test(it));
  const isCausal =
    dropout < 0 ? undefined : inputs.args.slice(dropout).find((it) => /^(True|False)$/.test(it));
  const share = isCausal === undefined ? NaN : isCausal === 'True' ? 0.5 : 1;
  const values = countElements(query) + countElements(key) + countElements(value) + rows * outer;
  return {
    flops: 2 * share * rows * keys * (isBackward ? 3 * inner + 2 * outer : inner + outer),
    bytes: bytesOf(inputs, isBackward ? 2 * values : values),
  };
}

/** It reads each input and writes their broadcast. A copy or a fill does not read its target. */
function elementwise(inputs: Inputs): OperatorCost {
  if (/^(copy|fill|zero)_$/.test(inputs.name)) return { flops: 0, bytes: bytesIn(inputs) };
  const tensors = tensorsOf(inputs);
  const sides = Array.from({ length: max(tensors, (it) => it.shape.length) ?? 0 }, (_, back) =>
    Math.max(...tensors.map((it) => it.shape.at(-1 - back) ?? 1)),
  );
  const width = /^(eq|ne|[gl][te]|is.*|logical.*)$/.test(inputs.name) ? 1 : max(tensors, (it) => it.width);
  return { flops: 0, bytes: bytesIn(inputs) + countElements(sides) * (width ?? NaN) };
}

const reduction = (inputs: Inputs): OperatorCost => ({ flops: 0, bytes: bytesIn(inputs) });

function normalization(inputs: Inputs): OperatorCost {
  return { flops: 0, bytes: bytesIn(inputs) + bytesOf(inputs, countElements(inputs.shapes[0] ?? [])) };
}

const names = (list: string) => new RegExp(`^(${list.trim().split(/\s+/).join('|')})(_backward(_data)?|_)?$`);

const ELEMENTWISE = names(`
  add sub rsub mul div neg abs pow sqrt rsqrt reciprocal exp expm1 log log1p log2 sin cos tanh erf sigmoid
  gelu silu relu leaky_relu elu mish softplus hardswish hardsigmoid hardtanh threshold clamp clamp_min clamp_max
  maximum minimum addcmul addcdiv lerp where masked_fill round floor sign eq ne gt ge lt le isnan isneginf
  logical_and logical_or logical_not copy fill zero`);
const REDUCTIONS = names('sum mean amax amin var std var_mean linalg_vector_norm any all argmax');
const NORMALIZATIONS = names(`
  _softmax _log_softmax native_layer_norm native_group_norm native_batch_norm cudnn_batch_norm _fused_rms_norm`);

const FORMULAS: [RegExp, (inputs: Inputs) => OperatorCost][] = [
  // matmul, linear, einsum, tensordot, bilinear and the Euclidean cdist launch their products through these.
  [/^((add)?mm|(b?add)?bmm|(add)?mv|v?dot|_addmm_activation|_int_mm|_scaled_mm(_v2)?)_?$/, product],
  [/^(_scaled)?_grouped_mm$/, groupedProduct],
  [/^_cdist_forward$/, distances],
  [/^convolution$/, convolution],
  [/^convolution_backward$/, convolutionBackward],
  [/^_scaled_dot_product_\w+_attention(_backward)?$/, attention],
  [ELEMENTWISE, elementwise],
  [REDUCTIONS, reduction],
  [NORMALIZATIONS, normalization],
];

const nameOf = ({ operator = '' }: OperatorTotal) => /^aten::(\w+)$/.exec(operator)?.[1] ?? '';

/** An elementwise operator or a reduction: one pass over its tensors, which a compiler could fuse. */
export const isElementwiseOrReduction = (row: OperatorTotal): boolean =>
  ELEMENTWISE.test(nameOf(row)) || REDUCTIONS.test(nameOf(row));

/** Nothing for an operator with no formula, or whose shapes or settings were not recorded. */
export function computeOperatorCost(row: OperatorTotal): OperatorCost | undefined {
  const { shapes = [], types = [], args = [] } = row;
  const name = nameOf(row);
  const cost = FORMULAS.find(([pattern]) => pattern.test(name))?.[1]({ name, shapes, types, args });
  return cost && cost.bytes > 0 && Number.isFinite(cost.flops + cost.bytes) ? cost : undefined;
}
