// The report's advice for each cure. The films have shorter words for the same codes.
import type { Cure, CureCode } from '../../analysis/cures';
import { formatDuration, formatNumber } from '../../common/units';
import type { OptionalText } from './lines';
import { type CallNoun, formatSyncSite, joinReportSentences } from './phrases';
import { formatRoundedPercent } from './quantities';

/** A smaller gain reads better as "saves 20% of the time" than as "1.25 times as fast". */
const SMALLEST_FACTOR_WRITTEN = 1.5;

/** Each text must suit both the call of a function and the step of a script. */
const ADVICE: Record<CureCode, string> = {
  // These make the measurement sound.
  'measure-again':
    'Check the units in the file, and that a sync comes before the wall time is read. Or measure again.',
  'move-to-gpu': 'Move the model and its input to the GPU with .cuda().',
  'wait-stream':
    'Trust the wall time, and make the timed stream wait for the other one (wait_stream) before the end event.',
  'block-until-ready': "Trust the wall time, and wait for the result with JAX's block_until_ready().",
  'find-race': 'Look for a race between streams, or a buffer that is read before it is ready.',
  'check-inputs': 'Check the inputs. If the call overwrites them, restore them in before_each_run.',
  'unset-launch-blocking': 'CUDA_LAUNCH_BLOCKING is meant for debugging: unset it and measure again.',
  'free-gpu': 'Free the GPU (nvidia-smi lists its users), or choose another with --device.',
  'no-profiler': 'Before you publish these times, measure again without the profiler (--nsight).',
  'warm-up': 'Run a few steps before the profiler starts, and record the trace again.',
  'dynamic-shapes':
    'Run with TORCH_LOGS=recompiles, which names what changes. If that is a size, compile with dynamic=True.',
  'benchmark-off': 'Switch cudnn.benchmark off: it times its algorithms anew for each new shape.',
  'freeze-gc': 'Call gc.freeze() after the set-up, and make fewer Python objects.',
  'find-stall': 'Find what the slow runs do that the others do not.',

  // These make the call faster.
  'anomaly-off': 'Turn anomaly detection off: remove detect_anomaly() or set_detect_anomaly(True).',
  'remove-sync':
    'Remove the sync, unless the code after it needs it. Keep values on the GPU, and read them all together later.',
  'upload-once':
    'If the tensor never changes, upload it once, in the set-up. Otherwise upload it from pinned memory with non_blocking=True.',
  'remove-loop': 'Remove the loop: do the work of all its rounds in one operation.',
  'compute-on-gpu':
    'Make those tensors on the GPU (device="cuda"), or move them there before the work. If the result never changes, compute it once, in the set-up.',
  'larger-products':
    'Make the products larger. Where one matrix serves many vectors, stack those as rows and multiply once. Otherwise multiply elementwise and sum.',
  'fused-optimizer': 'Give the optimizer fused=True, in place of any foreach setting.',
  'pin-memory':
    'Pin the CPU tensor (pin_memory=True) and copy with non_blocking=True. Sync before the CPU reads or reuses it. On a stream of its own, the copy overlaps with compute.',
  'keep-cache': 'Stop calling empty_cache().',
  'batch-loop':
    'Take the syncs out of the loop. If no round needs a value that an earlier one read, do one operation on the whole batch, or read all the values after the loop.',
  'cuda-graph':
    'If the shapes never change, replay the work as a CUDA graph (torch.compile with mode="reduce-overhead"). Clone any output that you keep, because the next replay overwrites it.',
  'static-cache':
    'Generate with cache_implementation="static". The shapes then stay the same, so transformers compiles the model into a CUDA graph. The first generate() is slow.',
  'compile-more': 'Compile a larger piece of the program, or run this small one without torch.compile.',
  'loader-workers':
    'If the CPU has cores to spare, give the DataLoader more workers (num_workers), and keep them with persistent_workers=True. The workers must not use the GPU. An IterableDataset must give each worker its own items.',
  'keep-workers':
    'Make the DataLoader once, with persistent_workers=True, so that its workers start only once.',
  'no-grad': 'For inference, call the model under torch.no_grad().',
  'eval-no-grad': 'For inference, call the model under torch.no_grad(), after model.eval().',
  tf32: "Allow TF32 with torch.set_float32_matmul_precision('high'), which rounds the result.",
  autocast: 'Run the forward pass under torch.autocast, which rounds the result.',
  fp32: 'Convert the float64 weights and data with .float(), unless they need the precision. NumPy makes float64 by default.',
  pad: 'Pad the sizes of the product to multiples of 8 with zeros, and slice the result back. Pad constant weights only once.',
  'fused-attention':
    'Unless you need the scores themselves, use F.scaled_dot_product_attention with your scale and mask; in transformers, that is attn_implementation="sdpa".',
  'channels-last':
    'Convert the model to a channels-last layout. A .view() of what its convolutions return must then become .reshape().',
  'kv-cache': 'Generate with a KV cache (use_cache=True), so that each token is computed only once.',
  'last-logits':
    'lm_head scores every position of the input. If you need only the next token, pass logits_to_keep=1.',
  'keep-weights':
    'Keep the weights on the GPU if they fit, or offload fewer layers. Pinned memory would only shorten the uploads.',
  'bucket-key': 'Tune on fewer keys: round the size in the key up to a power of two.',
  'jit-once': 'Call jax.jit once, in the set-up, and keep its result: each new function is compiled anew.',
  'raise-recompile-limit':
    'Dynamo reached its recompile limit and left the rest uncompiled. Raise torch._dynamo.config.cache_size_limit, or remove what changes: TORCH_LOGS=recompiles names it.',
  fp16: 'Load the model, or run autocast, with fp16 in place of bf16. Its values must stay under 65504, and training needs fp32 weights and a GradScaler.',
  'repeat-heads':
    'Repeat the heads of K and V yourself, in place of enable_gqa, so that the memory-efficient kernel can run.',
  'no-checkpointing':
    'Turn gradient checkpointing off if the activations fit, or keep it for some layers only.',
  'patches-as-product':
    'Replace the convolution with F.linear on the flattened input. Its filter covers the whole input, so the result is the same.',
  compile: 'Let torch.compile fuse the operations that only pass over memory.',
};

