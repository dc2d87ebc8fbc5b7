import { isAlwaysBusy } from '../../measurement/analysis/breakdown';
import { CURES } from '../../measurement/analysis/cures';
import type { Words } from '../../words';
import { choose } from './choose';
import { type CureKey, keyOfCure } from './cure';
import type { Quoted } from './quoted';

type Variant<Group> = Exclude<keyof Group, 'title' | 'cautionTitle' | 'doubtTitle'>;

/** Which lines the explainer says. The analysis has judged the measurement; this chooses what to tell. */
export interface RunStory {
  cover: keyof Words['cover'];
  call: Variant<Words['call']>;
  timer: Variant<Words['timer']>;
  events: Variant<Words['events']>;
  /** The checklist's last card. */
  card: CureKey;
  /** The diagnosis's cures, in its order. */
  cures: CureKey[];
}

/** Whether even the snippet with CUDA events fails to show the GPU's time. */
export const eventsMislead = ({ events }: RunStory): boolean =>
  ['tooShort', 'gpuAlone', 'noGpuWork', 'inconsistent'].includes(events);

/** Whether the events show the GPU's time, but the measurement's conditions put it in doubt. */
export const eventsAreDoubted = ({ events }: RunStory): boolean =>
  ['slowTail', 'sharedGpu', 'profiled', 'outputDiffers'].includes(events);

/** With no more kernels than this, there is no fan of threads to see. */
const FEW_KERNELS = 4;

export const IDLE_STORIES = {
  launches: 'launches',
  waits: 'waits',
  'host-work': 'hostWork',
  cpu: 'gpuIdle',
} as const;

function callStory(quoted: Quoted, lanes: number): RunStory['call'] {
  const { lesson, diagnosis, findings, timer, found, wait, kernels = 0, run } = quoted;
  const { pace, waste, cures, cheapSyncShare } = diagnosis;
  const idle = pace in IDLE_STORIES ? IDLE_STORIES[pace as keyof typeof IDLE_STORIES] : undefined;
  const firstWait = [...waste, ...findings].find(({ code }) => code === 'hidden-sync' || code === 'gpu-idle');
  const isSync = firstWait?.code === 'hidden-sync';
  return choose<RunStory['call']>(
    [
      ['inconsistent', found('inconsistent-clocks')],
      ['noGpuWork', pace === 'no-gpu'],
      [run.timeline && lanes > 1 ? 'sideStream' : 'missedWork', found('missed-work')],
      ['launchBlocking', found('launch-blocking')],
      ['blockingCopy', pace === 'copies' && wait !== undefined],
      ['copy', pace === 'copies' && lesson.kind === 'asynchronous'],
      ['tooShort', pace === 'launch'],
      [cheapSyncShare === undefined ? 'hiddenSync' : 'cheapSync', isSync],
      // A small compiled call is slow for its fixed cost, so the story of many launches would be wrong.
      ['gpuIdle', cures.some(({ code }) => code === 'compile-more')],
      [idle ?? 'gpuIdle', idle !== undefined],
      ['fullQueue', lesson.kind === 'no-early-return' && lesson.cause === 'full-queue'],
      ['held', timer !== 'too-low' && quoted.submit > 0],
      ['queue', run.timeline && kernels > FEW_KERNELS],
    ],
    'asynchronous',
  );
}

function timerStory({ timer }: Quoted, call: RunStory['call']): RunStory['timer'] {
  if (call === 'inconsistent' || call === 'noGpuWork' || call === 'tooShort') return call;
  return timer === 'too-low' ? 'tooLow' : timer;
}

function eventsStory(
  { breakdown, found, busy, isAllWork }: Quoted,
  call: RunStory['call'],
): RunStory['events'] {
  if (call === 'inconsistent' || call === 'noGpuWork') return call;
  return choose<RunStory['events']>(
    [
      ['missedWork', found('missed-work')],
      ['outputDiffers', found('output-differs')],
      ['sharedGpu', found('shared-gpu')],
      ['profiled', found('profiled')],
      [busy ? 'gpuAlone' : 'tooShort', call === 'tooShort'],
      ['slowTail', found('slow-tail')],
      ['work', isAllWork],
      ['partlyIdle', Boolean(busy && breakdown && !isAlwaysBusy(breakdown))],
    ],
    'span',
  );
}

/** The checklist is about timing. A cure such as TF32 is left to the post, and a tip takes its card. */
function cardOf({ diagnosis, mode, run }: Quoted): CureKey {
  const [cure] = diagnosis.cures;
  if (cure && !CURES[cure.code].speedsKernels) return keyOfCure(cure);
  if (mode === 'inference') return run.autograd?.training ? 'forgotEval' : 'inference';
  return mode ?? 'ifInference';
}

function coverStory({ found }: Quoted, call: RunStory['call'], timer: RunStory['timer']): RunStory['cover'] {
  if (call === 'inconsistent' || call === 'noGpuWork') return call;
  if (found('missed-work')) return 'missedWork';
  if (found('slow-tail')) return 'slowTail';
  if (call === 'cheapSync') return 'hiddenSync';
  if (call === 'hiddenSync' || call === 'blockingCopy' || call === 'tooShort') return call;
  return choose<RunStory['cover']>(
    [
      ['gpuIdle', Object.values<string>(IDLE_STORIES).includes(call)],
      ['timerLies', timer === 'tooLow'],
      ['timerAgrees', timer === 'agrees'],
    ],
    'timerDiffers',
  );
}

/** `lanes` is how many of the GPU's streams are drawn. */
export function runStoryOf(quoted: Quoted, lanes: number): RunStory {
  const call = callStory(quoted, lanes);
  const timer = timerStory(quoted, call);
  return {
    cover: coverStory(quoted, call, timer),
    call,
    timer,
    events: eventsStory(quoted, call),
    card: cardOf(quoted),
    cures: quoted.diagnosis.cures.map(keyOfCure),
  };
}
