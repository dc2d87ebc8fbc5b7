// Each expected figure is worked out by hand from the shapes.
import { describe, expect, test } from 'vitest';
import { computeOperatorCost } from '../../src/analysis/operator-costs';
import { listCostlyLayers } from '../../src/analysis/layers';
import { formatReport } from '../../src/report/terminal';
import { spaced } from '../storyboard/board';
import { reportOf } from '../report/results';
import { fixture } from '../recording/documents';
import {
  ADD,
  analyzed,
  besideBusyProcess,
  FAST_PRODUCT,
  gpuBound,
  madeUp,
  patches,
  PEAKS,
  product,
} from '../recording/made-up';

const reported = (document: unknown) => spaced(formatReport(reportOf(document), 10_000));
const wasteOf = (document: unknown) =>
  analyzed(document).diagnosis.waste.map(({ code, cause }) => cause ?? code);
const curesOf = (document: unknown) => analyzed(document).diagnosis.cures.map((it) => it.code);

const STRIDED = ['', '', '', '[2, 2]', '[1, 1]', '[1, 1]', 'False', '[0, 0]', '1'];
const QKV = Array(3).fill([2, 4, 128, 64]);

test.each([
  ['addmm', [[5], [2, 3], [3, 5]], [], 2 * 2 * 3 * 5, 5 + 6 + 15 + 10],
  [
    'bmm',
    [
      [7, 2, 3],
      [7, 3, 5],
    ],
    [],
    7 * 60,
    7 * 31,
  ],
  ['mv', [[2, 3], [3]], [], 12, 6 + 3 + 2],
  ['addmv_', [[2], [2, 3], [3]], [], 12, 2 + 6 + 3 + 2],
  [
    'addmm_',
    [
      [2, 5],
      [2, 3],
      [3, 5],
    ],
    [],
    60,
    10 + 6 + 15 + 10,
  ],
  [
    'baddbmm',
    [
      [7, 1, 5],
      [7, 2, 3],
      [7, 3, 5],
    ],
    [],
    7 * 60,
    7 * (5 + 31),
  ],
  [
    'addbmm',
    [
      [2, 5],
      [7, 2, 3],
      [7, 3, 5],
    ],
    [],
    7 * 60,
    10 + 7 * 21 + 10,
  ],
  ['dot', [[9], [9]], [], 18, 19],
  [
    '_scaled_mm',
    [
      [2, 3],
      [3, 5],
      [2, 1],
      [1, 5],
    ],
    [],
    60,
    31,
  ],
  ['_grouped_mm', [[8, 3], [4, 3, 5], [4]], [], 2 * 8 * 3 * 5, 24 + 60 + 40],
  ['_grouped_mm', [[2, 3], [4, 3, 5], [4]], [], 60, 6 + 30 + 10],
  [
    '_cdist_forward',
    [
      [7, 2, 3],
      [7, 5, 3],
    ],
    [],
    7 * 60,
    7 * 31,
  ],
  [
    'convolution',
    [
      [1, 3, 8, 8],
      [6, 3, 3, 3],
    ],
    STRIDED,
    2 * 162 * 16,
    192 + 162 + 96,
  ],
  [
    'convolution',
    [
      [1, 3, 4, 4],
      [3, 6, 3, 3],
    ],
    STRIDED.with(6, 'True'),
    2 * 162 * 16,
    48 + 162 + 6 * 49,
  ],
  [
    'convolution_backward',
    [
      [1, 6, 4, 4],
      [1, 3, 8, 8],
      [6, 3, 3, 3],
    ],
    ['', ...STRIDED, '[False, True, True]'],
    2 * 162 * 16,
    96 + 192 + 162,
  ],
  [
    '_scaled_dot_product_flash_attention',
    QKV,
    ['', '', '', '0.', 'False', 'True'],
    4 * 8 * 128 * 128 * 64,
    4 * 65536,
  ],
  [
    '_scaled_dot_product_efficient_attention',
    QKV,
    ['', '', '', '', 'False', '0.', 'True'],
    2 * 8 * 128 * 128 * 64,
    4 * 65536,
  ],
  ['add', [[4, 1], [8], []], [], 0, 4 + 8 + 32],
  [
    'copy_',
    [
      [4, 8],
      [4, 8],
    ],
    [],
    0,
    64,
  ],
  ['sum', [[4, 8]], [], 0, 32],
  ['_softmax', [[4, 8]], [], 0, 64],
])('%s on %j', (name, shapes, args, flops, values) => {
  const row: any = { operator: `aten::${name}`, shapes, args, types: shapes.map(() => 'float') };
  expect(computeOperatorCost(row)).toEqual({ flops, bytes: 4 * values });
});

