// Counts, from its input shapes, the FLOPs that one call of an operator does and the least bytes that it moves.
// A multiply-add counts as two FLOPs, and only products count as arithmetic. A missing shape, type or setting
// makes a count NaN, and `computeOperatorCost` then returns nothing.
import { max, zip } from 'd3-array';
import type { OperatorTotal } from '../recording/timeline';

export interface OperatorCost {
  flops: number;
  bytes: number;
}

/** The operator's name without "aten::", and its inputs in the order of its signature. */
type OperatorCall = Required<Pick<OperatorTotal, 'shapes' | 'types' | 'args'>> & { name: string };

const BYTES_PER_VALUE: [type: RegExp, bytes: number][] = [
  [/^(double|long( int)?)$/, 8],
  [/^(float|int)$/, 4],
  [/^(c10::(Half|BFloat16)|short( int)?)$/, 2],
  [/^(bool|(un)?signed char|c10::Float8\w+)$/, 1],
];

/** It is NaN for an unknown type. */
export const countBytesPerValue = (type = ''): number =>
  BYTES_PER_VALUE.find(([pattern]) => pattern.test(type))?.[1] ?? NaN;

export const countElements = (shape: number[]): number => shape.reduce((count, side) => count * side, 1);

/** Numbers and absent inputs are recorded with no shape, and are left out. */
function listTensors({ shapes, types }: OperatorCall) {
  return shapes.flatMap((shape, input) =>
    shape.length > 0 ? { shape, bytesPerValue: countBytesPerValue(types[input]) } : [],
  );
}

const countInputBytes = (call: OperatorCall) =>
  listTensors(call).reduce(
    (bytes, { shape, bytesPerValue }) => bytes + countElements(shape) * bytesPerValue,
    0,
  );

/** The bytes of so many values in the type of the first input. */
const convertToBytes = (values: number, { types }: OperatorCall) => values * countBytesPerValue(types[0]);

/** A product of vectors, matrices or batches of matrices. One with "add" in its name takes a bias first. */
function countProduct(call: OperatorCall): OperatorCost {
  const { name, shapes, types } = call;
  const [bias, left = [], right = []] = name.includes('add') ? shapes : [undefined, ...shapes];
  const columns = right.length > 1 ? (right.at(-1) ?? NaN) : 1;
  // addbmm sums the products of its batch into one matrix.
  const outputRows = countElements(left.slice(name.startsWith('addbmm') ? 1 : 0, -1));
  const inputValues = (bias ? countElements(bias) : 0) + countElements(left) + countElements(right);
  const outputType = name === '_int_mm' ? 'int' : types[0];
  return {
    flops: left.length > 0 ? 2 * countElements(left) * columns : NaN,
    bytes: convertToBytes(inputValues, call) + outputRows * columns * countBytesPerValue(outputType),
  };
}

/** Many products in one kernel, as in a mixture of experts. A 2D input holds its groups one after another. */
function countGroupedProduct(call: OperatorCall): OperatorCost {
  const [left = [], right = []] = call.shapes;
  const [rows = NaN, inner = NaN] = left.slice(-2);
  const columns = right.at(-1) ?? NaN;
  const batch = left.length > 2 && right.length > 2 ? (left[0] ?? NaN) : 1;
  // With fewer rows than groups, some groups are empty, and their matrices are never read.
  const readShare = left.length < right.length ? Math.min(1, rows / (right[0] ?? NaN)) : 1;
  const values = countElements(left) + readShare * countElements(right) + batch * rows * columns;
  return { flops: 2 * batch * rows * inner * columns, bytes: convertToBytes(values, call) };
}

/** The kernel of cdist takes a difference and a sum for each coordinate of each pair of points. */
function countDistances(call: OperatorCall): OperatorCost {
  const [first = [], second = []] = call.shapes;
  const batch = Math.max(countElements(first.slice(0, -2)), countElements(second.slice(0, -2)));
  const pairs = batch * (first.at(-2) ?? NaN) * (second.at(-2) ?? NaN);
  const coordinates = first.at(-1) ?? NaN;
  return { flops: 2 * pairs * coordinates, bytes: countInputBytes(call) + convertToBytes(pairs, call) };
}

