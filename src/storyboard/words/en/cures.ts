/** What to do about a call: on a card, and as a sentence in the post. */
export const cures = {
  inference: { tip: 'eval() + no_grad()', post: '' },
  ifInference: { tip: 'Inference: eval() + no_grad()', post: '' },
  training: { tip: 'Time the whole step', post: 'In training, time the whole step, backward included.' },
  forgotBoth: {
    tip: 'Add eval() and no_grad()',
    post: 'Training mode and autograd are on: add eval() and no_grad().',
  },
  forgotNoGrad: { tip: 'Add no_grad()', post: 'Autograd was left on: add no_grad().' },
  forgotEval: { tip: 'Add eval()', post: 'The model is in training mode: call eval().' },
  launches: { tip: 'Try a CUDA graph', post: 'Try a CUDA graph or a larger batch.' },
  hostWork: { tip: 'Prepare the data ahead', post: 'Prepare the data ahead, while the GPU works.' },
  hiddenSync: { tip: 'Move the sync out', post: 'Move the sync out of the call.' },
  gradScaler: {
    tip: 'Use a fused optimizer',
    post: 'GradScaler is what syncs: use a fused optimizer, or bf16.',
  },
  pageableCopy: {
    tip: 'Copy with pinned memory',
    post: 'Use pinned memory and non_blocking=True, and sync before reading.',
  },
  copy: { tip: 'Keep the data on the GPU', post: 'Keep the data on the GPU, or copy while it computes.' },
  missedWork: { tip: 'Wait for every stream', post: 'Call wait_stream() before end.record().' },
  noGpuWork: { tip: 'Move the model to the GPU', post: 'Use model.cuda() and x = x.cuda().' },
  tooShort: { tip: 'Time a batch in a CUDA graph', post: 'Time a batch of calls in a CUDA graph.' },
  slowTail: { tip: 'Find what stalls it', post: 'Some runs stall, so the mean is {mean}: find out why.' },
  launchBlocking: { tip: 'Unset CUDA_LAUNCH_BLOCKING', post: 'Unset it and measure again.' },
  fullQueue: { tip: 'Fuse the small kernels', post: 'Fuse the kernels, or time a smaller piece.' },
  sharedGpu: { tip: 'Get the GPU to yourself', post: 'Free the GPU and measure again.' },
  profiled: { tip: 'Time without a profiler', post: 'Measure again without the profiler.' },
  badOutput: { tip: 'Check the output first', post: 'Check the output before you trust the time.' },
  inconsistent: { tip: 'Measure again', post: 'Measure again.' },
};