test.each([
  ['a gather', { operator: 'aten::index_select' }],
  ['a fused layer', { operator: 'aten::_transformer_encoder_layer_fwd' }],
  ['a convolution with no settings', { args: undefined }],
  ['an unknown type', { types: ['c10::quint4x2'] }],
  ['an older file', { calls: 0 }],
])('%s is unknown, and never slow', (_, more) => {
  const { operators, limit, diagnosis } = analyzed(gpuBound([{ ...patches(10), ...more }], { peaks: PEAKS }));
  expect([operators[0].ofLimit, limit, diagnosis.waste, diagnosis.healthyAt]).toEqual([
    undefined,
    undefined,
    [],
    undefined,
  ]);
});

describe('a product of side 8192, which is 1.1 TFLOP', () => {
  const taking = (ms: number, more = {}) =>
    gpuBound([product(FAST_PRODUCT.symbol, 'c10::BFloat16', [8192, 8192, 8192], ms)], {
      ms,
      peaks: PEAKS,
      ...more,
    });

  test('in 1.5 ms is near the limit, and is called healthy with that figure', () => {
    expect(analyzed(taking(1.5)).operators[0]).toMatchObject({
      tflops: expect.closeTo(733, 0),
      gbPerSecond: expect.closeTo(268, 0),
      ofLimit: expect.closeTo(0.916),
      bound: 'compute',
    });
    expect(reported(taking(1.5))).toMatch(/Nothing is plainly wasted: the call runs at 92%/);
  });

  test('in 5 ms raises no alarm, and is not called healthy', () => {
    expect(wasteOf(taking(5))).toEqual([]);
    expect(analyzed(taking(5)).diagnosis.healthyAt).toBeUndefined();
  });

  test('in 20 ms is far from it, with no cure', () => {
    expect([wasteOf(taking(20)), curesOf(taking(20))]).toEqual([['far-from-limit'], []]);
  });

  test('is not judged with no peaks, or beside a process that works', () => {
    expect(wasteOf(taking(20, { peaks: undefined }))).toEqual([]);
    expect(wasteOf(besideBusyProcess(taking(20)))).toEqual([]);
  });
});

test('far work is named with its shapes and its layer, and only a whole patch is a product', () => {
  expect(reported(gpuBound([patches(10)], { peaks: PEAKS }))).toMatch(
    /Why +.*at 1% of the card's limit for arithmetic: aten::convolution on bf16 32768×3×2×16×16.*layer embed/,
  );
  expect(curesOf(gpuBound([patches(10, [2, 15, 15])], { peaks: PEAKS }))).toEqual([]);
});

test('many short kernels are not far from the limit, and idle time counts against the call', () => {
  const small = product(FAST_PRODUCT.symbol, 'c10::Half', [64, 64, 64]);
  expect(wasteOf(gpuBound([{ ...small, count: 500 }], { peaks: PEAKS }))).toEqual([]);
  const work = [product(FAST_PRODUCT.symbol, 'c10::Half', [8192, 8192, 8192], 2)];
  const { limit, operators } = analyzed(madeUp({ work, pauseMs: 7.9, peaks: PEAKS }));
  expect([operators[0].ofLimit, limit?.ofLimit]).toEqual([expect.closeTo(0.69, 1), expect.closeTo(0.14, 1)]);
});

test.each([
  [
    'one large kernel',
    [
      { ...ADD, ms: 9.9 },
      { ...ADD, operator: 'aten::mul', ms: 0.1, count: 3 },
    ],
  ],
  [
    'a sort',
    [
      { symbol: 'DeviceRadixSort', operator: 'aten::sort', ms: 7.5, count: 4 },
      { ...ADD, ms: 2.5, count: 4 },
    ],
  ],
  ["another library's kernels", [{ symbol: 'regular_fft_factor', ms: 10, count: 4 }]],
])('%s is not told to fuse', (_, work) => {
  expect([wasteOf(gpuBound(work)), curesOf(gpuBound(work))]).toEqual([[], []]);
});

