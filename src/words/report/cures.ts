// The report's advice for each cure. The films have shorter words under the same names.
import { formatNumber } from '../../common/units';
import type { Cure, CureCode } from '../../measurement/analysis/cures';
import { placeOf, sentences } from './phrases';

const ADVICE: Record<CureCode, string> = {
  'measure-again':
    'Check how the file was made (its units, and the sync before the wall clock stops), or measure again.',
  'move-to-gpu': 'Move the model and its input to the GPU with .cuda().',
  'wait-stream':
    'Trust the wall time, and make the timed stream wait for the other one (wait_stream) before the end event.',
  'block-until-ready': "Trust the wall time, and end the call with JAX's block_until_ready().",
  'sync-library':
    'Trust the wall time, and wait for the result in the library that computes it: in JAX, with block_until_ready().',
  'find-race': 'Look for a race between streams, or a buffer that is read before it is ready.',
  'check-inputs': 'Check the inputs. If the call overwrites them, restore them in before_each_run.',
  'unset-launch-blocking': 'CUDA_LAUNCH_BLOCKING is meant for debugging: unset it and measure again.',
  'free-gpu': 'Free the GPU (nvidia-smi lists its users), or choose another with --device.',
  'no-profiler': 'Measure again without the profiler (no --nsight) for figures to publish.',
  'warm-up': 'Run a few calls before the profiler starts, and record again.',
  'dynamic-shapes':
    'Compile with dynamic=True, or keep shapes and Python values fixed. TORCH_LOGS=recompiles names what changes.',
  'runtime-argument':
    'Pass the value that changes as an ordinary argument, and not as a tl.constexpr, unless it sets a shape.',
  'fixed-shapes':
    'Pad the inputs to a few fixed shapes, so that each is prepared only once. Mask the padding wherever it would mix with the data, and slice it off the result.',
  'freeze-gc': 'Call gc.freeze() after the set-up, and make fewer Python objects in the call.',
  'find-stall': 'Find what the slow runs do that the others do not.',

  'anomaly-off': 'Turn anomaly detection off: remove detect_anomaly() or set_detect_anomaly(True).',
  'remove-sync':
    'Take the wait out of the call: keep values on the GPU, and read them once after many calls.',
  'upload-once':
    'If the tensor never changes, upload it once, before the call. Otherwise upload it from pinned memory with non_blocking=True.',
  'fused-optimizer': 'Give the optimizer fused=True. In one of your own, use the torch._foreach_ operations.',
  'pin-memory':
    'Pin the host tensor (pin_memory=True) and copy with non_blocking=True. Sync before the CPU reads or reuses it. On a stream of its own, the copy overlaps with compute.',
  'keep-cache': 'Remove empty_cache() from the call, or leave the GPU more free memory.',
  'batch-loop':
    'Take the waits out of the loop: do it as one operation on the whole batch, or read the values once, after it.',
  'cuda-graph':
    'Replay the call as a CUDA graph (torch.compile with mode="reduce-overhead"), or use a larger batch. Clone any output that you keep: the next call overwrites it.',
  'reduce-overhead':
    'Use torch.compile with mode="reduce-overhead", or a larger batch. Clone any output that you keep: the next call overwrites it.',
  'static-cache':
    'Generate with cache_implementation="static". With shapes that stay the same, transformers compiles each step into a CUDA graph. The first call is slow.',
  'compile-more': 'Compile a larger piece of the program, or run this small one without torch.compile.',
  'loader-workers':
    'Give the DataLoader workers (num_workers), so that batches are prepared while the GPU works. An IterableDataset must share its items out among them.',
  'faster-loader': 'Give the DataLoader more workers, or make each item cheaper to prepare.',
  'prepare-ahead':
    'Do that work for each batch ahead of its call, as the workers of a DataLoader do, or move it to the GPU.',
  'no-grad': 'For inference, call the model under torch.no_grad().',
  'eval-no-grad': 'For inference, call the model under torch.no_grad(), after model.eval().',
  'move-less':
    'Move fewer bytes, or overlap the copies with compute on another stream, and wait for it (wait_stream) before using them.',
  'batch-calls': 'To pay for fewer launches, batch or fuse such calls.',
  tf32: "Allow TF32 with torch.set_float32_matmul_precision('high'), or use autocast in bf16. Both round the result.",
  autocast:
    'Run the forward pass under torch.autocast in fp16, which rounds the result. Training then needs a GradScaler.',
  fp32: 'Convert the model and the data with .float(), unless they need the precision. NumPy makes float64 by default.',
  pad: 'Pad the sizes of the product to multiples of 8 with zeros, and slice the result back. Pad constant weights only once.',
  'fused-attention':
    'Use F.scaled_dot_product_attention with your scale and mask; in transformers, that is attn_implementation="sdpa".',
  'fewer-casts':
    'Keep the tensors in one type and layout, and convert those that never change once, before the call.',
  'channels-last': 'Convert the model and its input to torch.channels_last, or use torch.compile.',
  'kv-cache': 'Generate with a KV cache (use_cache=True), so that each step computes only the new token.',
  'last-logits':
    'lm_head scores every position of the input. If you need only the next token, pass logits_to_keep=1.',
  'keep-weights':
    'Keep the weights on the GPU if they fit, or offload fewer layers. Pinned memory would only shorten the uploads.',
  'bucket-key': 'Tune on fewer keys: round the size in the key up to a power of two.',
  'jit-once': 'Call jax.jit once, outside the call, and keep its result: each new function is compiled anew.',
  'raise-recompile-limit':
    'Dynamo reached its recompile limit and left the rest uncompiled. Raise torch._dynamo.config.cache_size_limit, or remove what changes: TORCH_LOGS=recompiles names it.',
  'compile-the-rest': 'Bring that work under torch.compile. With fullgraph=True it names each graph break.',
  fp16: 'Use fp16 in place of bf16. Its values must stay under 65504, and training needs a GradScaler.',
  'repeat-heads':
    'Repeat the heads of K and V yourself, in place of enable_gqa, so that the memory-efficient kernel can run.',
  'find-fallback':
    'Forbid the fallback with torch.backends.cuda.enable_math_sdp(False), and PyTorch names the obstacle.',
  'no-checkpointing':
    'Turn gradient checkpointing off if the activations fit, or keep it for some layers only.',
  'patches-as-product':
    'Its kernel covers its whole input, so F.linear on the flattened input computes the same.',
  compile: 'Let torch.compile fuse the operations that only pass over memory.',
};

