// A cure is offered only where the recording holds all that it needs, and promises no more than the card allows.
import { readdirSync } from 'node:fs';
import { sum } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { buildSampleDiff } from '../../src/analysis/cures';
import { NEEDING } from '../support/cures';
import { ADVICE, expectAdvice } from '../support/expected-causes';
import { example, fixture, fixturesIn } from '../recording/documents';
import {
  ADD,
  analyzed,
  FP32_PRODUCT,
  gpuBound,
  hostBound,
  PEAKS,
  product,
  starved,
  waiting,
  withSlowRuns,
  withSync,
} from '../recording/made-up';

const listCures = (document) =>
  analyzed(document).diagnosis.cures.map(({ code, variant }) => [code, variant].join(' ').trim());
const withFacts = (document, execution: object) => ({
  ...document,
  execution: { ...document.execution, ...execution },
});
const T4 = { name: 'Tesla T4', capability: '7.5' };
const convolutions = (...ranks: number[]) =>
  gpuBound(
    ranks.map((rank) => ({
      symbol: 'nchwToNhwcKernel',
      operator: 'aten::convolution',
      shapes: [Array(rank).fill(8)],
      ms: 10 / ranks.length,
    })),
  );
const withNonzero = {
  work: [
    { ...ADD, ms: 1.9, count: 200 },
    { symbol: 'select', operator: 'aten::nonzero', ms: 0.1 },
  ],
};
const generating = (rowCounts: number[]) =>
  gpuBound(
    rowCounts.map((rows) => product('nvjet', 'c10::Half', [rows, 512, 512], 2.5)),
    { syncs: NEEDING['kv-cache'].syncs },
  );

test.each<[string, unknown, string[]]>([
  ['Conv3d', fixture('cases/conv3d'), ['channels-last 3d']],
  ['Conv1d', convolutions(3), []],
  ['Conv2d beside Conv3d', convolutions(4, 5), []],
  ['convolutions of unrecorded rank', fixture('calls/resnet50-b256'), []],
  ['a grouped product with odd rows', fixture('cases/moe_4001'), []],
  ['a product with odd rows alone', gpuBound([product('some_gemm', 'c10::Half', [8002, 4096, 4096])]), []],
  ['a slow kernel on even sizes', gpuBound([product('gemm_align1', 'c10::Half', [512, 512, 512])]), []],
  ['beam search in an older file', fixture('cases/beams'), []],
  [
    'a head whose model takes no logits_to_keep',
    withFacts(fixture('everyday/all_logits'), { takesLogitsToKeep: undefined }),
    [],
  ],
  ['prompts of several lengths', generating([100, 333, 512, 900]), []],
  ['grouped heads in bf16 on a T4', fixture('cases/t4-attention'), []],
  ['grouped heads in fp16 on a T4', { ...NEEDING['repeat-heads'], device: T4 }, ['repeat-heads']],
  ['attention by hand in bf16 on a T4', { ...example('attention.by_hand'), device: T4 }, []],
  ['attention by hand in PyTorch 1.13', { ...NEEDING['fused-attention'], software: { torch: '1.13.1' } }, []],
  [
    'an optimizer of unrecorded class',
    withFacts(fixture('everyday/unfused_adamw'), { fusableOptimizer: undefined }),
    [],
  ],
  ['a scaler round Adagrad', withFacts(NEEDING['fused-optimizer'], { fusableOptimizer: 'Adagrad' }), []],
  ['workers in an older file', fixture('fresh/workers_restart'), []],
  [
    'workers that stay',
    hostBound({ under: 'loader-workers' }, { execution: { startsWorkers: false } }),
    ['loader-workers more'],
  ],
  ['a slow host', fixture('cases/slow-host'), ['no-checkpointing']],
  ['JAX that compiles for an unrecorded reason', withFacts(NEEDING['jit-once'], { jitsAnew: undefined }), []],
  ['Triton that compiles', withSlowRuns({ under: 'triton' }), []],
  ['a loop that ends when the data say so', fixture('fresh/handwritten_nms'), []],
  ['a loop that reads each token', fixture('calls/decoding'), []],
  ['launches round a boolean mask', starved(withNonzero), []],
  ['launches in a training step', fixture('fresh/builtin_sum'), []],
  ['launches on changing shapes', starved({ execution: { shapesChange: true } }), []],
  ['launches with no Triton', starved({ execution: { hasTriton: false } }), []],
  ['launches in PyTorch 1.13', starved({ software: { torch: '1.13.1+cu117' } }), []],
  ['launches on a P100', starved({ device: { name: 'Tesla P100', capability: '6.0' } }), []],
  [
    'launches on a GTX 1660',
    starved({ device: { name: 'GeForce GTX 1660', capability: '7.5' } }),
    ['cuda-graph'],
  ],
  ['launches by JAX', starved({ execution: { arrays: 'jax' } }), []],
  ['fp32 products by CuPy', gpuBound([{ ...FP32_PRODUCT, ms: 10 }], { execution: { arrays: 'cupy' } }), []],
  ['a wait for a size', waiting({}, { call: 'nonzero' }), []],
  ['an explicit sync', waiting({ waitKind: 'sync' }, { call: 'synchronize' }), ['remove-sync explicit']],
  ['an allocator that nobody empties', waiting({ waitKind: 'allocator' }), []],
  ['waits in the backward pass', withSync({ inside: 'backward', count: 100 }, { execution: {} }), []],
  [
    'a card whose TF32 is no faster than its fp32',
    { ...fixture('cases/consumer-peaks'), peaks: { ...PEAKS, tf32Tflops: 40 } },
    ['autocast bf16'],
  ],
])('%s gets only advice that can be followed', (_, document, cures) => {
  expect(listCures(document)).toEqual(cures);
});

