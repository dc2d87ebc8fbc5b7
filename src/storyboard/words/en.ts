import { ENGLISH_NOTATION } from '../../measurement/units';
import type { Wording } from './wording';

const WRONG = { title: 'Wrong: a timer with no sync', subtitle: 'You only time the launch' };
const CURE = 'Add synchronize()';
const RIGHT = 'Right: cuda.Event + sync';
const RISKY = 'Risky: a timer with no sync';
const besideEvents = (kernels?: string) =>
  kernels ? `Kernels in total: ${kernels}` : 'Any GPU idle time counts too';

export const en: Wording = {
  notation: ENGLISH_NOTATION,
  factor: (ratio) => `${ratio}×`,
  topic: 'How to time GPU code',
  lanes: { cpu: 'CPU', gpu: 'GPU' },

  launch: {
    subtitle: 'The CPU queues the work and moves on',
    headline: 'The CPU does not wait',
    usualHeadline: 'Usually the CPU does not wait',
    detail: 'The call returns, the work goes on',
    launches: '← launches',
    queue: 'queue',
    free: 'already free',
    kernel: 'kernel',
    notToScale: 'a diagram, not to scale',
  },

  stories: {
    wrong: ({ submit, event, factor }) => ({
      naive: {
        ...WRONG,
        callout: factor && `${factor} too low`,
        headline: `${submit} instead of ${event}`,
        detail: CURE,
      },
      events: {
        title: RIGHT,
        headline: `Between the events: ${event}`,
        detail: 'That is how long the GPU worked',
      },
      cover: { lead: factor ? 'Your timer is off by' : 'Your timer lies', punch: factor ?? 'with no sync' },
      post: `A call only queues work for the GPU. Without synchronize() a timer sees just the launch${
        factor ? `, and here reads ${factor} too low` : ''
      }.`,
    }),

    timersAgree: ({ submit, event, kernels, cause }) => ({
      naive: {
        title: 'Lucky: a timer with no sync',
        subtitle: cause,
        headline: `They agree: ${submit} and ${event}`,
        detail: 'Not true of other code',
      },
      events: { title: RIGHT, headline: `Between the events: ${event}`, detail: besideEvents(kernels) },
      cover: { lead: 'The timer was right?', punch: 'Pure luck' },
      post: `${cause}, so a timer with no sync agrees with the events. That will not hold for other code.`,
    }),

    timersDiffer: ({ submit, event, kernels, cause }) => ({
      naive: {
        title: RISKY,
        subtitle: cause,
        headline: `Timer ${submit}, events ${event}`,
        detail: 'Other code will differ',
      },
      events: { title: RIGHT, headline: `Between the events: ${event}`, detail: besideEvents(kernels) },
      cover: { lead: 'A timer with no sync', punch: 'is a gamble' },
      post: `${cause}, and a timer with no sync shows the CPU's time. That will not hold for other code.`,
    }),

    missedWork: ({ submit, event, wall, factor }) => ({
      naive: {
        ...WRONG,
        callout: factor && `${factor} too low`,
        headline: `${submit} instead of ${wall}`,
        detail: CURE,
      },
      events: {
        title: 'Careful: events can miss work',
        headline: `Events ${event}, synced ${wall}`,
        detail: 'Join all streams before end.record()',
      },
      eventsTip: 'cuda.Event, with all streams joined',
      cover: { lead: 'Even cuda.Event', punch: 'misses work' },
      post: 'Some work ran outside the events, for example on another stream. Trust the synced timer, or join all streams before end.record().',
    }),

    tooShort: ({ submit, event }) => ({
      naive: {
        ...WRONG,
        title: RISKY,
        headline: `Timer ${submit}, events ${event}`,
        detail: 'Too short to time',
      },
      events: {
        title: 'Careful: too short to time',
        headline: `${event} is mostly launch overhead`,
        detail: 'Time a batch of calls at once',
      },
      eventsTip: 'cuda.Event around a batch of calls',
      cover: { lead: 'You mostly timed', punch: 'the launch' },
      post: 'This call is so short that its time is mostly launch overhead. Time a batch of calls under one pair of events.',
    }),
  },

  causes: {
    'launch-blocking': 'CUDA_LAUNCH_BLOCKING is on',
    'hidden-sync': 'A sync hides inside the call',
    'many-launches': 'Tiny launches keep the CPU busy',
    'full-queue': 'The launch queue is full',
    unknown: 'This call holds the CPU',
  },

  bars: {
    launch: 'launch',
    busy: 'busy in the call',
    allItTimed: (time) => `← all it saw: ${time}`,
    running: 'still working →',
    waiting: 'waits in synchronize()',
    queued: 'waits its turn',
    outside: 'work the events miss',
    work: (time) => `work: ${time}`,
    synced: (time) => `with sync: ${time}`,
    betweenEvents: (time) => `between events: ${time}`,
    events: (time) => `events: ${time}`,
    kernels: (time) => `Σ kernels: ${time}`,
  },

  comments: {
    stillRunning: 'GPU still busy!',
    drain: 'drain the queue',
    wait: '← wait for GPU!',
    thenRead: 'wait, then read',
  },

  checklist: {
    title: 'Benchmark checklist',
    warmUp: { heading: 'Warm up the GPU', detail: '10+ runs before timing' },
    events: {
      heading: 'Time with cuda.Event',
      code: 'torch.cuda.Event(enable_timing=True)',
      detail: 'synchronize() before starting and before reading',
    },
    median: { heading: 'Median, not mean', detail: 'over many runs' },
    inference: { heading: 'For inference', code: 'model.eval() + torch.no_grad()' },
    firstCall: 'first call',
    medianMark: 'median',
  },

  provenance: {
    samples: (shown, count) => (count === 1 ? 'one run' : `median of ${shown} runs`),
    driver: 'CUDA driver API',
  },

  caveats: {
    profiled: 'under a profiler',
    'shared-gpu': 'shared GPU',
    'launch-blocking': 'blocking launches',
    'output-differs': 'output differs',
    throttled: 'throttled',
    drift: 'times drift',
    noisy: 'noisy',
    'few-samples': 'few runs',
  },

  notOnlyWork: {
    'shared-gpu': 'Another process used the GPU too',
    profiled: 'A profiler inflates this time',
    'output-differs': 'But the output failed its check',
  },

  actualTime: 'Actual GPU time',

  post: {
    naive: 'Timer, no sync',
    synced: 'Timer with sync',
    events: 'Between the events',
    kernels: 'Kernels',
    tips: [
      'Warm up the GPU: 10+ runs',
      'Use cuda.Event with enable_timing=True',
      'synchronize() before starting and reading',
      'Time many runs',
      'Take the median, not the mean',
      'For inference, call model.eval()',
      'And turn autograd off: torch.no_grad()',
    ],
  },
};
