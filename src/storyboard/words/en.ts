import { ENGLISH_NOTATION } from '../../measurement/units';
import type { Wording } from './wording';

/** Its keys are the `words` prop's, and so a public interface. */
export const ENGLISH_LINES = {
  topic: 'How to time GPU code',

  cover: {
    timerLies: { lead: 'Your timer is off by', punch: '{factor}' },
    timerAgrees: { lead: 'The timer was right?', punch: 'Pure luck' },
    timerDiffers: { lead: 'A timer with no sync', punch: 'is a gamble' },
    gpuIdle: { lead: 'Your GPU sits idle', punch: '{idle} of the time' },
    hiddenSync: { lead: 'Your call hides', punch: 'a sync' },
    blockingCopy: { lead: 'Your CPU is stuck', punch: 'on a copy' },
    missedWork: { lead: 'Even cuda.Event', punch: 'misses work' },
    noGpuWork: { lead: 'Your model is not', punch: 'on the GPU' },
    tooShort: { lead: 'You mostly timed', punch: 'the launch' },
    slowTail: { lead: 'The median hides', punch: 'slow runs' },
    inconsistent: { lead: 'These clocks', punch: 'disagree' },
  },

  call: {
    title: 'What a call really does',
    asynchronous: {
      headline: 'The CPU does not wait',
      detail: 'A call only puts work in a queue',
      post: 'A call only queues work for the GPU, and returns at once.',
    },
    queue: {
      headline: 'The CPU does not wait',
      detail: 'The GPU works through {kernels}',
      post: 'This call queues {kernels} and returns without waiting for the GPU.',
    },
    launches: {
      headline: 'The GPU is idle {idle} of the time',
      detail: '{kernels}, launched too slowly',
      post: 'The CPU cannot launch {kernels} fast enough, so the GPU is idle {idle} of the time.',
    },
    hostWork: {
      headline: 'The GPU is idle {idle} of the time',
      detail: 'The CPU is busy with its own code',
      post: 'While the CPU runs its own code, the GPU is idle: {idle} of the time.',
    },
    gpuIdle: {
      headline: 'The GPU is idle {idle} of the time',
      detail: 'It waits for the CPU to send work',
      post: 'The GPU waits for the CPU {idle} of the time.',
    },
    hiddenSync: {
      headline: 'A sync hides in the call',
      detail: 'The CPU waits in it for {wait}',
      post: 'A sync hides in this call, and the CPU waits {wait} for the GPU.',
    },
    copy: {
      headline: 'A copy takes the time',
      detail: 'The CPU does not wait for it',
      post: 'A copy takes the time here, and the CPU does not wait for it.',
    },
    blockingCopy: {
      headline: 'A copy takes the time',
      detail: 'The CPU waits until it is done',
      post: 'A copy takes the time here, and the CPU waits until it is done.',
    },
    sideStream: {
      headline: 'Work goes to another stream',
      detail: 'An event sees only its own',
      post: 'This work runs on another stream.',
    },
    missedWork: {
      headline: 'Work escapes the events',
      detail: 'Likely on another stream',
      post: 'Some work seems to run on another stream.',
    },
    noGpuWork: {
      headline: 'The GPU does nothing',
      detail: 'The model and its input are on the CPU',
      post: 'The GPU did nothing here: the model and its input are still on the CPU.',
    },
    tooShort: {
      headline: 'The launch outlasts the work',
      detail: 'The GPU is done in microseconds',
      post: 'This call is so short that its launch outlasts its work.',
    },
    launchBlocking: {
      headline: 'Every launch waits',
      detail: 'CUDA_LAUNCH_BLOCKING is on',
      post: 'CUDA_LAUNCH_BLOCKING is on, so every launch waits for the GPU.',
    },
    fullQueue: {
      headline: 'The queue is full',
      detail: '{kernels}: launches have to wait',
      post: 'With {kernels} the queue fills up, and launches have to wait.',
    },
    held: {
      headline: 'This call holds the CPU',
      detail: 'It returns only near the end',
      post: 'A call seldom waits for the GPU, but this one holds the CPU nearly to the end.',
    },
    inconsistent: {
      headline: 'The clocks disagree',
      detail: 'This is how a call usually goes',
      post: 'The clocks of this measurement contradict each other.',
    },
  },

  timer: {
    title: 'Wrong: a timer with no sync',
    cautionTitle: 'Risky: a timer with no sync',
    tooLow: {
      headline: 'The time is {factor} too low',
      detail: '{timer} instead of {total}',
      post: 'A timer with no sync read {timer} instead of {total}, {factor} too low.',
    },
    agrees: {
      headline: 'Right only by luck',
      detail: 'Don’t count on it with other code',
      post: 'A timer with no sync got {timer}, right only because the call holds the CPU.',
    },
    differs: {
      headline: '{timer} instead of {total}',
      detail: 'That is the CPU’s time, not the GPU’s',
      post: 'A timer with no sync read the CPU’s time: {timer} instead of {total}.',
    },
    tooShort: {
      headline: 'It timed only the launch',
      detail: '{timer} is the CPU’s time',
      post: 'A timer with no sync read {timer}, which is the launch.',
    },
    noGpuWork: {
      headline: '{timer} is all CPU time',
      detail: 'There was nothing to wait for',
      post: 'The timer read {timer}, all of it the CPU’s.',
    },
    inconsistent: {
      headline: 'The timer read {timer}',
      detail: 'There is nothing sound to compare it with',
      post: 'The timer read {timer}, or {synced} with a sync.',
    },
  },

  events: {
    title: 'Right: cuda.Event + sync',
    cautionTitle: 'Careful: events mislead here',
    doubtTitle: 'cuda.Event + sync, with a catch',
    work: { headline: 'From start to end: {events}', detail: 'That is how long the GPU worked' },
    partlyIdle: { headline: 'From start to end: {events}', detail: 'The GPU worked for {busy} of that' },
    span: { headline: 'From start to end: {events}', detail: 'Any pauses of the GPU count too' },
    slowTail: { headline: 'From start to end: {events}', detail: 'That is the median; the mean is {mean}' },
    sharedGpu: { headline: 'From start to end: {events}', detail: 'Another process used the GPU too' },
    profiled: { headline: 'From start to end: {events}', detail: 'A profiler inflates this time' },
    outputDiffers: { headline: 'From start to end: {events}', detail: 'But the output failed its check' },
    missedWork: { headline: 'The whole call: {synced}', detail: 'With no wait_stream(): just {events}' },
    tooShort: { headline: '{events} is mostly the launch', detail: 'Too short for one pair of events' },
    gpuAlone: { headline: '{events} is mostly the launch', detail: 'The GPU itself worked for {busy}' },
    noGpuWork: { headline: '{events}, and no GPU work', detail: 'The events timed the CPU' },
    inconsistent: { headline: 'These times cannot be true', detail: 'A part cannot outlast the whole' },
  },

  checklist: {
    title: 'Timing checklist',
    slowTail: 'The median hides slow runs',
    eventsMislead: 'Events mislead here',
    missedWork: 'Events see one stream',
  },

  tips: {
    warmUp: 'Warm up the GPU',
    events: 'cuda.Event + sync',
    sync: 'Sync before and after',
    repeat: 'Time many runs',
    median: 'Median, not mean',
    eval: 'Inference: model.eval()',
    noGrad: 'Inference: torch.no_grad()',
  },

  cures: {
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
  },

  post: {
    whyEvents: 'A synced timer would count the sync too; events are stamped on the GPU itself: {events}.',
    whyEventsIdle:
      'A synced timer would count the sync too; events are stamped on the GPU itself: {events}, pauses included.',
    eventsMislead:
      'Events beat a synced timer, as the GPU itself stamps them, but here their {events} misleads too.',
  },

  comparison: {
    topic: 'Before and after',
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
      outputDiffers: {
        lead: 'Never mind the time:',
        punch: 'the output differs',
        headline: 'The output differs',
        detail: 'Check the outputs first',
        post: 'The two outputs differ, so {before} and {after} are not two times for one answer.',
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
        post: 'It is not noise: the runs went in pairs, and the ratio within a pair is {interval} (99% interval).',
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
        post: 'Any gap is lost in the spread of the runs, or is under 1%.',
      },
      recordedApart: {
        headline: 'It could',
        detail: 'Timings vary between processes',
        post: 'They come from separate processes, and timings vary between those.',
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
      work: { name: 'GPU work', less: 'Shorter GPU work', same: 'Same GPU work', more: 'Longer GPU work' },
      memory: { name: 'Memory', less: 'Less memory', same: 'Same memory', more: 'More memory' },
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
  },
};

export const ENGLISH_LABELS = {
  labels: {
    cpu: 'CPU',
    gpu: 'GPU',
    stream: 'stream',
    launches: (count: number): string => (count > 1 ? 'launches' : 'launch'),
    busy: 'busy in the call',
    hostWork: 'runs its own code',
    hostWorkShort: 'own code',
    waitsIn: (call: string) => `waits in ${call}`,
    waitsForGpu: 'waits for the GPU',
    waits: 'waits',
    waitsForStream: 'waits for the other stream',
    free: 'already free',
    launchedAndFree: '← launched, and free',
    freeShort: 'free',
    idle: 'idle',
    emptyStream: 'empty: the events watch this one',
    queue: 'queue',
    kernel: 'kernel',
    copy: 'copy',
    running: 'still working →',
    timerSaw: '← all the timer saw',
    work: (time: string) => `work: ${time}`,
    workSomewhere: (time: string) => `work somewhere in here: ${time}`,
    medianIs: (time: string) => `median ${time}`,
    syncAt: (site: string) => `sync: ${site}`,
    wholeCall: (time: string) => `whole call: ${time}`,
    byEvents: (time: string) => `by the events: ${time}`,
    diagram: 'a diagram, not to scale',
    underProfiler: 'one call, taken under a profiler',
    lanesUnderProfiler: 'lanes taken under a profiler',
    done: '← already done',
    beyond: (count: string) => `${count} slower still →`,
    mebibytes: 'MiB',
    noTimeline: 'no timeline: totals only',
  },

  readings: {
    timerNoSync: 'Timer, no sync',
    timerSynced: 'Timer with sync',
    actualTime: 'Actual time',
    startToEnd: 'From start to end',
    wholeCall: 'The whole call',
    gpuWorks: 'The GPU works',
    cpuWorks: 'The CPU works',
    cpuWaits: 'The CPU waits',
    median: 'Median',
    mean: 'Mean',
    before: 'Before',
    after: 'After',
  },

  evidence: {
    firstCall: 'first call',
    later: 'later',
    warmUp: 'warm-up',
    timer: 'no sync',
    events: 'events',
    synced: 'with sync',
    call: 'call',
    gpuAlone: 'GPU alone',
    hostWork: 'CPU code',
    wait: 'waiting',
    copy: 'copy',
    median: 'median',
    mean: 'mean',
    range: 'range of runs',
    autograd: 'autograd',
    mode: 'mode',
    on: 'on',
    off: 'off',
    kernels: 'kernels',
    outputGap: 'difference',
    others: 'other processes',
  },

  comments: {
    stillRunning: 'GPU still busy!',
    stillCopying: 'still copying!',
    drain: 'finish earlier work',
    wait: 'wait for GPU',
    warmUp: 'warm-up',
    yourStream: 'your stream',
  },

  caveats: {
    driver: 'CUDA driver API',
    coldCache: 'cold cache',
    profiled: 'under a profiler',
    afterProfiler: 'after a profiler',
    sharedGpu: 'shared GPU',
    launchBlocking: 'blocking launches',
    outputDiffers: 'output differs',
    notFinite: 'NaN or inf',
    autogradOn: 'autograd on',
    powerLimit: 'power limit',
    overheated: 'overheated',
    throttled: 'throttled',
    unlike: 'different work',
    bitsDiffer: 'output not bit-exact',
    unverified: 'the tasks may differ',
    wallClock: 'timed by the wall clock',
    slowTail: 'a slow tail',
    noGpuWork: 'one ran on the CPU',
    fewSamples: 'few runs',
    drift: 'times drift',
    noisy: 'noisy',
  },
};

const counted = (one: string, many: string) => (shown: string, count: number) =>
  `${shown} ${count === 1 ? one : many}`;

export const en: Wording = {
  notation: ENGLISH_NOTATION,
  factor: (ratio) => `${ratio}×`,
  byPercent: (shown) => `${shown}%`,
  counts: {
    kernels: counted('kernel', 'kernels'),
    runs: counted('run', 'runs'),
    medianOf: (shown, count) => (count === 1 ? 'one run' : `median of ${shown} runs`),
  },
  lines: ENGLISH_LINES,
  ...ENGLISH_LABELS,
};
