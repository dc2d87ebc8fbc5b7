// Props files are stored data, so the keys of `words` that an earlier release had are renamed as they are read.
import { isJsonObject } from '../recording/file/json-values';

/** Old keys and today's, by group. In these groups, any other old key is today's in camel case. */
const RENAMED: Record<string, Record<string, string | string[]>> = {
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
  work: {},
};

/** The keys, by group, of advice that is no longer given. A file may still hold them, and no film reads them. */
const RETIRED: Record<string, string[]> = {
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
  turns: ['own-code'],
};

const dashed = (key: string) => key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** `path` is that of the key's group, such as "words.en.cures". */
export const isRetired = (path: string, key: string): boolean =>
  Object.entries(RETIRED).some(
    ([group, keys]) => path.endsWith(`.${group}`) && keys.map(dashed).includes(dashed(key)),
  );

/** `builtIn` is the same part of today's words. A text under a new key wins over one under an old key. */
export function renameOldKeys(own: unknown, builtIn: unknown, group = ''): unknown {
  if (!isJsonObject(own) || !isJsonObject(builtIn)) return own;
  const table = Object.hasOwn(RENAMED, group) ? RENAMED[group] : undefined;
  const entries = Object.entries(own).flatMap(([key, value]) => {
    const keys = table && !(key in builtIn) ? [table[key] ?? dashed(key)].flat() : [];
    if (!keys.some((it) => it in builtIn)) return [[key, renameOldKeys(value, builtIn[key], key)]];
    return keys.filter((it) => !(it in own)).map((it) => [it, value]);
  });
  return Object.fromEntries(entries);
}
