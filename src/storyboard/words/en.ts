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
      detail: 'The GPU works off a queue of {kernels}',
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
      detail: 'The CPU stands still for {wait}',
      post: 'A sync hides in this call, and the CPU waits {wait} for the GPU.',
    },
    copy: {
      headline: 'The time goes on a copy',
      detail: 'The CPU does not wait for it',
      post: 'The time goes on a copy here, and the CPU does not wait for it.',
    },
    blockingCopy: {
      headline: 'The time goes on a copy',
      detail: 'The CPU waits until it is done',
      post: 'The time goes on a copy here, and the CPU waits until it is done.',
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
      detail: 'The model or its input is on the CPU',
      post: 'The GPU did nothing here: the model or its input is still on the CPU.',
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
      post: 'A timer with no sync stops early: it read {timer} instead of {total}, {factor} too low.',
    },
    agrees: {
      headline: 'Right only by luck',
      detail: 'Don’t count on it with other code',
      post: 'A timer with no sync read {timer} and was right by luck.',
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

  checklist: { title: 'Timing checklist', slowTail: 'The median hides a tail' },

  tips: {
    warmUp: 'Warm up the GPU',
    events: 'Time with cuda.Event',
    sync: 'Sync before you start and read',
    repeat: 'Time many runs',
    median: 'Median, not mean',
    eval: 'Inference: model.eval()',
    noGrad: 'Inference: torch.no_grad()',
  },

  cures: {
    inference: { tip: 'eval() + no_grad()', post: '' },
    ifInference: { tip: 'Inference: eval() + no_grad()', post: '' },
    training: { tip: 'Time the whole step', post: 'In training, time the whole step, backward included.' },
    forgotBoth: { tip: 'Add eval() and no_grad()', post: 'Autograd was left on: add eval() and no_grad().' },
    forgotNoGrad: { tip: 'Add no_grad()', post: 'Autograd was left on: add no_grad().' },
    forgotEval: { tip: 'Add eval()', post: 'The model is in training mode: call eval().' },
    launches: { tip: 'Try a CUDA graph', post: 'Try a CUDA graph or a larger batch.' },
    hostWork: { tip: 'Prepare the data ahead', post: 'Prepare the data ahead, while the GPU works.' },
    hiddenSync: { tip: 'Move the sync out', post: 'Move the sync out of the call.' },
    gradScaler: {
      tip: 'Use a fused optimizer',
      post: 'GradScaler waits for its flag: use fused=True, or bf16.',
    },
    pageableCopy: { tip: 'Copy with pinned memory', post: 'Use pinned memory and non_blocking=True.' },
    copy: { tip: 'Keep the data on the GPU', post: 'Keep the data on the GPU, or copy while it computes.' },
    missedWork: { tip: 'Wait for every stream', post: 'Call wait_stream() before end.record().' },
    noGpuWork: { tip: 'Move the model to the GPU', post: 'Call .cuda() on the model and its input.' },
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
    whyEvents:
      'A synced timer would add the CPU’s delays; events are stamped on the GPU itself, and read {events}.',
    eventsMislead:
      'Events beat a synced timer, as the GPU itself stamps them, but here their {events} misleads too.',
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
    freeShort: 'free',
    idle: 'idle',
    emptyStream: 'empty: the events watch this one',
    queue: 'queue',
    kernel: 'kernel',
    copy: 'copy',
    running: 'still working →',
    timerSaw: '← all the timer saw',
    work: (time: string) => `work: ${time}`,
    wholeCall: (time: string) => `whole call: ${time}`,
    byEvents: (time: string) => `by the events: ${time}`,
    diagram: 'a diagram, not to scale',
    underProfiler: 'one call, taken under a profiler',
    noTimeline: 'the order of work is not recorded',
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
  },

  evidence: {
    firstCall: 'first call',
    later: 'later',
    warmUp: 'warm-up',
    timer: 'timer',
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
    others: 'other processes',
  },

  comments: {
    stillRunning: 'GPU still busy!',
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
  counts: {
    kernels: counted('kernel', 'kernels'),
    runs: counted('run', 'runs'),
    medianOf: (shown, count) => (count === 1 ? 'one run' : `median of ${shown} runs`),
  },
  lines: ENGLISH_LINES,
  ...ENGLISH_LABELS,
};
