import { isAlwaysBusy } from '../analysis/breakdown';
import { CURES } from '../analysis/cures';
import type { Words } from '../words';
import { chooseFirst } from './choose-first';
import { type CureKey, chooseCureKey } from './cure';
import type { RunSummary } from './run-summary';

type Variant<Group> = Exclude<keyof Group, 'title' | 'cautionTitle' | 'doubtTitle'>;

/** Which lines the explainer says. The analysis has judged the measurement; this chooses what to tell. */
export interface RunWording {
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
export const hasMisleadingEvents = ({ events }: RunWording): boolean =>
  ['tooShort', 'gpuAlone', 'noGpuWork', 'inconsistent'].includes(events);

/** Whether the events show the GPU's time, but the measurement's conditions put it in doubt. */
export const hasDoubtfulEvents = ({ events }: RunWording): boolean =>
  ['slowTail', 'sharedGpu', 'profiled', 'outputDiffers'].includes(events);

/** With no more kernels than this, there is no fan of threads to see. */
const FEW_KERNELS = 4;

export const IDLE_CALL_KEYS = {
  launches: 'launches',
  waits: 'waits',
  'host-work': 'hostWork',
  cpu: 'gpuIdle',
} as const;

function callStory(quoted: RunSummary, lanes: number): RunWording['call'] {
  const { lesson, diagnosis, findings, timer, found, wait, kernels = 0, run } = quoted;
  const { pace, waste, cures, cheapSyncShare } = diagnosis;
  const idle = pace in IDLE_CALL_KEYS ? IDLE_CALL_KEYS[pace as keyof typeof IDLE_CALL_KEYS] : undefined;
  const firstWait = [...waste, ...findings].find(({ code }) => code === 'hidden-sync' || code === 'gpu-idle');
  const isSync = firstWait?.code === 'hidden-sync';
  return chooseFirst<RunWording['call']>(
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

function timerStory({ timer }: RunSummary, call: RunWording['call']): RunWording['timer'] {
  if (call === 'inconsistent' || call === 'noGpuWork' || call === 'tooShort') return call;
  return timer === 'too-low' ? 'tooLow' : timer;
}

function eventsStory(
  { breakdown, found, busy, isAllWork }: RunSummary,
  call: RunWording['call'],
): RunWording['events'] {
  if (call === 'inconsistent' || call === 'noGpuWork') return call;
  return chooseFirst<RunWording['events']>(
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
function cardOf({ diagnosis, mode, run }: RunSummary): CureKey {
  const [cure] = diagnosis.cures;
  if (cure && !CURES[cure.code].speedsKernels) return chooseCureKey(cure);
  if (mode === 'inference') return run.autograd?.training ? 'forgotEval' : 'inference';
  return mode ?? 'ifInference';
}

function coverStory(
  { found }: RunSummary,
  call: RunWording['call'],
  timer: RunWording['timer'],
): RunWording['cover'] {
  if (call === 'inconsistent' || call === 'noGpuWork') return call;
  if (found('missed-work')) return 'missedWork';
  if (found('slow-tail')) return 'slowTail';
  if (call === 'cheapSync') return 'hiddenSync';
  if (call === 'hiddenSync' || call === 'blockingCopy' || call === 'tooShort') return call;
  return chooseFirst<RunWording['cover']>(
    [
      ['gpuIdle', Object.values<string>(IDLE_CALL_KEYS).includes(call)],
      ['timerLies', timer === 'tooLow'],
      ['timerAgrees', timer === 'agrees'],
    ],
    'timerDiffers',
  );
}

/** `lanes` is how many of the GPU's streams are drawn. */
export function chooseRunWording(quoted: RunSummary, lanes: number): RunWording {
  const call = callStory(quoted, lanes);
  const timer = timerStory(quoted, call);
  return {
    cover: coverStory(quoted, call, timer),
    call,
    timer,
    events: eventsStory(quoted, call),
    card: cardOf(quoted),
    cures: quoted.diagnosis.cures.map(chooseCureKey),
  };
}
