// The English texts of the explainer film: its cover, its four acts and its post.
export const explainer = {
  topic: 'How to time GPU code',

  cover: {
    timerLies: { lead: 'Your timer is off by', punch: '{factor}' },
    timerAgrees: { lead: 'The timer was right?', punch: 'Only here' },
    timerDiffers: { lead: 'A timer with no sync', punch: 'is a gamble' },
    gpuIdle: { lead: 'Your GPU sits idle', punch: '{idle} of the time' },
    hiddenSync: { lead: 'Your code hides', punch: 'a sync' },
    blockingCopy: { lead: 'Your CPU is stuck', punch: 'on a copy' },
    missedWork: { lead: 'Even cuda.Event', punch: 'misses work' },
    noGpuWork: { lead: 'Your model is not', punch: 'on the GPU' },
    tooShort: { lead: 'You mostly timed', punch: 'the launch' },
    slowTail: { lead: 'The median hides', punch: 'slow runs' },
    inconsistent: { lead: 'These clocks', punch: 'disagree' },
  },

  call: {
    title: 'What a call does',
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
    cheapSync: {
      headline: 'A sync hides in the call',
      detail: 'Removing it saves {saving} at most',
      post: 'A sync hides in this call, but the GPU keeps working: removing it saves {saving} at most.',
    },
    waits: {
      headline: 'The GPU is idle {idle} of the time',
      detail: 'The CPU keeps stopping to wait for it',
      post: 'The CPU keeps stopping to wait, so the GPU is idle {idle} of the time.',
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
    lead: 'The timer stops too soon',
    tooLow: {
      headline: 'The time is {factor} too low',
      detail: '{timer} instead of {total}',
      post: 'A timer with no sync read {timer} instead of {total}, {factor} too low.',
    },
    agrees: {
      headline: 'It agrees: {held}',
      detail: 'Don’t count on it with other code',
      post: 'A timer with no sync got {timer}, right only because {held}.',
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
    lead: { headline: 'Events share the queue', detail: 'end waits behind the work' },
    work: { headline: 'The GPU stamps them', detail: 'From start to end: {events}' },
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
    bothTitle: 'What each clock sees',
    gap: 'They are {factor} apart',
    timer: 'time.time(), no sync',
    slowTail: 'The median hides slow runs',
    shortWarmUp: 'Warm up for longer',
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

  post: {
    whyEvents:
      'Events wait in the same queue, and the GPU itself stamps them: {events}. A timer with synchronize() reads nearly the same.',
    whyEventsIdle:
      'Events are stamped on the GPU itself: {events}, pauses included. A timer with synchronize() reads nearly the same.',
    whyEventsShort:
      'A synced timer would count the sync too; events are stamped on the GPU itself: {events}.',
    /** An empty text leaves the code out of the post. */
    snippet: '{snippet}',
    eventsMislead:
      'Events beat a synced timer, as the GPU itself stamps them, but here their {events} misleads too.',
  },
};
