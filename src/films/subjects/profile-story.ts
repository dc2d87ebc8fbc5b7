// Which lines the profile says. The diagnosis has found the cause, and these only choose the words for it.
import { sum } from 'd3-array';
import type { SlowCause } from '../../measurement/analysis/findings/slow-work';
import type { Pace } from '../../measurement/analysis/pace';
import type { Words } from '../../words';
import type { ProfileSubject } from './profile';
import { IDLE_STORIES } from './run-story';

const OTHER_PACES = {
  ...IDLE_STORIES,
  unclear: 'gpuIdle',
  'no-gpu': 'noGpuWork',
  launch: 'tooShort',
} as const;

/** With the GPU idle for this share of the call, its own work hardly matters. */
const MOSTLY_IDLE = 0.8;

/** The finding that the first cure answers. */
const curedWaste = ({ diagnosis: { waste, cures } }: ProfileSubject) =>
  waste.find(({ cure }) => cure && cure.code === cures[0]?.code);

export function paceLinesOf(subject: ProfileSubject, words: Words) {
  const { pace } = subject.diagnosis;
  const stories: Partial<Record<Pace, (typeof OTHER_PACES)[keyof typeof OTHER_PACES]>> = OTHER_PACES;
  const story =
    curedWaste(subject)?.code === 'hidden-sync' && pace !== 'host-work' ? 'hiddenSync' : stories[pace];
  const isLoading = ['loader-workers', 'faster-loader'].includes(subject.diagnosis.cures[0]?.code ?? '');
  if (pace === 'host-work' && isLoading) return words.profile.call.loader;
  if (story) return words.call[story];
  return words.profile.call[pace === 'set-up' ? 'setUp' : 'gpu'];
}

/** What is to be said of the GPU's own work. `share` is of the GPU's time. */
export interface WorkFact {
  key: keyof Words['profile']['work'];
  share: number;
}

export function workFactOf(subject: ProfileSubject): WorkFact {
  const { diagnosis, operators, breakdown } = subject;
  const [first] = diagnosis.cures;
  const shareOf = (...names: string[]) => sum(operators, (it) => (names.includes(it.name) ? it.share : 0));
  const copying = shareOf('uploads', 'read-backs');
  const slow = diagnosis.waste.find(({ code }) => code === 'slow-op');
  const share = operators[0]?.share ?? 0;
  if (breakdown.idleShare > MOSTLY_IDLE && diagnosis.pace !== 'set-up') return { key: 'little', share };
  if (first?.code === 'pin-memory' && copying > 0) return { key: 'pageable', share: copying };
  if (first?.code === 'kv-cache') return { key: 'noCache', share };
  return slow
    ? { key: slow.cause as SlowCause, share: slow.share ?? 0 }
    : { key: subject.stepPhases ? 'step' : 'plain', share };
}

export type MainFact =
  'work' | 'line' | 'anomaly' | 'launches' | 'idle' | 'sync' | 'slowTail' | 'noGpuWork' | 'setUp';

/** The fact that the cover opens on. */
export function mainFactOf(subject: ProfileSubject): MainFact {
  const { diagnosis, slowTail, operators } = subject;
  const { pace, line, waste } = diagnosis;
  if (pace === 'no-gpu') return 'noGpuWork';
  if (pace === 'set-up') return 'setUp';
  if (slowTail) return 'slowTail';
  if (waste.some(({ code }) => code === 'debug-mode')) return 'anomaly';
  if (line && (pace === 'host-work' || pace === 'waits')) return 'line';
  if (pace === 'launches' && diagnosis.cures[0]?.code !== 'compile-more') return 'launches';
  if (pace in OTHER_PACES) return 'idle';
  const isSync = curedWaste(subject)?.code === 'hidden-sync' && workFactOf(subject).key !== 'pageable';
  if (isSync) return 'sync';
  return operators.length > 0 ? 'work' : 'idle';
}