test('an optimizer outweighs its step unless it is fused', () => {
  const step = (operator: string) =>
    gpuBound(
      [
        { ...FAST_PRODUCT, phase: 'backward', ms: 6.5 },
        { symbol: 'multi_tensor_apply_kernel', operator, phase: 'optimizer', ms: 3.5, count: 20 },
      ],
      { execution: { fusableOptimizer: 'AdamW' } },
    );
  expect([wasteOf(step('aten::_foreach_mul_')), curesOf(step('aten::_foreach_mul_'))]).toEqual([
    ['optimizer'],
    ['fused-optimizer'],
  ]);
  expect(wasteOf(step('aten::_fused_adamw_'))).toEqual([]);
});

test('checkpointing is waste only where memory is free', () => {
  const layers = [{ name: 'mlp', count: 6, sumUs: 10_000, recomputedUs: 2000 }];
  const withFree = (freeMiB: number) =>
    gpuBound([{ ...FAST_PRODUCT, ms: 10 }], { layers, memory: { callMiB: 4000, freeMiB } });
  expect(reported(withFree(71_680))).toMatch(
    /20% of its time on running the forward pass again.* 70 GiB are free/,
  );
  expect(wasteOf(withFree(3000))).toEqual([]);
});

test.each(['_addmm_activation', 'baddbmm', 'baddbmm_', 'addbmm', 'addmm_', 'addmv_', 'dot', '_scaled_mm_v2'])(
  '%s is a product',
  (name) => {
    const { operators } = analyzed(gpuBound([{ ...FAST_PRODUCT, operator: `aten::${name}`, ms: 10 }]));
    expect(operators[0].name).toBe('matmul');
  },
);

test('a recorded baddbmm has a limit and a cause, and is named by its two factors', () => {
  const baddbmm = fixture('cases/baddbmm');
  expect([analyzed(baddbmm).limit?.flops, wasteOf(baddbmm)]).toEqual([2 * 16 * 2048 ** 3, ['fp32']]);
  expect(reported(baddbmm)).toContain('(the costliest is fp32 16×2048×2048)');
});

test("a call's rate is its arithmetic over its time, though some of its work has no formula", () => {
  expect(reported(fixture('fresh/healthy_autoencoder'))).toMatch(/does 11,000 GFLOP.*: 81% .*\(568 TFLOP/);
});

test('another process spoils the times only if it makes a run wait', () => {
  const idle = gpuBound([{ ...FAST_PRODUCT, ms: 10 }], { conditions: { otherProcesses: 1 } });
  const doubtsOf = (document: unknown) => analyzed(document).diagnosis.doubts.map((it) => it.code);
  expect([idle, besideBusyProcess(idle)].map(doubtsOf)).toEqual([[], ['shared-gpu']]);
});

describe('the depth of the layers', () => {
  const namesOf = (rows: Record<string, number>) =>
    listCostlyLayers(
      Object.entries(rows).map(([name, sumUs]) => ({ name, sumUs, count: name.includes('*') ? 6 : 1 })),
    ).map(({ name, count, share }) => `${name} ${count} ${Math.round(share * 100)}`);
  const block = {
    model: 0,
    'model.layers.*': 2,
    'model.layers.*.mlp': 4,
    'model.layers.*.mlp.up': 18,
    'model.layers.*.mlp.down': 18,
  };

  test('opens the body of a model, and keeps an even block whole', () => {
    expect(namesOf({ '': 20, lm_head: 38, ...block })).toEqual([
      'model.layers.*.mlp 6 40',
      'lm_head 1 38',
      'model.layers.* 6 2',
    ]);
  });

  test('opens a block in which one layer has most of the time', () => {
    expect(namesOf({ '': 38, ...block, 'model.layers.*.mlp.up': 38 })[0]).toBe('model.layers.*.mlp.up 6 38');
  });
});