/** Says how the general advice applies to this call, such as which sizes to pad. */
function describeDetails({ code, site, sizes = [], optimizer, variant }: Cure): OptionalText {
  if (site) return `A graph cannot hold a sync, so first remove ${formatSyncSite(site)}.`;
  if (variant === 'hidden')
    return "The loop is inside a function that this line calls. Python's own sum(), max() and the like walk over a tensor, so use PyTorch's.";
  if (variant === 'model') return 'Stack the inputs, and call the model once.';
  if (variant === 'sequential')
    return 'Each round needs the one before, so look for a stock operation that does the whole loop, such as cumsum, nn.LSTM or torchvision.ops.nms.';
  if (optimizer) return `${optimizer} has that option.`;
  if (code === 'channels-last') return `Here that is torch.channels_last${variant === '3d' ? '_3d' : ''}.`;
  if (code === 'autocast')
    return variant === 'bf16' ? 'Use bf16.' : 'Use fp16, with a GradScaler in training.';
  const paddings = sizes.map((fromAndTo) => fromAndTo.join(' to '));
  return paddings.length > 0 && `Here that is ${paddings.join(' and ')}.`;
}

function describeGain({ mostGain, restMs, share }: Cure, call: CallNoun): OptionalText {
  if (mostGain !== undefined)
    return mostGain < SMALLEST_FACTOR_WRITTEN
      ? `That saves ${Math.round((1 - 1 / mostGain) * 100)}% of the time at most.`
      : `At best, the ${call} gets ${formatNumber(mostGain, undefined, 2)} times as fast.`;
  if (restMs !== undefined) return `That would leave about ${formatDuration(restMs)}.`;
  // The share is no bound on the gain, so the sentence promises none.
  return (
    share !== undefined &&
    `That would shorten a part that now takes ${formatRoundedPercent(share)} of the ${call}.`
  );
}

export function describeCureAdvice(cure: Cure, call: CallNoun): string {
  const { code, measured } = cure;
  if (measured)
    return `Use ${measured.name}: --tune measured ${formatNumber(measured.speedup)} times the speed.`;
  return joinReportSentences(ADVICE[code], describeDetails(cure), describeGain(cure, call));
}
