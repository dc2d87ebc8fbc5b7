import { TUNED_NOTES } from '../../measurement/analysis/tuned-samples';

/** The profile: why this model is slow. */
export const profile = {
  topics: {
    slow: 'Why {workload} is slow',
    short: 'Why this model is slow',
    plain: 'Where {workload} spends its time',
    trace: 'Reading a torch.profiler trace',
  },

  covers: {
    line: { lead: 'One line eats', punch: '{share} of the time' },
    anomaly: { lead: 'Someone left on', punch: 'detect_anomaly' },
    launches: { lead: '{kernels} in one call', punch: 'CPU can’t keep up' },
    setUp: { lead: 'This trace caught', punch: 'a cold start' },
  },

  call: {
    title: 'One call, start to end',
    traceTitle: 'One step, under a profiler',
    post: 'One call takes {total}.',
    tracePost: 'Under the profiler, one step takes {total}.',
    gpu: {
      headline: 'The GPU sets the pace',
      detail: 'It works for {busy} of {total}',
      post: 'The GPU sets the pace.',
    },
    loader: {
      headline: 'The GPU is idle {idle} of the time',
      detail: 'It waits for the DataLoader',
      post: 'The GPU is idle {idle} of the time, waiting for the DataLoader.',
    },
    setUp: {
      headline: 'This is a first call',
      detail: 'Libraries are still starting up',
      post: 'It is a first call, so libraries are still starting up.',
    },
  },

  operators: {
    title: 'Where the GPU’s time goes',
    stepTitle: 'What a step is made of',
    post: 'The GPU’s time goes to:',
  },
  phases: { copy: 'copying', forward: 'forward', backward: 'backward', optimizer: 'optimizer' },
  sorts: {
    matmul: 'matrix products',
    convolution: 'convolutions',
    communication: 'communication',
    pooling: 'pooling',
    uploads: 'uploads',
    'read-backs': 'read-backs',
    'copies and casts': 'copies and casts',
    'optimizer update': 'the optimizer',
    'fused kernels': 'fused kernels',
    add: 'additions',
    mul: 'multiplications',
    div: 'divisions',
    rest: 'all the rest',
  },

  work: {
    fp32: {
      lead: '{share} of the GPU’s time:',
      punch: 'no tensor cores',
      part: 'In fp32',
      headline: '{share} is products in fp32',
      detail: 'The tensor cores sit idle',
      post: '{share} of the GPU’s time goes to fp32 products, which do not use the tensor cores.',
    },
    fp64: {
      lead: '{share} of the GPU’s time:',
      punch: 'float64',
      part: 'In float64',
      headline: '{share} runs in float64',
      detail: 'NumPy’s default type, seldom needed',
      post: '{share} of the GPU’s time goes to work in float64.',
    },
    unaligned: {
      lead: '{share} of the GPU’s time:',
      punch: 'an odd size',
      part: 'Slow matmul',
      headline: '{share} is a slow matmul',
      detail: 'One size is no multiple of 8',
      post: '{share} of the GPU’s time goes to a product that gets a slow kernel, since one size is no multiple of 8.',
    },
    oddSize: {
      lead: 'One number slows it all:',
      punch: '{size}',
      part: 'Slow matmul',
      headline: '{share} is a slow matmul',
      detail: '{size} is no multiple of 8',
      post: '{share} of the GPU’s time goes to a product that gets a slow kernel, since {size} is no multiple of 8.',
    },
    'unfused-attention': {
      lead: '{share} of the GPU’s time:',
      punch: 'attention',
      part: 'Attention',
      headline: 'Attention, piece by piece',
      detail: 'Its kernels take {share} together',
      post: '{share} of the GPU’s time goes to attention built from separate kernels, each of which passes over the whole matrix of scores.',
    },
    casts: {
      lead: '{share} of the GPU’s time:',
      punch: 'just copies',
      part: 'Copies and casts',
      headline: '{share} is copies and casts',
      detail: 'More than the compute itself',
      post: '{share} of the GPU’s time goes to copies and casts, more than to the compute itself.',
    },
    layout: {
      lead: '{share} of the GPU’s time:',
      punch: 'shuffling data',
      part: 'Layout changes',
      headline: 'Convolutions shuffle data',
      detail: 'NCHW to NHWC and back takes {share}',
      post: '{share} of the GPU’s time goes to turning NCHW into NHWC and back.',
    },
    pageable: {
      lead: '{share} of the GPU’s time:',
      punch: 'copying',
      part: 'Copying',
      headline: '{share} goes to copying',
      detail: 'The CPU’s memory is not pinned',
      post: 'Copying takes {share} of the GPU’s time, because the CPU’s memory is not pinned.',
    },
    noCache: {
      lead: 'For every token,',
      punch: 'the whole prompt',
      part: '{top}',
      headline: 'The same work, again and again',
      detail: 'Each token reruns the whole prompt',
      post: 'The GPU runs the whole prompt again for each token.',
    },
    little: {
      lead: '{share} of the GPU’s time:',
      punch: '{top}',
      part: '{top}',
      headline: 'All this takes just {busy}',
      detail: 'Faster kernels would gain little',
      post: 'Its own work takes just {busy}, so faster kernels would gain little.',
    },
    step: {
      lead: '{share} of the GPU’s time:',
      punch: '{top}',
      part: '{top}',
      headline: 'The costliest: {phase}',
      detail: 'By operator: {top}, at {share}',
      post: 'The costliest sort of work is {top}, at {share}.',
    },
    plain: {
      lead: '{share} of the GPU’s time:',
      punch: '{top}',
      part: '{top}',
      headline: 'The costliest: {top}',
      detail: '{share} of the GPU’s time',
      post: 'The costliest part is {top}, at {share}.',
    },
  },

  line: {
    title: 'The line that holds it up',
    cases: {
      busy: {
        headline: 'The GPU waits for one line',
        detail: 'It takes {share} of the CPU’s time',
        post: 'One line takes {share} of the CPU’s time:',
      },
      loader: {
        headline: 'The GPU waits for one line',
        detail: 'The main process prepares the batch',
        post: 'The main process prepares the batch, and one line takes {share} of its time:',
      },
      workers: {
        headline: 'The batch is not ready',
        detail: 'The loader’s workers cannot keep up',
        post: 'The CPU spends {share} of its time waiting for the loader’s workers:',
      },
      launches: {
        headline: 'The launches come from here',
        detail: 'Python starts each kernel in turn',
        post: 'The CPU spends {share} of its time launching from this line:',
      },
      anomaly: {
        headline: 'Anomaly detection is on',
        detail: 'Each operation saves a stack trace',
        post: 'Anomaly detection saves a stack trace for each operation here:',
      },
      waits: {
        headline: 'Here the CPU stops',
        detail: 'It waits for {share} of the call',
        post: 'The CPU waits here for {share} of the call:',
      },
      copy: {
        headline: 'Here the CPU stops',
        detail: 'It waits until the copy is done',
        post: 'The CPU waits here for {share} of the call, until the copy is done:',
      },
      loop: {
        headline: 'It waits for the GPU {times}',
        detail: 'Each wait empties the queue',
        post: 'This line waits for the GPU {times}:',
      },
      compiles: {
        headline: 'Here it compiles again',
        detail: 'That is {share} of a slow run',
        post: 'This line compiles again, which takes {share} of a slow run:',
      },
      stalls: {
        headline: 'Slow runs stall here',
        detail: 'That is {share} of a slow run',
        post: 'This line takes {share} of a slow run:',
      },
    },
  },

  cure: {
    title: 'What to do',
    none: 'The recording shows nothing that is plainly wasted.',
    /** The comments in the samples of code. */
    comments: {
      ...TUNED_NOTES,
      ifJax: 'if it is JAX',
      inferenceOnly: 'inference only',
      noShape: 'if n sets no shape',
      rowsApart: 'if rows never mix',
      readLater: 'read total.item() after the loop',
      constant: 'if it is constant',
      shards: 'an IterableDataset must shard itself',
      cpuOnly: 'CPU work only',
      pinnedInput: 'x is pinned, and is not overwritten',
      pinnedOutput: 'this copy lands in pinned memory',
      beforeReading: 'then read',
      rounds: 'fp32 products will be rounded',
      fewerDigits: '7 digits, not 16',
    },
    gains: {
      limit: {
        detail: 'Estimated at best: {change} faster',
        post: 'By our estimate it gets at most {change} faster. Only a measurement can tell.',
      },
      stake: {
        detail: 'An estimate: {share} of the time is at stake',
        post: 'By our estimate {share} of the time is at stake. Only a measurement can tell the gain.',
      },
      tail: {
        detail: 'An estimate: the mean nears the median',
        post: 'The mean should then come near the median.',
      },
      unknown: {
        detail: 'Only a measurement can tell the gain',
        post: 'Only a measurement can tell the gain.',
      },
    },
  },
};
