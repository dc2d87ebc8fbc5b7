import type { CureCode } from '../../src/analysis/cures';
import { fixture, measurement } from '../recording/documents';
import {
  ADD,
  besideBusyProcess,
  FAST_PRODUCT,
  FP32_PRODUCT,
  gpuBound,
  hostBound,
  patches,
  PEAKS,
  product,
  starved,
  waiting,
  withSlowRuns,
  withSync,
} from '../recording/made-up';

const healthy = (more: object) => gpuBound([{ ...FAST_PRODUCT, ms: 10 }], more);
const beside = (row: object, more = {}) =>
  gpuBound(
    [
      { ...FAST_PRODUCT, ms: 4 },
      { ms: 6, ...row },
    ],
    more,
  );
const missed = (more: object) => ({ ...fixture('calls/side-stream'), ...more });
const scores = { shapes: [[32, 1024, 1024]], types: ['c10::Half'] };
export const FALLBACK = [
  { ...FAST_PRODUCT, operator: 'aten::bmm', count: 2, ms: 5, ...scores },
  { symbol: 'softmax_warp_forward', operator: 'aten::_softmax', ms: 4, ...scores },
  { symbol: 'isneginf_kernel', operator: 'aten::isneginf', ms: 0.9, ...scores },
];

/** For each cure, a measurement whose first cure it is. Only a trace can be told to warm up. */
export const NEEDING: Record<Exclude<CureCode, 'warm-up'>, any> = {
  'measure-again': measurement([], { samples: { submitMs: [0.05], eventMs: [40], wallMs: [0.06] } }),
  'move-to-gpu': fixture('calls/left-on-cpu'),
  'wait-stream': missed({}),
  'block-until-ready': missed({ execution: { arrays: 'jax' } }),
  'find-race': healthy({ output: { check: 'differs' } }),
  'check-inputs': healthy({ output: { check: 'matches', notFinite: 'nan' } }),
  'unset-launch-blocking': healthy({ conditions: { launchBlocking: true } }),
  'free-gpu': besideBusyProcess(healthy({})),
  'no-profiler': healthy({ conditions: { profiled: true } }),
  'dynamic-shapes': withSlowRuns({ under: 'dynamo' }),
  'benchmark-off': withSlowRuns(
    { inside: 'Conv2d.forward' },
    { execution: { shapesChange: true, cudnnBenchmark: true } },
  ),
  'freeze-gc': withSlowRuns({ under: 'gc' }),
  'find-stall': withSlowRuns(),
  'anomaly-off': starved({ execution: { anomalyMode: true } }),
  'remove-sync': waiting(),
  'upload-once': waiting({ waitKind: 'upload' }, { call: 'tensor' }),
  'fused-optimizer': waiting({ execution: { fusableOptimizer: 'Adam' } }, { inside: 'GradScaler.step' }),
  'pin-memory': fixture('calls/upload-then-run'),
  'keep-cache': waiting({ waitKind: 'allocator' }, { call: 'empty_cache' }),
  'batch-loop': withSync({ count: 100, waitMs: 2 }),
  'cuda-graph': starved(),
  'static-cache': withSync(
    { inside: 'GenerationMixin.generate', count: 8 },
    { execution: { staticCacheCompiles: true } },
  ),
  'last-logits': fixture('everyday/all_logits'),
  'compile-more': starved({ ms: 0.2, work: [{ ...ADD, ms: 0.01 }], execution: { compiled: true } }),
  'loader-workers': hostBound({ under: 'loader' }),
  'keep-workers': hostBound({ under: 'loader-workers' }, { execution: { startsWorkers: true } }),
  'no-grad': healthy({ autograd: { graph: true, backward: false, training: false } }),
  'eval-no-grad': healthy({ autograd: { graph: true, backward: false, training: true } }),
  tf32: beside(FP32_PRODUCT),
  autocast: gpuBound([{ ...FP32_PRODUCT, ms: 10 }], { device: { name: 'Tesla T4', capability: '7.5' } }),
  fp32: beside(product('sm90_xmma_gemm_f64f64', 'double', [512, 512, 512], 6)),
  pad: beside(product('cutlass_75_tensorop_bf16_s1688gemm_align1', 'c10::BFloat16', [4096, 1024, 50257], 6)),
  'fused-attention': gpuBound([
    { ...FAST_PRODUCT, operator: 'aten::bmm', count: 2, ms: 5, ...scores },
    { symbol: 'softmax_warp_forward', operator: 'aten::_softmax', ms: 5, ...scores },
  ]),
  'channels-last': beside({
    symbol: 'nchwToNhwcKernel',
    operator: 'aten::cudnn_convolution',
    shapes: [[8, 64, 56, 56]],
  }),
  'kv-cache': gpuBound(
    [1024, 1025, 1026, 1027].map((rows) => product(FAST_PRODUCT.symbol, 'c10::Half', [rows, 512, 512], 2.5)),
    { syncs: [{ file: 'model.py', line: 3, inside: 'GenerationMixin.generate', count: 4, waitMs: 0 }] },
  ),
  compile: beside({ ...ADD, count: 20 }),
  'raise-recompile-limit': beside(
    { ...ADD, count: 20 },
    { execution: { compiled: true, hitRecompileLimit: true } },
  ),
  'bucket-key': withSlowRuns({ under: 'triton-autotune' }),
  'jit-once': hostBound({ under: 'jax' }, { execution: { arrays: 'jax', jitsAnew: true } }),
  'keep-weights': waiting(
    {
      waitKind: 'pageable-copy',
      work: [
        { kind: 'upload', symbol: 'Memcpy HtoD (Pageable -> Device)', operator: 'aten::copy_', ms: 5 },
        { ...FAST_PRODUCT, ms: 3, count: 50 },
      ],
      layers: [{ name: 'conv', count: 1, sumUs: 8000, weightsUs: 5000 }],
    },
    { call: 'to' },
  ),
  fp16: gpuBound([product('magma_sgemmEx_kernel', 'c10::BFloat16', [4096, 1024, 50257])], {
    device: { name: 'Tesla T4', capability: '7.5' },
  }),
  'repeat-heads': gpuBound([
    ...FALLBACK,
    { symbol: 'direct_copy_kernel', operator: 'aten::copy_', ms: 0.1, shapes: [[1, 2, 4, 1024, 64]] },
  ]),
  'no-checkpointing': healthy({ layers: [{ name: 'mlp', count: 6, sumUs: 10_000, recomputedUs: 2000 }] }),
  'patches-as-product': gpuBound([patches(10)], { peaks: PEAKS }),
};

