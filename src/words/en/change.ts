// The English texts of the acts "trials" and "change": what --tune tried, and which lines changed.
export const trials = {
  title: 'What helped, and what did not',
  post: 'What was tried:',
  results: {
    faster: '{change} faster',
    noGain: 'no difference',
    slower: '{change} slower',
    outputDiffers: '{mismatch}',
    unverified: 'output unchecked',
    failed: 'failed to run',
  },
  verdicts: {
    none: { headline: 'Nothing helped', detail: 'Each cure raced the original code' },
    noneRan: { headline: 'Nothing was tried', detail: 'No cure could run' },
    stopped: { headline: 'The trials were stopped', detail: 'No winner was confirmed' },
    unverified: { headline: 'No winner', detail: 'The output could not be checked' },
    one: { headline: '{helped} of {tried} helped', detail: 'It is {cure}' },
    some: { headline: '{helped} of {tried} helped', detail: 'The best: {cure}' },
    all: { headline: 'Every cure helped', detail: 'The best: {cure}' },
  },
};

export const change = {
  leadOfOne: 'One line made it',
  lead: '{lines} made it',
  titles: {
    author: 'The change: {lines}',
    trial: 'The cure: {lines}',
    sample: 'The cure, in short',
    switch: 'What was switched',
    backend: 'How to choose it',
  },
  samplePost: 'The cure in short, on a typical call:',
  backendPost: 'How to choose this kernel in PyTorch:',
  leftOutPost: 'The code is too long for this post, and is left out.',
  setup: 'set-up takes {setup}, once',
  setupPost: 'Setting it up takes {setup}, once.',
  effects: {
    other: '{after} instead of {before}',
    together: 'Shorter numbers, fewer kernels',
    tf32: 'Tensor cores do the matmuls',
    bf16: 'bf16 in place of fp32',
    fp16: 'fp16 in place of fp32',
    graph: 'One launch for all kernels',
    compile: 'The compiler fuses kernels',
    'reduce-overhead': 'Compiled, then graphed',
    'channels-last': 'Tensors are kept in NHWC',
    'no-grad': 'Autograd records nothing',
  },
  outputs: {
    same: 'The output is the same to the bit',
    close: 'The output differs by {error}',
    differs: 'But the {mismatch}',
    unverified: 'The outputs could not be compared',
  },
};