function detailOf({ needs, sync, sizes = [], variant }: Cure): string | false {
  const place = sync?.site && placeOf(sync.site);
  if (needs) return `A graph cannot hold a sync, so first remove ${place ?? 'it'}.`;
  if (sync)
    return `A bare CUDA graph cannot hold the syncs of this call${place ? `, such as ${place}` : ''}, but torch.compile works around them.`;
  if (variant === 'searching') return 'Or switch cudnn.benchmark off.';
  if (variant === 'guess')
    return 'This older file does not say whether it is on. If not, look for a hook that reads values.';
  return sizes.length > 0 && `Here that is ${sizes.map((it) => it.join(' to ')).join(' and ')}.`;
}

/** A small gain is easier to grasp as time saved. */
const gainOf = (mostGain: number) =>
  mostGain < 1.5
    ? `That saves ${Math.round((1 - 1 / mostGain) * 100)}% of the time at most.`
    : `At best, the call gets ${formatNumber(mostGain, undefined, 2)} times as fast.`;

export function adviceOf(cure: Cure): string {
  const { code, mostGain, measured } = cure;
  if (measured)
    return `Use ${measured.name}: --tune measured ${formatNumber(measured.speedup)} times the speed.`;
  return sentences(ADVICE[code], detailOf(cure), mostGain !== undefined && gainOf(mostGain));
}
