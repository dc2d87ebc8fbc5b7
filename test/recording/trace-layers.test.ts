import { sum } from 'd3-array';
import { expect, test } from 'vitest';
import { findTypicalStep } from '../../src/recording/trace/typical-step';
import { nameKernel } from '../../src/recording/kernel-names';
import { readTrace } from '../../src/recording/trace/read-trace';
import { readTraceStep, reduceTraceToStep } from '../../src/recording/trace/saved-step';
import { maskDocument } from '../../src/recording/sharing/mask-recordings';
import { backward, kernel, label, module, operator, times, traceOf } from './made-up-trace';

const stepOf = (...parts) => findTypicalStep(readTrace(traceOf(...parts), 'trace'));
const layersOf = (...parts) =>
  Object.fromEntries(
    stepOf(...parts).timeline.layers!.map((it) => [it.name, [it.count, it.sumUs, it.recomputedUs ?? 0]]),
  );
const product = (us: number, sequence?: number) =>
  operator('aten::mm', { 'Sequence number': sequence }, kernel('gemm', us));
const inputs = (side: number, ...args: string[]) => ({
  'Input Dims': [[side, side]],
  'Input type': ['float'],
  'Concrete Inputs': args,
});
const convolution = (side = 8) =>
  operator(
    'aten::convolution',
    inputs(side, '', '[2, 2]', 'False', '1e-05', 'cuda:0'),
    operator('aten::cudnn_convolution', inputs(1), kernel('nchwToNhwc', 1), kernel('fprop', 30)),
    operator('aten::add_', inputs(2), kernel('add', 5)),
  );

test('a convolution owns the work inside it, and each call counts once', () => {
  const { operators } = stepOf(convolution(), convolution()).timeline;
  const args = ['', '[2, 2]', 'False', '1e-05', ''];
  const common = { operator: 'aten::convolution', shapes: [[8, 8]], args, count: 2 };
  expect(operators).toMatchObject([0, 0, 2].map((calls) => ({ ...common, calls })));
});

test.each([
  ['aten::_scaled_dot_product_flash_attention_backward', true],
  ['aten::_scaled_dot_product_attention_math', false],
])('%s owns the work inside it: %s', (name, owns) => {
  const inner = operator('aten::bmm', inputs(4, '1'), kernel('k', 5));
  const [row] = stepOf(operator(name, inputs(8, 'True'), inner)).timeline.operators;
  expect([row!.operator, row!.args, row!.calls]).toEqual(
    owns ? [name, ['True'], 1] : ['aten::bmm', undefined, 1],
  );
});

test('modules give the layers of one step, with their backward pass, and labels yield to them', () => {
  const block = (at: number, first: number) =>
    module(`Block_${at}`, module(`Linear_${at}`, product(10, first + at)));
  const step = (first: number) =>
    label(
      `ProfilerStep#${first}`,
      // An operator that makes no node shares its number with the next one.
      product(1, first),
      label(
        'net',
        module('Net_0', block(0, first), block(1, first), module('Linear_2', product(50, first + 2))),
      ),
      ...[2, 1, 0].map((at) => backward(first + at, product(20))),
    );
  expect(layersOf(step(1), step(4))).toEqual({
    '': [1, 1, 0],
    Net: [1, 0, 0],
    'Net.Block': [2, 0, 0],
    'Net.Block.Linear': [2, 60, 0],
    'Net.Linear': [1, 70, 0],
  });
  expect(stepOf(step(1)).timeline.operators.map((it) => [it.phase, it.layer])).toEqual([
    ['forward', 'Net.Linear'],
    ['backward', 'Net.Block.Linear'],
  ]);
});

test('a module that runs inside the backward pass is recomputed, under its whole path', () => {
  const block = (sequence?: number) => module('Block_0', product(10, sequence));
  const checkpoint = operator('CheckpointFunction', { 'Sequence number': 2 }, block());
  expect(
    layersOf(
      module('Net_0', module('Stem_0', product(1, 1)), checkpoint),
      backward(2, block(1), backward(1, product(20))),
      backward(1, product(2)),
    ),
  ).toEqual({ Net: [1, 0, 0], 'Net.Stem': [1, 3, 0], 'Net.Block': [1, 40, 10] });
});

test("the user's labels are layers, and PyTorch's are not", () => {
  const blocks = times(3, (at) => label(`block_${at}`, label('attn', product(10, at))));
  const optimizer = label('Optimizer.step#SGD.step', product(7));
  expect(
    layersOf(label('DistributedDataParallel.forward', ...blocks), backward(0, product(5)), optimizer),
  ).toEqual({ '': [1, 7, 0], 'block_*': [3, 0, 0], 'block_*.attn': [3, 35, 0] });
  expect(stepOf(label('idle'), label('timed call', optimizer)).timeline.layers).toBeUndefined();
});

test('the cheapest of many layers count as the layer around them', () => {
  const layers = layersOf(
    module('Net_0', ...times(200, (at) => module(`L${at}_0`, kernel(`k${at}`, at + 1)))),
  );
  expect(Object.keys(layers)).toHaveLength(120);
  expect(layers.Net).toEqual([1, (81 * 82) / 2, 0]);
});

test('a saved step keeps the layers, and the calls of its costly operators', () => {
  const others = times(250, (at) => operator('aten::mul', inputs(at), kernel(`k${at}`, 3)));
  const trace = traceOf(label('stem', convolution()), ...others);
  const { timeline } = readTraceStep(maskDocument(reduceTraceToStep(trace, 'trace')), 'props')!;
  const rows = timeline.operators.filter((it) => it.operator === 'aten::convolution');
  expect(timeline.layers).toEqual(findTypicalStep(readTrace(trace, 'trace')).timeline.layers);
  expect([sum(rows, (it) => it.calls), rows[0]!.layer, rows[0]!.args![1]]).toEqual([1, 'stem', '[2, 2]']);
});

const round = () => times(10, (at) => operator(`aten::op${at}`, {}, kernel(`k${at}`, 5)));
const rounds = (count: number) => times(count, round).flat();
const loading = { cat: 'overhead', name: 'Lazy Function Loading', inside: [] };

test.each([
  ['by themselves', 6, rounds(6)],
  ['each under a label', 6, times(6, () => label('step', ...round()))],
  [
    'after a first call that tries other kernels',
    5,
    [operator('aten::op0', {}, kernel('trial', 900), loading), ...rounds(6).slice(1)],
  ],
  ['under one annotation', 1, [label('Optimizer.step#Adam.step', ...rounds(6))]],
  ['in one module', 1, [module('Net_0', ...rounds(6))]],
  ['after other work', 1, [product(900), loading, ...rounds(6)]],
  ['in the backward pass alone', 1, [product(5), loading, ...times(6, (at) => backward(at, ...round()))]],
])('kernels that repeat %s make %i steps', (_, count, parts) => {
  expect(stepOf(...parts).count).toBe(count);
});

test('a call that loads its kernels is set-up', () => {
  expect(stepOf(product(5), loading, kernel('gelu', 5)).isSetUp).toBe(true);
});

test.each([
  'volta_scudnn_128x64_relu_interior_nn_v1',
  'turing_fp16_s1688cudnn_fp16_256x128_ldg8_relu_f2f_nhwc_tn_v1',
])('%s is a convolution', (symbol) => {
  expect(nameKernel(symbol)).toBe('conv');
});
