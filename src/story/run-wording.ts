// Chooses the texts of the explainer film for one measurement. Each choice is a key of `words`.
import { hasFinding } from '../analysis/findings';
import type { Bottleneck } from '../analysis/bottleneck';
import { isAlwaysBusy } from '../analysis/breakdown';
import { CURES } from '../analysis/cures';
import type { Analysis } from '../analysis/run-analysis';
import type { Words } from '../words';
import { chooseCureKey, type CureKey } from './cure-key';
import { getAutogradMode, getGpuBusyMs, getKernelCount } from './run-facts';

/** The keys of an act's texts that describe a case, as opposed to its titles. */
type CaseKey<ActTexts> = Exclude<keyof ActTexts, 'title' | 'cautionTitle' | 'doubtTitle' | 'lead'>;

/** The keys of the texts for the cover, and for the acts "call", "timer", "events" and "checklist". */
export interface RunWording {
  cover: keyof Words['cover'];
  call: CaseKey<Words['call']>;
  timer: CaseKey<Words['timer']>;
  events: CaseKey<Words['events']>;
  /** The last card of the checklist. */
  card: CureKey;
  /** The diagnosis's cures, in its order, but for those of slow kernels. */
  cures: CureKey[];
}

/** Whether even the snippet with CUDA events fails to show the GPU's time. */
export function hasMisleadingEvents({ events }: RunWording): boolean {
  return ['tooShort', 'gpuAlone', 'noGpuWork', 'inconsistent'].includes(events);
}

/** Whether CUDA events around the call, with nothing added, show the GPU's time. */
export function areEventsEnough(wording: RunWording): boolean {
  return wording.events !== 'missedWork' && !hasMisleadingEvents(wording);
}

/** Whether the events show the GPU's time, but the conditions of the measurement put that time in doubt. */
export function hasDoubtfulEvents({ events }: RunWording): boolean {
  return ['slowTail', 'sharedGpu', 'profiled', 'outputDiffers'].includes(events);
}

/** The picture of a call shows a queue of kernels only if it has more kernels than this. */
const FEW_KERNELS = 4;

/** The texts for each bottleneck that leaves the GPU idle. */
export const IDLE_CALL_KEYS: Partial<Record<Bottleneck, RunWording['call']>> = {
  launches: 'launches',
  waits: 'waits',
  'host-work': 'hostWork',
  cpu: 'gpuIdle',
};

/** Whether the analysis ranks a hidden sync above an idle GPU, or found only the sync. */
function isSyncRankedFirst({ diagnosis, findings }: Analysis): boolean {
  const ranked = [...diagnosis.waste, ...findings];
  return ranked.find(({ code }) => code === 'hidden-sync' || code === 'gpu-idle')?.code === 'hidden-sync';
}

function chooseCallKey(analysis: Analysis, laneCount: number): RunWording['call'] {
  const { run, lesson, diagnosis, breakdown, timer } = analysis;
  const { pace, cures, cheapSyncShare } = diagnosis;
  if (hasFinding(analysis, 'inconsistent-clocks')) return 'inconsistent';
  if (pace === 'no-gpu') return 'noGpuWork';
  if (hasFinding(analysis, 'missed-work')) return run.timeline && laneCount > 1 ? 'sideStream' : 'missedWork';
  if (hasFinding(analysis, 'launch-blocking')) return 'launchBlocking';
  if (pace === 'copies' && breakdown?.hiddenSync) return 'blockingCopy';
  if (pace === 'copies' && lesson.kind === 'asynchronous') return 'copy';
  if (pace === 'launch') return 'tooShort';
  if (isSyncRankedFirst(analysis)) return cheapSyncShare === undefined ? 'hiddenSync' : 'cheapSync';
  // A small compiled call is slow because of its fixed cost, so the text about many launches would be wrong.
  if (cures.some(({ code }) => code === 'compile-more')) return 'gpuIdle';
  const idleKey = IDLE_CALL_KEYS[pace];
  if (idleKey) return idleKey;
  if (lesson.kind === 'no-early-return' && lesson.cause === 'full-queue') return 'fullQueue';
  if (timer !== 'too-low' && run.submitMs.median > 0) return 'held';
  return run.timeline && (getKernelCount(analysis) ?? 0) > FEW_KERNELS ? 'queue' : 'asynchronous';
}

function chooseTimerKey({ timer }: Analysis, call: RunWording['call']): RunWording['timer'] {
  if (call === 'inconsistent' || call === 'noGpuWork' || call === 'tooShort') return call;
  return timer === 'too-low' ? 'tooLow' : timer;
}

function chooseEventsKey(analysis: Analysis, call: RunWording['call']): RunWording['events'] {
  const { breakdown, isAllGpuWork } = analysis;
  const busyMs = getGpuBusyMs(analysis);
  if (call === 'inconsistent' || call === 'noGpuWork') return call;
  if (hasFinding(analysis, 'missed-work')) return 'missedWork';
  if (hasFinding(analysis, 'output-differs')) return 'outputDiffers';
  if (hasFinding(analysis, 'shared-gpu')) return 'sharedGpu';
  if (hasFinding(analysis, 'profiled')) return 'profiled';
  if (call === 'tooShort') return busyMs ? 'gpuAlone' : 'tooShort';
  if (hasFinding(analysis, 'slow-tail')) return 'slowTail';
  if (isAllGpuWork) return 'work';
  return busyMs && breakdown && !isAlwaysBusy(breakdown) ? 'partlyIdle' : 'span';
}

/** The checklist is about timing. So a cure for slow kernels, such as TF32, is left to the profile, and a tip takes its card. */
function chooseCardKey(analysis: Analysis): CureKey {
  const [cure] = analysis.diagnosis.cures;
  if (cure && !CURES[cure.code].speedsKernels) return chooseCureKey(cure);
  const mode = getAutogradMode(analysis);
  if (mode === 'inference' && analysis.run.autograd?.training) return 'forgotEval';
  return mode ?? 'ifInference';
}

function chooseCoverKey(
  analysis: Analysis,
  call: RunWording['call'],
  timer: RunWording['timer'],
): RunWording['cover'] {
  if (call === 'inconsistent' || call === 'noGpuWork') return call;
  if (hasFinding(analysis, 'missed-work')) return 'missedWork';
  if (hasFinding(analysis, 'slow-tail')) return 'slowTail';
  if (call === 'cheapSync') return 'hiddenSync';
  if (call === 'hiddenSync' || call === 'blockingCopy' || call === 'tooShort') return call;
  if (Object.values(IDLE_CALL_KEYS).includes(call)) return 'gpuIdle';
  if (timer === 'tooLow') return 'timerLies';
  return timer === 'agrees' ? 'timerAgrees' : 'timerDiffers';
}

/** `laneCount` is the number of GPU streams that the picture shows. */
export function chooseRunWording(analysis: Analysis, laneCount: number): RunWording {
  const call = chooseCallKey(analysis, laneCount);
  const timer = chooseTimerKey(analysis, call);
  return {
    cover: chooseCoverKey(analysis, call, timer),
    call,
    timer,
    events: chooseEventsKey(analysis, call),
    card: chooseCardKey(analysis),
    cures: analysis.diagnosis.cures.filter(({ code }) => !CURES[code].speedsKernels).map(chooseCureKey),
  };
}
