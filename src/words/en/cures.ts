// The English texts of each cure, by its code, and of a few general tips.
// The acts "cure" and "checklist" show `tip`. `post` is the line in the post, where an empty text adds nothing.
export const cures = {
  inference: { tip: 'eval() + no_grad()', post: '' },
  ifInference: { tip: 'Inference: eval() + no_grad()', post: '' },
  training: { tip: 'Time the whole step', post: 'In training, time the whole step, backward included.' },
  'eval-no-grad': {
    tip: 'Add eval() and no_grad()',
    post: 'Training mode and autograd are on: add eval() and no_grad().',
  },
  'no-grad': { tip: 'Add no_grad()', post: 'Autograd was left on: add no_grad().' },
  forgotEval: { tip: 'Add eval()', post: 'The model is in training mode: call eval().' },
  'cuda-graph': { tip: 'Try a CUDA graph', post: 'If the shapes stay the same, try a CUDA graph.' },
  'remove-sync': { tip: 'Move the sync out', post: 'Remove the sync, or put it off.' },
  'fused-optimizer': {
    tip: 'Use a fused optimizer',
    post: 'Give the optimizer fused=True: it then makes one pass over the weights.',
  },
  'pin-memory': {
    tip: 'Copy with pinned memory',
    post: 'Use pinned memory and non_blocking=True, and sync before reading.',
  },
  pinnedStream: {
    tip: 'Pinned memory + a second stream',
    post: 'Copy from pinned memory on a second stream, with non_blocking=True. The main stream waits for the copy.',
  },
  'wait-stream': { tip: 'Wait for every stream', post: 'Call wait_stream() before end.record().' },
  'move-to-gpu': { tip: 'Move the model to the GPU', post: 'Use model.cuda() and x = x.cuda().' },
  'find-stall': { tip: 'Find what stalls it', post: 'Some runs stall, so the mean is {mean}: find out why.' },
  'unset-launch-blocking': { tip: 'Unset CUDA_LAUNCH_BLOCKING', post: 'Unset it and measure again.' },
  compile: { tip: 'Fuse the small kernels', post: 'torch.compile can fuse the small kernels.' },
  'free-gpu': { tip: 'Get the GPU to yourself', post: 'Free the GPU and measure again.' },
  'no-profiler': { tip: 'Time without a profiler', post: 'Measure again without the profiler.' },
  'find-race': { tip: 'Check the output first', post: 'Check the output before you trust the time.' },
  'check-inputs': { tip: 'Check the inputs first', post: 'Check the inputs before you trust the time.' },
  'measure-again': { tip: 'Measure again', post: 'Measure again.' },
  launchesAfterSync: {
    tip: 'Drop the sync, then graph it',
    post: 'First remove the sync, then try a CUDA graph.',
  },
  'compile-more': {
    tip: 'Compile a larger piece',
    post: 'Compile a larger piece, or run this one without compiling.',
  },
  'batch-loop': {
    tip: 'No sync inside a loop',
    post: 'If its rounds are independent, replace the loop with one operation on the batch.',
  },
  'remove-loop': {
    tip: 'One operation, no loop',
    post: 'Remove the loop: do all its rounds in one operation.',
  },
  sequentialLoop: {
    tip: 'Find a stock operation',
    post: 'Each round needs the one before, so look for a stock operation that replaces the whole loop.',
  },
  'compute-on-gpu': {
    tip: 'Compute it on the GPU',
    post: 'Make those tensors on the GPU, with device="cuda".',
  },
  'larger-products': {
    tip: 'Fewer, larger products',
    post: 'Where one matrix serves many vectors, stack those as rows and multiply once.',
  },
  'upload-once': {
    tip: 'Upload it only once',
    post: 'If the tensor is constant, upload it once, in the set-up.',
  },
  'keep-cache': { tip: 'Remove empty_cache()', post: 'Stop calling empty_cache().' },
  'loader-workers': {
    tip: 'Give the loader workers',
    post: 'With cores to spare, set num_workers in the DataLoader.',
  },
  'faster-loader': {
    tip: 'Add more loader workers',
    post: 'With cores to spare, raise num_workers in the DataLoader.',
  },
  'keep-workers': {
    tip: 'Keep the loader’s workers',
    post: 'The workers start anew each time: set persistent_workers=True.',
  },
  'anomaly-off': { tip: 'Turn off detect_anomaly', post: 'Anomaly detection is for debugging: turn it off.' },
  'block-until-ready': {
    tip: 'Call block_until_ready()',
    post: 'In JAX, wait for the result with block_until_ready().',
  },
  'warm-up': { tip: 'Warm up, then profile', post: 'Run a few calls before the profiler starts.' },
  'dynamic-shapes': {
    tip: 'Compile with dynamic=True',
    post: 'torch.compile keeps recompiling: if a size changes, try dynamic=True.',
  },
  'benchmark-off': {
    tip: 'Turn off cudnn.benchmark',
    post: 'cuDNN searches anew for each shape: turn cudnn.benchmark off.',
  },
  'freeze-gc': {
    tip: 'Call gc.freeze()',
    post: 'The garbage collector stalls it: call gc.freeze() after the set-up.',
  },
  tf32: { tip: 'Turn on TF32', post: 'TF32 would speed it up.' },
  autocast: { tip: 'Turn on autocast', post: 'Try autocast in half precision.' },
  fp32: { tip: 'Convert to float32', post: 'Convert the model and data from float64 with .float().' },
  pad: {
    tip: 'Pad the matrix with zeros',
    post: 'Pad the sizes of the matrices to multiples of 8, and large ones to multiples of 64.',
  },
  'static-cache': {
    tip: 'Use a static cache',
    post: 'Generate with cache_implementation="static": transformers then compiles each step into a CUDA graph.',
  },
  'last-logits': {
    tip: 'Score the last token only',
    post: 'lm_head scores every position. If you need only the next token, pass logits_to_keep=1.',
  },
  'fused-attention': {
    tip: 'Use fused attention',
    post: 'Unless you need the scores, use scaled_dot_product_attention.',
  },
  'channels-last': {
    tip: 'Switch to channels_last',
    post: 'Convert the model to channels_last.',
  },
  channelsLast3d: { tip: 'Switch to channels_last_3d', post: 'Convert the model to channels_last_3d.' },
  'kv-cache': { tip: 'Turn on the KV cache', post: 'Generate with use_cache=True.' },
  'keep-weights': {
    tip: 'Keep the weights on the GPU',
    post: 'The weights are uploaded again and again: keep them on the GPU, if they fit.',
  },
  'bucket-key': {
    tip: 'Bucket the autotune key',
    post: 'Triton tunes anew for each key: round the key up to a power of two.',
  },
  'jit-once': { tip: 'Call jax.jit once', post: 'Call jax.jit once, before the loop, and keep its result.' },
  'raise-recompile-limit': {
    tip: 'Raise the recompile limit',
    post: 'torch.compile hit its recompile limit, and the rest runs eagerly: raise it.',
  },
  fp16: { tip: 'Use fp16, not bf16', post: 'On this card, use fp16 in place of bf16.' },
  'repeat-heads': {
    tip: 'Repeat the heads of K and V',
    post: 'Attention fell back to plain math: repeat the heads of K and V yourself.',
  },
  'no-checkpointing': {
    tip: 'Turn checkpointing off',
    post: 'Turn gradient checkpointing off, or keep it for some layers only.',
  },
  'patches-as-product': {
    tip: 'Filter = input? Use F.linear',
    post: 'The filter covers the whole input, so F.linear computes the same.',
  },
};