/** Reads a setting such as "[2, 2]" for one dimension. A single number holds for all dimensions. */
function readSetting(text = '', dimension = 0): number {
  const numbers = text.match(/\d+/g) ?? [];
  return Number(numbers[dimension] ?? numbers[0]);
}

/** The output's size follows the formulas in PyTorch's manual for Conv2d and ConvTranspose2d. */
function countConvolution(call: OperatorCall): OperatorCost {
  const [input = [], weight = []] = call.shapes;
  const [stride, padding, dilation, transposed, outputPadding, groups] = call.args.slice(3);
  const isTransposed = transposed === 'True';
  const inputSides = input.slice(2);
  const outputSides = zip(inputSides, weight.slice(2)).map(([side = NaN, kernel = NaN], dimension) => {
    const read = (setting?: string) => readSetting(setting, dimension);
    const reach = read(dilation) * (kernel - 1) + 1 - 2 * read(padding);
    return isTransposed
      ? (side - 1) * read(stride) + reach + read(outputPadding)
      : Math.floor((side - reach) / read(stride)) + 1;
  });
  const batch = input[0] ?? NaN;
  const outputChannels = isTransposed ? (weight[1] ?? NaN) * readSetting(groups) : (weight[0] ?? NaN);
  const positions = countElements(isTransposed ? inputSides : outputSides);
  return {
    flops: 2 * batch * countElements(weight) * positions,
    bytes: countInputBytes(call) + convertToBytes(batch * outputChannels * countElements(outputSides), call),
  };
}

/** The gradient of the input and that of the weight each take as much arithmetic as the forward pass. */
function countConvolutionBackward(call: OperatorCall): OperatorCost {
  const [gradient = [], input = [], weight = []] = call.shapes;
  const isTransposed = call.args[7] === 'True';
  // The argument output_mask says which gradients are wanted: the input's, the weight's and the bias's.
  const outputMask = call.args[10]?.match(/True|False/g);
  const passes = outputMask?.slice(0, 2).filter((isWanted) => isWanted === 'True').length ?? NaN;
  const shapeWithoutChannels = (isTransposed ? input : gradient).toSpliced(1, 1);
  const values = countElements(gradient) + passes * (countElements(input) + countElements(weight));
  return {
    flops: 2 * passes * countElements(weight) * countElements(shapeWithoutChannels),
    bytes: convertToBytes(values, call),
  };
}

/** A causal mask skips half of the scores. In every backend, is_causal is the first switch after dropout_p. */
function readComputedShare({ args }: OperatorCall): number {
  const dropoutIndex = args.findIndex((arg) => /^\d*\.\d*$/.test(arg));
  const isCausal = args.slice(dropoutIndex).find((arg) => arg === 'True' || arg === 'False');
  if (dropoutIndex < 0 || isCausal === undefined) return NaN;
  return isCausal === 'True' ? 0.5 : 1;
}

/** Fused attention makes two products in the forward pass, and five in the backward pass. */
function countAttention(call: OperatorCall): OperatorCost {
  const isBackward = call.name.endsWith('backward');
  const [query = [], key = [], value = []] = call.shapes.slice(isBackward ? 1 : 0);
  const queries = countElements(query.slice(0, -1));
  const [keys = NaN, keySize = NaN] = key.slice(-2);
  const valueSize = value.at(-1) ?? NaN;
  const productsPerScore = isBackward ? 3 * keySize + 2 * valueSize : keySize + valueSize;
  const values = countElements(query) + countElements(key) + countElements(value) + queries * valueSize;
  return {
    flops: 2 * readComputedShare(call) * queries * keys * productsPerScore,
    bytes: convertToBytes(isBackward ? 2 * values : values, call),
  };
}

