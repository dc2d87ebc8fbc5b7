// A saved props file may use keys of `words` that an earlier release had. This file renames or excuses them.
import { isJsonObject } from '../common/json-values';

/**
 * For each group, the old keys and the keys that replace them. Any other old key of these groups only changed its
 * case: "noGrad", for example, is now "no-grad".
 */
const RENAMED_KEYS: Record<string, Record<string, string | string[]>> = {
  cures: {
    inconsistent: 'measure-again',
    noGpuWork: 'move-to-gpu',
    missedWork: 'wait-stream',
    badOutput: ['find-race', 'check-inputs'],
    launchBlocking: 'unset-launch-blocking',
    sharedGpu: 'free-gpu',
    profiled: 'no-profiler',
    slowTail: 'find-stall',
    hiddenSync: 'remove-sync',
    gradScaler: 'fused-optimizer',
    pageableCopy: 'pin-memory',
    launches: 'cuda-graph',
    forgotNoGrad: 'no-grad',
    forgotBoth: 'eval-no-grad',
    fullQueue: 'compile',
  },
  caveats: {
    inconsistent: 'inconsistent-clocks',
    wallClock: 'missed-work',
  },
  labels: { running: 'stillQueued', atLeast: 'roughly' },
  work: {},
};

/** For each group, the keys of texts that are no longer shown. A file may still hold them, and no film reads them. */
const RETIRED_KEYS: Record<string, string[]> = {
  cures: [
    'batch-calls',
    'compile-the-rest',
    'fewer-casts',
    'find-fallback',
    'fixed-shapes',
    'move-less',
    'prepare-ahead',
    'reduce-overhead',
    'runtime-argument',
    'sync-library',
    'host-work',
    'copy',
    'too-short',
  ],
  'cure.comments': [
    'cpuOnly',
    'eachInput',
    'warmUp',
    'ifJax',
    'namesBreak',
    'namesObstacle',
    'noShape',
    'pinnedInput',
    'rowsApart',
  ],
  'bits.labels': ['tflops', 'numbersASecond'],
  turns: ['own-code'],
  labels: ['medianIs', 'meanIs'],
  evidence: ['warmUp', 'off', 'kernels'],
  comments: ['drain'],
  readings: ['oneLine'],
};

const toKebabCase = (key: string) => key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** `groupPath` is the path of the key's group, such as "words.en.cures". */
export function isRetired(groupPath: string, key: string): boolean {
  return Object.entries(RETIRED_KEYS).some(
    ([group, keys]) => groupPath.endsWith(`.${group}`) && keys.map(toKebabCase).includes(toKebabCase(key)),
  );
}

/** Lists the keys that replace an old key. The list is empty if the key is not an old one. */
function listNewKeys(key: string, group: string, builtIn: object): string[] {
  if (!Object.hasOwn(RENAMED_KEYS, group) || key in builtIn) return [];
  const newKeys = [RENAMED_KEYS[group]?.[key] ?? toKebabCase(key)].flat();
  return newKeys.some((it) => it in builtIn) ? newKeys : [];
}

/** Renames the old keys in the author's texts. `builtIn` is the same group of today's texts. */
export function renameOldKeys(own: unknown, builtIn: unknown, group = ''): unknown {
  if (!isJsonObject(own) || !isJsonObject(builtIn)) return own;
  const entries = Object.entries(own).flatMap(([key, value]) => {
    const newKeys = listNewKeys(key, group, builtIn);
    if (newKeys.length === 0) return [[key, renameOldKeys(value, builtIn[key], key)]];
    // If the author has a text under the new key too, that one wins.
    return newKeys.filter((newKey) => !(newKey in own)).map((newKey) => [newKey, value]);
  });
  return Object.fromEntries(entries);
}
