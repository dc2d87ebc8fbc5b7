// The English texts of the comparison film: its cover, its acts and its post.
export const comparison = {
  topic: '{workload}: before and after',
  shortTopic: 'Before and after',
  gainTopic: 'Speeding up {workload}',
  gpuTopic: '{gpu} vs {versusGpu}',

  outcomes: {
    faster: {
      lead: 'The same job, now',
      punch: '{change} faster',
      headline: '{change} faster',
      detail: '{after} instead of {before}',
      post: '{before} became {after}: {change} faster.',
    },
    slower: {
      lead: 'The change made it',
      punch: '{change} slower',
      headline: '{change} slower',
      detail: '{after} instead of {before}',
      post: '{before} became {after}: {change} slower.',
    },
    gpuFaster: {
      lead: 'On {versusGpu} it is',
      punch: '{change} faster',
      headline: '{change} faster',
      detail: '{after} against {before}',
      post: 'On {versusGpu} this call is {change} faster than on {gpu}.',
    },
    gpuSlower: {
      lead: 'On {versusGpu} it is',
      punch: '{change} slower',
      headline: '{change} slower',
      detail: '{after} against {before}',
      post: 'On {versusGpu} this call is {change} slower than on {gpu}.',
    },
    seemsFaster: {
      lead: 'It seems to be',
      punch: '{change} faster',
      headline: 'It seems {change} faster',
      detail: 'The catch: {caveat}',
      post: 'From {before} to {after} looks {change} faster, but there is a catch: {caveat}.',
    },
    seemsSlower: {
      lead: 'It seems to be',
      punch: '{change} slower',
      headline: 'It seems {change} slower',
      detail: 'The catch: {caveat}',
      post: 'From {before} to {after} looks {change} slower, but there is a catch: {caveat}.',
    },
    same: {
      lead: 'Which is faster?',
      punch: 'A tie',
      headline: 'No difference found',
      detail: '{before} and {after}',
      post: 'No difference was found: {before} and {after}.',
    },
    unclear: {
      lead: 'Which is faster?',
      punch: 'Cannot tell',
      headline: 'Too early to say',
      detail: '{before} and {after}',
      post: 'The times are {before} and {after}, but it is too early to say which is faster.',
    },
    hostBound: {
      lead: 'On both GPUs',
      punch: 'the CPU decides',
      headline: 'The CPU sets the pace',
      detail: 'This cannot rank the GPUs',
      post: 'On both GPUs the CPU sets the pace of this call, so its times rank neither.',
    },
    unlike: {
      lead: 'Different work:',
      punch: 'no comparison',
      headline: 'The workloads differ',
      detail: 'The task or the conditions differ',
      post: 'The task or the conditions differ, so {before} and {after} make no speed-up.',
    },
    unpaired: {
      lead: 'Measured apart:',
      punch: 'not a pair',
      headline: 'These are not a pair',
      detail: 'One is half of another comparison',
      post: 'One of the two is half of another comparison, so {before} and {after} make no speed-up.',
    },
    outputDiffers: {
      lead: 'Never mind the time:',
      punch: 'the {mismatch}',
      headline: 'The output differs',
      detail: 'Mind this: the {mismatch}',
      post: 'The {mismatch}, so {before} and {after} are not two times for one answer.',
    },
    noRatio: {
      lead: 'These times cannot',
      punch: 'be compared',
      headline: 'They cannot be compared',
      detail: 'A measurement is faulty: repeat it',
      post: 'A measurement is faulty, so its time gives no ratio. Measure again.',
    },
  },

  before: {
    title: 'Before: how the call went',
    gpuTitle: 'The call on {gpu}',
    headline: '{before} a call',
    busy: 'The GPU is busy all that time',
  },
  after: { title: 'After: the same scale', gpuTitle: 'And on {versusGpu}' },

  reasons: {
    launches: {
      detail: 'Launches: {now} instead of {was}',
      post: 'The launches make the difference: {now} instead of {was}.',
    },
    idle: {
      detail: 'GPU idle: {now} instead of {was}',
      post: 'The pauses make the difference: the GPU is idle {now} of the time instead of {was}.',
    },
    work: {
      detail: 'GPU work: {now} instead of {was}',
      post: 'The difference is in the GPU’s own work: {now} instead of {was}.',
    },
  },

  noise: {
    title: 'Could it be noise?',
    beyondInterval: {
      headline: 'It is not noise',
      detail: '99% interval: {interval}',
      post: 'It is not noise: the runs went in pairs, and {speedup} (99% interval).',
    },
    beyondSpread: {
      headline: 'It is more than noise',
      detail: 'The gap exceeds the spread of the runs',
      post: 'The gap exceeds the spread of the runs.',
    },
    beyondInDoubt: {
      headline: 'Not noise, but there is a catch',
      detail: 'Mind this: {caveat}',
      post: 'The gap is more than noise.',
    },
    withinInterval: {
      headline: 'Noise, or too small to count',
      detail: '99% interval: {interval}',
      post: 'The runs went in pairs, and the ratio within a pair is {interval} (99% interval).',
    },
    withinSpread: {
      headline: 'Noise, or too small to count',
      detail: 'The runs do not tell the two apart',
      post: 'Any gap is lost in the spread of the runs, or is too small to count.',
    },
    recordedApart: {
      headline: 'It could',
      detail: 'Timings vary between processes',
      post: 'They come from separate processes, and timings vary between those.',
    },
    wideSpread: {
      headline: 'It could',
      detail: 'The runs spread too widely to tell',
      post: 'The runs spread too widely to tell.',
    },
    fewRuns: {
      headline: 'It could',
      detail: 'There are too few runs to tell',
      post: 'There are too few runs to tell it from noise.',
    },
    notComparable: {
      headline: 'No number of runs helps',
      detail: 'These two cannot be compared',
      post: '',
    },
  },

  changes: {
    title: 'What changed',
    neutralTitle: 'What else the runs show',
    launches: {
      name: 'Launches',
      less: 'Fewer launches',
      same: 'Same launch count',
      more: 'More launches',
    },
    idle: {
      name: 'GPU idle',
      less: 'The GPU idles less',
      same: 'Same idle share',
      more: 'The GPU idles more',
    },
    work: {
      name: 'GPU work',
      less: 'Shorter GPU work',
      same: 'Nearly the same GPU work',
      more: 'Longer GPU work',
    },
    memory: {
      name: 'Memory of a call',
      less: 'A call allocates less',
      same: 'A call allocates as much',
      more: 'A call allocates more',
    },
    kernels: { name: 'Kernels', less: 'Fewer kernels', same: 'Same kernel count', more: 'More kernels' },
    cpu: { name: 'CPU time', less: 'Less CPU time', same: 'Same CPU time', more: 'More CPU time' },
    tail: { name: 'Slow runs, p95', less: 'A lower p95', same: 'A similar p95', more: 'A higher p95' },
    output: {
      same: 'Same output',
      close: 'Nearly the same output',
      differs: 'Different output',
      bitsDiffer: 'Output not bit-exact',
    },
  },
};
