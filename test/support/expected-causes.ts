import { expect } from 'vitest';
import type { Analysis } from '../../src/analysis/run-analysis';

/** The finding that names the cause, the first cure, and a part of the costly line. They are model-labelled. */
type Expected = [cause: string | undefined, cure: string | undefined | (string | undefined)[], line?: string];

/** For the recordings in fixtures/models. */
export const MODELS: Record<string, Expected> = {
  odd_vocab: ['slow-op unaligned', 'pad'],
  'odd_vocab.versus': [undefined, undefined],
  llama_eager_attention: ['slow-op unfused-attention', 'fused-attention'],
  resnet_nchw: ['slow-op layout', 'channels-last'],
  tutorial_step: ['hidden-sync pageable-copy', 'pin-memory', 'x.cuda()'],
  lora_step: ['hidden-sync readback', 'remove-sync', 'loss.item()'],
  llama_generate: ['gpu-idle launches', 'static-cache'],
  detector: ['gpu-idle launches', undefined],
  predict: [undefined, undefined],
  jax_matmul: ['missed-work', 'block-until-ready'],
  anomaly_mode: ['debug-mode', 'anomaly-off'],
  starved_loader: ['gpu-idle host-work', 'loader-workers', 'photo.resize'],
  scheduler_lookup: ['gpu-idle waits', 'batch-loop', 'torch.nonzero'],
  triton_recompile: ['compiling triton', undefined, 'kernel['],
  no_kv_cache: ['slow-op no-cache', 'kv-cache'],
  compile_slower: ['gpu-idle launches', 'compile-more'],
};

/** For gpu/field_workloads.py, and its recordings in fixtures/field. */
export const FIELD: Record<string, Expected> = {
  spectrogram_features: ['slow-op fp64', 'fp32'],
  autocast_decoder: ['slow-op casts', undefined],
  swiglu_block: ['slow-op unaligned', 'pad'],
  attention_with_weights: ['slow-op unfused-attention', 'fused-attention'],
  growing_sequence: ['compiling dynamo', 'dynamic-shapes', 'normalize('],
  photos_of_any_size: ['compiling cudnn', 'benchmark-off'],
  two_workers: ['gpu-idle host-work', 'loader-workers', 'next(batches)'],
  moving_average: ['gpu-idle launches', 'cuda-graph', 'average.mul_'],
  // Its upload takes 19 to 27% of the call, depending on the host, and is a finding from 20%.
  mask_on_the_cpu: ['gpu-idle host-work', ['pin-memory', undefined], 'triu('],
  gradient_norms: ['gpu-idle waits', 'batch-loop', '.item()'],
  healthy_encoder: [undefined, 'compile'],
  healthy_convnet: [undefined, 'compile'],
};

/** For the recordings in fixtures/everyday. The last five are of gpu/everyday_workloads.py. */
export const EVERYDAY: Record<string, Expected> = {
  conv3d_patches: ['far-from-limit', 'patches-as-product'],
  all_logits: [undefined, 'last-logits'],
  gelu_by_hand: ['slow-op elementwise', 'compile'],
  checkpointing_on: ['slow-op recomputation', 'no-checkpointing'],
  unfused_adamw: ['slow-op optimizer', 'fused-optimizer'],
  offloaded_weights: ['hidden-sync pageable-copy', 'keep-weights'],
  recompile_limit: ['slow-op elementwise', 'raise-recompile-limit'],
  healthy_video: [undefined, undefined],
  attention_fallback: ['slow-op unfused-attention', 'repeat-heads'],
  cupy_fft: [undefined, undefined],
  jitted_anew: ['compiling jax', 'jit-once'],
  autotuned_anew: ['compiling triton', 'bucket-key'],
  broadcast_distances: ['slow-op elementwise', 'compile'],
  square_blur: [undefined, undefined],
  healthy_decode: [undefined, undefined],
  healthy_training: [undefined, undefined],
  healthy_reranker: [undefined, undefined],
};