test.each(Object.keys(ADVICE))(
  'the recording %s holds its fact, and gets the advice that follows',
  (name) => {
    expectAdvice(analyzed(fixture(`advice/${name}`)), name);
  },
);

test('a costly wait with no cure is still named as the cause', () => {
  expect(analyzed(waiting({}, { call: 'nonzero' })).diagnosis.main?.code).toBe('hidden-sync');
});

test("the sample names the call's own optimizer", () => {
  const [cure] = analyzed(withFacts(NEEDING['fused-optimizer'], { fusableOptimizer: 'SGD' })).diagnosis.cures;
  expect(buildSampleDiff(cure).at(-1)).toBe('+optimizer = SGD(params, lr, fused=True)');
});

describe('a trial speaks only for the cure that it tried', () => {
  const steady = (ms: number) => Array.from({ length: 20 }, (_, run) => ms + run / 1000);
  const trial = (cures: string[], afterMs: number, outputs?: object) => ({
    cures,
    name: cures.join(),
    beforeMs: steady(10),
    afterMs: steady(afterMs),
    outputs,
  });
  const [same, different] = [0, 0.5].map((relative) => ({ sameShape: true, relative }));

  test.each<[string, keyof typeof NEEDING, object, string[]]>([
    ['bf16 that changed the output', 'tf32', trial(['bf16'], 2, different), ['tf32']],
    ['TF32 that changed it', 'tf32', trial(['tf32'], 2, different), []],
    [
      'TF32 with another cure that may have changed it',
      'tf32',
      trial(['tf32', 'compile'], 2, different),
      ['tf32'],
    ],
    ['TF32 whose output could not be compared', 'tf32', trial(['tf32'], 2), ['tf32']],
    ['bf16, where fp16 is advised', 'autocast', trial(['bf16'], 12, same), ['autocast']],
    ['no_grad that gained nothing', 'eval-no-grad', trial(['no-grad'], 10, same), ['eval-no-grad']],
    ['no_grad that gained', 'eval-no-grad', trial(['no-grad'], 8, same), ['eval-no-grad', 'no-grad']],
    ['a bare graph that changed the output', 'cuda-graph', trial(['graph'], 2, different), ['cuda-graph']],
  ])('%s', (_, code, tried, cures) => {
    expect(listCures({ ...NEEDING[code], trials: [tried] })).toEqual(cures);
  });
});

describe('over all recordings', () => {
  const documents = [
    ...[
      'advice',
      'calls',
      'cases',
      'everyday',
      'field',
      'fresh',
      'measurements',
      'models',
      'pairs',
      'recorded',
      'sweep',
    ]
      .flatMap((folder) => fixturesIn(folder))
      .filter(({ path, stem }) => path.endsWith('.json') && stem !== 'duplicate-key')
      .map(({ name }) => [name, fixture(name)]),
    ...readdirSync('examples')
      .filter((file) => file.endsWith('.json'))
      .map((file) => [file, example(file.slice(0, -5))]),
  ].filter(([, document]) => document.version === 1);
  const advised = documents.flatMap(([name, document]) => {
    const analysis = analyzed(document);
    return analysis.diagnosis.cures.map((cure) => ({ name: `${name}: ${cure.code}`, cure, analysis }));
  });
  /** The fastest peak that each of these cures lets the products use. */
  const PEAK_AFTER = {
    tf32: 'tf32Tflops',
    fp32: 'tf32Tflops',
    autocast: 'halfTflops',
    fp16: 'halfTflops',
    pad: 'halfTflops',
    compile: 'halfTflops',
    'patches-as-product': 'halfTflops',
  };
  const estimated = advised.filter(({ cure }) => cure.restMs !== undefined);

  test('a factor is the time now over the time left', () => {
    const bounded = advised.filter(({ cure }) => cure.mostGain !== undefined);
    expect(bounded.length).toBeGreaterThan(5);
    for (const { name, cure, analysis } of bounded)
      expect.soft(cure.mostGain! * cure.restMs!, name).toBeCloseTo(analysis.breakdown!.totalMs);
  });

  test("the time left holds all the arithmetic at the card's peak", () => {
    const withPeaks = estimated.filter(({ analysis }) => analysis.peaks);
    expect(withPeaks.length).toBeGreaterThan(10);
    for (const { name, cure, analysis } of withPeaks) {
      // These two cures take arithmetic away.
      const kept = ['last-logits', 'no-checkpointing'].includes(cure.code) ? [] : analysis.arithmetic;
      const peak = analysis.peaks![PEAK_AFTER[cure.code] ?? 'halfTflops'];
      expect.soft(cure.restMs! * 1.001, name).toBeGreaterThan(sum(kept, (it) => it.flops) / peak / 1e9);
    }
  });

  test('with no peaks, no cure that depends on them gives a time or a factor', () => {
    const promising = estimated.filter(({ cure, analysis }) => !analysis.peaks && cure.code in PEAK_AFTER);
    expect(promising.map(({ name }) => name)).toEqual([]);
  });

  test("a graph's time is given only with the advice to use one", () => {
    for (const [name, document] of documents) {
      const { breakdown, diagnosis } = analyzed(document);
      const graph = diagnosis.cures.find(({ code }) => code === 'cuda-graph' || code === 'static-cache');
      expect.soft(breakdown?.graphMs, name).toBe(graph?.restMs);
    }
  });
});

test('TF32 on a card with close peaks is promised what they allow', () => {
  expect(analyzed(fixture('cases/consumer-peaks')).diagnosis.cures[0].mostGain).toBeCloseTo(1.37, 1);
});