/** What any true wording of a cure must mention: in English, and in Russian where that differs. */
export const CURE_TERMS: Record<CureCode, [RegExp, RegExp?]> = {
  'measure-again': [/measure again/i, /Повтори замер/],
  'move-to-gpu': [/\.cuda\(\)/],
  'wait-stream': [/wait_stream/],
  'block-until-ready': [/block_until_ready/],
  'find-race': [/race|output before/, /результат/],
  'check-inputs': [/the inputs/, /вход/],
  'unset-launch-blocking': [/unset it/i, /Выключи его/],
  'free-gpu': [/Free the GPU/, /Освободи GPU/],
  'no-profiler': [/without the profiler/, /без профайлера/],
  'warm-up': [/a few calls/, /несколько вызовов/],
  'dynamic-shapes': [/dynamic=True/],
  'benchmark-off': [/cudnn\.benchmark/],
  'freeze-gc': [/gc\.freeze/],
  'find-stall': [/find (what|out why)/i, /ищи причину/],
  'anomaly-off': [/anomaly detection/i, /detect_anomaly/],
  'remove-sync': [/out of the call/, /Вынеси sync/],
  'upload-once': [/before the call/, /до вызова/],
  'fused-optimizer': [/fused=True/],
  'pin-memory': [/non_blocking=True/],
  'keep-cache': [/empty_cache/],
  'batch-loop': [/one operation on the/, /одной операцией/],
  'cuda-graph': [/CUDA graph/],
  'static-cache': [/cache_implementation="static"/],
  'last-logits': [/logits_to_keep=1/],
  'compile-more': [/a larger piece/, /кусок побольше/],
  'loader-workers': [/num_workers/],
  'keep-workers': [/persistent_workers=True/],
  'no-grad': [/no_grad/],
  'eval-no-grad': [/eval\(\)/],
  tf32: [/TF32/],
  autocast: [/autocast/],
  fp32: [/\.float\(\)/],
  pad: [/multiples of 8/, /кратных 8/],
  'fused-attention': [/scaled_dot_product_attention/],
  'channels-last': [/channels_last/],
  'kv-cache': [/use_cache=True/],
  'raise-recompile-limit': [/recompile limit/, /лимит перекомпиляций/],
  'bucket-key': [/power of two/, /степени двойки/],
  'jit-once': [/jax\.jit once/, /jax\.jit один раз/],
  'keep-weights': [/on the GPU,? if they fit/, /держи их на GPU/],
  fp16: [/fp16 in place of bf16/, /fp16 вместо bf16/],
  'repeat-heads': [/heads of K and V/, /головы K и V/],
  'no-checkpointing': [/checkpointing off/, /Выключи gradient checkpointing/],
  'patches-as-product': [/F\.linear/],
  compile: [/torch\.compile.* fuse/, /torch\.compile/],
};