/** An elementwise operator reads each input, and writes a tensor of their broadcast shape. */
function countElementwise(call: OperatorCall): OperatorCost {
  // A copy or a fill writes its first input, and does not read it.
  if (/^(copy|fill|zero)_$/.test(call.name)) return { flops: 0, bytes: countInputBytes(call) };
  const tensors = listTensors(call);
  const rank = max(tensors, ({ shape }) => shape.length) ?? 0;
  const outputSides = Array.from({ length: rank }, (_, fromEnd) =>
    Math.max(...tensors.map(({ shape }) => shape.at(-1 - fromEnd) ?? 1)),
  );
  const givesBooleans = /^(eq|ne|[gl][te]|is.*|logical.*)$/.test(call.name);
  const bytesPerValue = givesBooleans ? 1 : (max(tensors, (tensor) => tensor.bytesPerValue) ?? NaN);
  return { flops: 0, bytes: countInputBytes(call) + countElements(outputSides) * bytesPerValue };
}

/** The output of a reduction is too small to count. */
const countReduction = (call: OperatorCall): OperatorCost => ({ flops: 0, bytes: countInputBytes(call) });

/** A softmax or a norm writes a tensor as large as its first input. */
function countNormalization(call: OperatorCall): OperatorCost {
  return {
    flops: 0,
    bytes: countInputBytes(call) + convertToBytes(countElements(call.shapes[0] ?? []), call),
  };
}

/** Matches these operators, and their in-place and backward forms. */
function buildNamePattern(names: string): RegExp {
  return new RegExp(`^(${names.trim().split(/\s+/).join('|')})(_backward(_data)?|_)?$`);
}

const ELEMENTWISE = buildNamePattern(`
  add sub rsub mul div neg abs pow sqrt rsqrt reciprocal exp expm1 log log1p log2 sin cos tanh erf sigmoid
  gelu silu relu leaky_relu elu mish softplus hardswish hardsigmoid hardtanh threshold clamp clamp_min clamp_max
  maximum minimum addcmul addcdiv lerp where masked_fill round floor sign eq ne gt ge lt le isnan isneginf
  logical_and logical_or logical_not copy fill zero`);
const REDUCTIONS = buildNamePattern('sum mean amax amin var std var_mean linalg_vector_norm any all argmax');
const NORMALIZATIONS = buildNamePattern(`
  _softmax _log_softmax native_layer_norm native_group_norm native_batch_norm cudnn_batch_norm _fused_rms_norm`);

const FORMULAS: [name: RegExp, count: (call: OperatorCall) => OperatorCost][] = [
  // matmul, linear, einsum, tensordot, bilinear and the Euclidean cdist launch their products through these.
  [/^((add)?mm|(b?add)?bmm|(add)?mv|v?dot|_addmm_activation|_int_mm|_scaled_mm(_v2)?)_?$/, countProduct],
  [/^(_scaled)?_grouped_mm$/, countGroupedProduct],
  [/^_cdist_forward$/, countDistances],
  [/^convolution$/, countConvolution],
  [/^convolution_backward$/, countConvolutionBackward],
  [/^_scaled_dot_product_\w+_attention(_backward)?$/, countAttention],
  [ELEMENTWISE, countElementwise],
  [REDUCTIONS, countReduction],
  [NORMALIZATIONS, countNormalization],
];

const readAtenName = ({ operator = '' }: OperatorTotal) => /^aten::(\w+)$/.exec(operator)?.[1] ?? '';

/** Such an operator is one pass over its tensors, which a compiler could fuse with its neighbours. */
export const isElementwiseOrReduction = (row: OperatorTotal): boolean =>
  ELEMENTWISE.test(readAtenName(row)) || REDUCTIONS.test(readAtenName(row));

/** Returns nothing for an operator with no formula, or whose shapes or settings were not recorded. */
export function computeOperatorCost(row: OperatorTotal): OperatorCost | undefined {
  const { shapes = [], types = [], args = [] } = row;
  const name = readAtenName(row);
  const [, countCost] = FORMULAS.find(([pattern]) => pattern.test(name)) ?? [];
  const cost = countCost?.({ name, shapes, types, args });
  return cost && cost.bytes > 0 && Number.isFinite(cost.flops + cost.bytes) ? cost : undefined;
}
