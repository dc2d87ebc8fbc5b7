import type { CureCode } from '../../src/measurement/analysis/cures';
import { fixture, measurement } from '../measurement/documents';
import {
  ADD,
  FAST_PRODUCT,
  FP32_PRODUCT,
  gpuBound,
  hostBound,
  product,
  starved,
  waiting,
  withSlowRuns,
  withSync,
} from '../measurement/made-up';

const healthy = (more: object) => gpuBound([{ ...FAST_PRODUCT, ms: 10 }], more);
const beside = (row: object) =>
  gpuBound([
    { ...FAST_PRODUCT, ms: 4 },
    { ms: 6, ...row },
  ]);
const missed = (more: object) => ({ ...fixture('calls/side-stream'), ...more });
const scores = { shapes: [[32, 1024, 1024]], types: ['c10::Half'] };

/** For each cure, a measurement whose first cure it is. Only a trace can be told to warm up. */
export const NEEDING: Record<Exclude<CureCode, 'warm-up'>, any> = {
  'measure-again': measurement([], { samples: { submitMs: [0.05], eventMs: [40], wallMs: [0.06] } }),
  'move-to-gpu': fixture('calls/left-on-cpu'),
  'wait-stream': missed({}),
  'block-until-ready': missed({ execution: { arrays: 'jax' } }),
  'sync-library': missed({ execution: { arrays: 'cupy' } }),
  'find-race': healthy({ output: { check: 'differs' } }),
  'check-inputs': healthy({ output: { check: 'matches', notFinite: 'nan' } }),
  'unset-launch-blocking': healthy({ conditions: { launchBlocking: true } }),
  'free-gpu': healthy({ conditions: { otherProcesses: 1 } }),
  'no-profiler': healthy({ conditions: { profiled: true } }),
  'dynamic-shapes': withSlowRuns({ under: 'dynamo' }),
  'runtime-argument': withSlowRuns({ under: 'triton' }),
  'fixed-shapes': withSlowRuns({ inside: 'Conv2d.forward' }, { execution: { shapesChange: true } }),
  'freeze-gc': withSlowRuns({ under: 'gc' }),
  'find-stall': withSlowRuns(),
  'anomaly-off': starved({ execution: { anomalyMode: true } }),
  'remove-sync': waiting(),
  'upload-once': waiting({ waitKind: 'upload' }, { call: 'tensor' }),
  'fused-optimizer': waiting({}, { inside: 'GradScaler.step' }),
  'pin-memory': fixture('calls/upload-then-run'),
  'keep-cache': waiting({ waitKind: 'allocator' }, { call: 'empty_cache' }),
  'batch-loop': withSync({ count: 100, waitMs: 2 }),
  'cuda-graph': starved(),
  'reduce-overhead': withSync({ inside: 'GenerationMixin.generate' }),
  'compile-more': starved({ ms: 0.2, work: [{ ...ADD, ms: 0.01 }], execution: { compiled: true } }),
  'loader-workers': hostBound({ under: 'loader' }),
  'faster-loader': hostBound({ under: 'loader-workers' }),
  'prepare-ahead': hostBound({ inside: 'Image.resize' }),
  'no-grad': healthy({ autograd: { graph: true, backward: false, training: false } }),
  'eval-no-grad': healthy({ autograd: { graph: true, backward: false, training: true } }),
  'move-less': fixture('calls/pinned-upload'),
  'batch-calls': fixture('calls/tiny'),
  tf32: beside(FP32_PRODUCT),
  autocast: gpuBound([{ ...FP32_PRODUCT, ms: 10 }], { device: { name: 'Tesla T4', capability: '7.5' } }),
  fp32: beside(product('sm90_xmma_gemm_f64f64', 'double', [512, 512, 512], 6)),
  pad: beside(product('cutlass_75_tensorop_bf16_s1688gemm_align1', 'c10::BFloat16', [4096, 1024, 50257], 6)),
  'fused-attention': gpuBound([
    { ...FAST_PRODUCT, operator: 'aten::bmm', count: 2, ms: 5, ...scores },
    { symbol: 'softmax_warp_forward', operator: 'aten::_softmax', ms: 5, ...scores },
  ]),
  'fewer-casts': beside({ symbol: 'direct_copy_kernel', operator: 'aten::copy_' }),
  'channels-last': beside({ symbol: 'nchwToNhwcKernel', operator: 'aten::cudnn_convolution' }),
  'kv-cache': gpuBound(
    [1024, 1025, 1026, 1027].map((rows) => product(FAST_PRODUCT.symbol, 'c10::Half', [rows, 512, 512], 2.5)),
    { syncs: [{ file: 'model.py', line: 3, inside: 'GenerationMixin.generate', count: 4, waitMs: 0 }] },
  ),
  compile: beside({ ...ADD, count: 20 }),
};
