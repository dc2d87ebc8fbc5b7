// Which lines the profile says. The diagnosis has found the cause, and these only choose the words for it.
import { sum } from 'd3-array';
import { findFinding } from '../analysis/findings';
import type { Bottleneck } from '../analysis/bottleneck';
import type { Words } from '../words';
import type { ProfileStory } from './profile';
import { IDLE_CALL_KEYS } from './run-wording';

const OTHER_PACES: Partial<Record<Bottleneck, keyof Omit<Words['call'], 'title'>>> = {
  ...IDLE_CALL_KEYS,
  unclear: 'gpuIdle',
  'no-gpu': 'noGpuWork',
  launch: 'tooShort',
};

const waitsForLoader = ({ waste }: ProfileStory['diagnosis']) =>
  findFinding(waste, 'gpu-idle')?.reason.startsWith('loader');

export function pickPaceTexts({ diagnosis }: ProfileStory, words: Words) {
  const { pace, main } = diagnosis;
  if (waitsForLoader(diagnosis)) return words.profile.call.loader;
  const story = main?.code === 'hidden-sync' && pace !== 'host-work' ? 'hiddenSync' : OTHER_PACES[pace];
  return story ? words.call[story] : words.profile.call[pace === 'set-up' ? 'setUp' : 'gpu'];
}

/** What is to be said of the GPU's own work. `share` is of the GPU's time. */
export interface WorkWording {
  key: keyof Words['profile']['work'];
  share: number;
}

export function chooseWorkWording({ diagnosis, operators, stepPhases }: ProfileStory): WorkWording {
  const { main, waste, idles, pace } = diagnosis;
  const copying = sum(operators, (it) => (['uploads', 'read-backs'].includes(it.name) ? it.share : 0));
  const top = operators[0]?.share ?? 0;
  if (diagnosis.cures[0]?.code === 'keep-weights') return { key: 'weights', share: copying };
  if (idles === 'mostly' && pace !== 'set-up') return { key: 'little', share: top };
  if (main?.cure?.code === 'pin-memory' && copying > 0) return { key: 'pageable', share: copying };
  // The act "call" tells of these three. Any other waste has lines in `profile.work`, by its code or its cause.
  const told = waste.find(
    (it) => it.code !== 'debug-mode' && it.code !== 'gpu-idle' && it.code !== 'hidden-sync',
  );
  if (!told) return { key: stepPhases ? 'step' : 'plain', share: top };
  return { key: told.code === 'slow-op' ? told.cause : told.code, share: told.share ?? top };
}

export type ProfileCoverKey =
  keyof Words['profile']['covers'] | 'work' | 'idle' | 'sync' | 'slowTail' | 'noGpuWork';

/** The fact that the cover opens on. */
export function chooseCoverKey(subject: ProfileStory): ProfileCoverKey {
  const { diagnosis, slowTail, operators } = subject;
  const { pace, line, waste, main } = diagnosis;
  if (pace === 'no-gpu') return 'noGpuWork';
  if (pace === 'set-up') return 'setUp';
  if (slowTail) return 'slowTail';
  if (findFinding(waste, 'debug-mode')) return 'anomaly';
  if (chooseWorkWording(subject).key === 'weights') return 'work';
  if (waitsForLoader(diagnosis)) return 'loader';
  if (line && (pace === 'host-work' || pace === 'waits')) return 'line';
  if (findFinding(waste, 'gpu-idle')?.reason === 'kernels') return 'launches';
  if (pace in OTHER_PACES) return 'idle';
  if (main?.code === 'hidden-sync' && chooseWorkWording(subject).key !== 'pageable') return 'sync';
  return operators.length > 0 ? 'work' : 'gpu';
}
