// Chooses the texts in which the profile film names the bottleneck that the diagnosis found.
import type { Bottleneck } from '../analysis/bottleneck';
import type { Words } from '../words';
import type { ProfileStory } from './profile';
import { IDLE_CALL_KEYS, type RunWording } from './run-wording';

/** For these bottlenecks, the profile film uses the explainer's texts. */
const EXPLAINER_KEYS: Partial<Record<Bottleneck, RunWording['call']>> = {
  ...IDLE_CALL_KEYS,
  unclear: 'gpuIdle',
  'no-gpu': 'noGpuWork',
  launch: 'tooShort',
};

export function pickPaceTexts({ diagnosis, run }: ProfileStory, words: Words) {
  const { pace, main, isWaitingForLoader } = diagnosis;
  if (isWaitingForLoader) return words.profile.call.loader;
  // The explainer's texts speak of a call, and a script has steps.
  if (run?.script && pace !== 'gpu') return words.profile.call.idleStep;
  if (main?.code === 'hidden-sync' && pace !== 'host-work')
    return run?.script ? words.profile.call.syncInStep : words.call.hiddenSync;
  const explainerKey = EXPLAINER_KEYS[pace];
  if (explainerKey) return words.call[explainerKey];
  return words.profile.call[pace === 'set-up' ? 'setUp' : 'gpu'];
}
