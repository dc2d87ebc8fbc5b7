// Props files are stored data, so the keys of `words` that an earlier release had are renamed as they are read.
import { isFields } from '../measurement/formats/fields';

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
    hostWork: 'prepare-ahead',
    forgotNoGrad: 'no-grad',
    forgotBoth: 'eval-no-grad',
    fullQueue: 'compile',
    copy: 'move-less',
    tooShort: 'batch-calls',
  },
  caveats: {
    inconsistent: 'inconsistent-clocks',
    wallClock: 'missed-work',
  },
  work: {},
};

const dashed = (key: string) => key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** `builtIn` is the same part of today's words. A text under a new key wins over one under an old key. */
export function withTodaysKeys(own: unknown, builtIn: unknown, group = ''): unknown {
  if (!isFields(own) || !isFields(builtIn)) return own;
  const table = Object.hasOwn(RENAMED, group) ? RENAMED[group] : undefined;
  const entries = Object.entries(own).flatMap(([key, value]) => {
    const keys = table && !(key in builtIn) ? [table[key] ?? dashed(key)].flat() : [];
    if (!keys.some((it) => it in builtIn)) return [[key, withTodaysKeys(value, builtIn[key], key)]];
    return keys.filter((it) => !(it in own)).map((it) => [it, value]);
  });
  return Object.fromEntries(entries);
}