/** For the recordings in fixtures/lines, whose lines were traced. */
export const LINES: Record<string, Expected> = {
  confusion_loop: ['python-loop', 'remove-loop', 'counts[value] ='],
  handwritten_nms: ['python-loop', 'remove-loop', 'waiting = others['],
  builtin_sum: ['python-loop', 'remove-loop', 'sum(self.log_scale)'],
  grid_on_cpu: ['cpu-tensors', 'compute-on-gpu', 'pixels ='],
  'grid_on_cpu.cold': ['cpu-tensors', 'compute-on-gpu', 'pixels ='],
  tiny_matmuls: ['far-from-limit', 'larger-products', 'moved ='],
  workers_restart: ['gpu-idle host-work', 'keep-workers', 'in loader'],
  healthy_autoencoder: [undefined, undefined, 'loss ='],
  gradient_norms: ['python-loop', 'batch-loop', '.item()'],
  collects_garbage: ['slow-tail', 'freeze-gc', 'gc.collect()'],
  two_workers: ['gpu-idle host-work', 'loader-workers', 'next(batches)'],
  anomaly_mode: ['debug-mode', 'anomaly-off', 'loss ='],
  llama_generate: ['gpu-idle launches', 'static-cache', 'model.generate'],
};

/** For the recordings in fixtures/scripts. */
export const SCRIPTS: Record<string, Expected> = {
  plain_loop: ['python-loop', 'batch-loop', 'right = sum('],
  inference_loop: ['gpu-idle host-work', undefined, '.resize('],
  trainer: ['python-loop', 'remove-loop', 'ids[n, place] = token'],
  compiled_lightning: [undefined, undefined, 'self.net(x)'],
};

/** For gpu/thread_workloads.py. */
export const THREADS: Record<string, Expected> = {
  atari_ppo: ['hidden-sync pageable-copy', 'pin-memory', 'torch.from_numpy(value)'],
  image_denoiser: ['far-from-limit', undefined, 'F.conv2d(x, window'],
  ranker_validation: ['python-loop', 'batch-loop', '_dcg('],
  relation_gcn: ['python-loop', 'batch-loop', 'int(heads['],
  speaker_encoder: ['python-loop', 'remove-loop', 'scores[j, :, k]'],
  speech_recognizer: ['python-loop', 'batch-loop', 'lengths[row]'],
  translation_decoder: ['python-loop', 'batch-loop'],
  patch_classifier: [undefined, undefined],
  two_tower_step: [undefined, undefined],
};

/** A new recording has traced lines, so these workloads of the field get a better answer than their fixtures. */
export const TRACED_FIELD: Record<string, Expected> = {
  ...FIELD,
  moving_average: ['python-loop', 'remove-loop', 'average.mul_'],
  mask_on_the_cpu: ['cpu-tensors', 'compute-on-gpu', 'triu('],
  gradient_norms: LINES.gradient_norms,
};

export function expectCause({ diagnosis }: Analysis, [cause, cure, line]: Expected, name: string) {
  const [first] = [...diagnosis.doubts, ...diagnosis.waste];
  const found = first && [first.code, first.cause].join(' ').trim();
  expect.soft(found, name).toBe(cause);
  expect.soft(diagnosis.cures[0]?.code, name).toBeOneOf([cure].flat());
  if (line) expect.soft(diagnosis.line?.text, name).toContain(line);
}

/** For gpu/advice_workloads.py, and its recordings in fixtures/advice: a recorded fact, and the first cure. */
export const ADVICE: Record<string, [facts: Analysis['run']['execution'], cure?: string | null]> = {
  adamw: [{ fusableOptimizer: 'AdamW' }, 'fused-optimizer'],
  rmsprop: [{ fusableOptimizer: undefined }, null],
  nadam: [{ fusableOptimizer: undefined }, null],
  // PyTorch 2.11 fuses Adagrad on the CPU alone.
  adagrad: [{ fusableOptimizer: undefined }, null],
  greedy: [{ staticCacheCompiles: true }, 'static-cache'],
  beams: [{ staticCacheCompiles: false }, null],
  // The host's speed decides what comes first for these two, so only their fact is checked.
  llama_logits: [{ takesLogitsToKeep: true }],
  t5_logits: [{ takesLogitsToKeep: undefined }],
  restarted_workers: [{ startsWorkers: true }, 'keep-workers'],
  conv1d: [{}, null],
  transposed_conv2d: [{ hasTriton: true }, 'channels-last'],
};

export function expectAdvice({ run, diagnosis }: Analysis, name: string) {
  const [facts = {}, cure] = ADVICE[name];
  for (const [fact, value] of Object.entries(facts)) expect.soft(run.execution?.[fact], name).toBe(value);
  if (cure !== undefined) expect.soft(diagnosis.cures[0]?.code ?? null, name).toBe(cure);
}
