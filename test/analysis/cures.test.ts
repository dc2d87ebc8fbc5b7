import { expect, test } from 'vitest';
import { NEEDING } from '../support/cures';
import { example, fixture } from '../recording/documents';
import {
  ADD,
  analyzed,
  besideBusyProcess,
  FAST_PRODUCT,
  FP32_PRODUCT,
  gpuBound,
  hostBound,
  PEAKS,
  product,
  starved,
  waiting,
  withSync,
} from '../recording/made-up';
import { describeFindingWithAdvice } from '../../src/words/report/findings';

const curesOf = (document) => analyzed(document).diagnosis.cures.map((it) => it.code);

const fp32On = (device: object, row = FP32_PRODUCT) => gpuBound([{ ...row, ms: 10 }], { device });
const launchesOn = (execution: object) => starved({ execution });

test.each<[string, unknown, string[]]>([
  ['fp32 on Ampere', fp32On({ name: 'A card', capability: '8.0' }), ['tf32']],
  ['fp32 on a T4 whose file has no capability', fp32On({ name: 'Tesla T4' }), ['autocast']],
  ['fp32 on a card with no tensor cores', fp32On({ name: 'Tesla P100', capability: '6.0' }), []],
  ['fp32 on a GTX of the Turing line', fp32On({ name: 'GeForce GTX 1660', capability: '7.5' }), []],
  [
    'an fp32 convolution',
    fp32On({ name: 'A100' }, { symbol: 'scudnn_128x64', operator: 'aten::conv2d' }),
    ['autocast'],
  ],
  [
    'TF32 that is on already',
    gpuBound([product('sm90_xmma_gemm_f32f32_tf32f32', 'float', [512, 512, 512])]),
    ['autocast'],
  ],
  [
    'an FP8 product',
    gpuBound([
      { ...product('nvjet_qqtst', 'c10::Float8_e4m3fn', [512, 512, 512]), operator: 'aten::_scaled_mm' },
    ]),
    [],
  ],
  ['a tuned product', fixture('calls/medium-matmul'), []],
  [
    'compiled code that the GPU paces',
    gpuBound([{ symbol: 'triton_poi_fused_add_0', operator: 'triton_poi_fused_add_0', ms: 10, count: 20 }], {
      execution: { compiled: true },
    }),
    [],
  ],
  ['one kernel, with nothing to fuse', gpuBound([{ ...ADD, ms: 10 }]), []],
  ['compiled code that launches pace', launchesOn({ compiled: true }), ['cuda-graph']],
  ['a graph that launches pace', launchesOn({ graphed: true }), []],
  [
    'a graph with a little idle time',
    starved({ execution: { graphed: true }, work: [{ ...FAST_PRODUCT, ms: 8, count: 50 }] }),
    [],
  ],
  [
    'infinity, which a mask holds',
    gpuBound([{ ...FAST_PRODUCT, ms: 10 }], { output: { check: 'matches', notFinite: 'infinity' } }),
    [],
  ],
  [
    'a training step',
    gpuBound([{ ...FAST_PRODUCT, ms: 10 }], { autograd: { graph: true, backward: true } }),
    [],
  ],
  ['a doubt and waste', besideBusyProcess(starved()), ['free-gpu', 'cuda-graph']],
  ['two doubts', { ...NEEDING['free-gpu'], output: { check: 'differs' } }, ['find-race', 'free-gpu']],
  [
    'slow kernels on a GPU that waits',
    hostBound(undefined, { pauseMs: 5.9, work: [{ ...FP32_PRODUCT, ms: 4 }] }),
    ['tf32'],
  ],
  [
    'slow kernels and a lesser sync',
    waiting({ work: [{ ...FP32_PRODUCT, ms: 8, count: 50 }] }),
    ['tf32', 'remove-sync'],
  ],
  ['a cheap sync and much to fuse', fixture('calls/amp-training'), ['compile']],
])('%s gets the cures that it can take, in order', (_, document, cures) => {
  expect(curesOf(document)).toEqual(cures);
});

test('a cure says what it needs first, and the most that it can gain', () => {
  const cureOf = (document) => analyzed(document).diagnosis.cures[0];
  expect(cureOf(starved())).toEqual({ code: 'cuda-graph', share: 0.8, restMs: expect.closeTo(2.1) });
  expect(cureOf(withSync())).toMatchObject({ code: 'cuda-graph', needs: 'remove-sync' });
  expect(cureOf(waiting()).mostGain).toBeCloseTo(1.25);
  // The product's 422 GFLOP take 0.527 ms at the peak, and the other 4 ms stay.
  expect(cureOf({ ...NEEDING.pad, peaks: PEAKS })).toMatchObject({
    sizes: [[50257, 50304]],
    mostGain: expect.closeTo(10 / 4.527),
  });
  expect(cureOf(fixture('calls/linear'))).toEqual({ code: 'tf32', share: expect.closeTo(1) });
});

test('real cures come near what was estimated for them, and stay within what was promised', () => {
  const [eager, graph] = ['cuda_graph', 'cuda_graph.versus'].map((it) => analyzed(example(it)));
  expect(eager.diagnosis.cures[0].restMs! / graph.run.eventMs.median).toBeCloseTo(1.1, 1);
  // The tuned example lacks the H100's peaks and the counts of its products, so other files lend them.
  const { peaks } = fixture('cases/conv3d');
  const measured: any = analyzed(example('tuned')).trials!.find((it) => String(it.cures) === 'tf32');
  const [estimated] = analyzed({
    ...example('tuned'),
    peaks,
    timeline: fixture('cases/consumer-peaks').timeline,
    trials: undefined,
  }).diagnosis.cures;
  expect(measured.speedup).toBeLessThan(estimated.mostGain!);
});

test('a read-back from pinned memory is told to sync before it is read', () => {
  const [found] = analyzed(fixture('calls/pageable-readback')).diagnosis.waste;
  expect(describeFindingWithAdvice(found, 'call')).toMatch(/non_blocking=True\. Sync before the CPU reads/);
});

test('a caution does not push out the cause', () => {
  const { findings, diagnosis } = analyzed(fixture('calls/resnet50-b1'));
  expect([findings.some((it) => it.code === 'noisy'), diagnosis.cures[0].code]).toEqual([true, 'cuda-graph']);
});

test('slow kernels come second while the GPU waits for the CPU', () => {
  const { waste } = analyzed(starved({ work: [{ ...FP32_PRODUCT, ms: 6, count: 200 }] })).diagnosis;
  expect(waste.map((it) => it.code)).toEqual(['gpu-idle', 'slow-op']);
});
