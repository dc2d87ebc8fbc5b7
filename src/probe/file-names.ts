// Names the files of a pair or a sweep, such as timings.versus.json, and finds those of an earlier recording.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { FILE_KINDS } from '../system/file-kinds';

/** Turns NAME.json into NAME.TAG.json. */
export function insertTag(path: string, tag: number | string): string {
  return join(dirname(path), basename(path).replace(/(\.[^.]+)?(\.gz)?$/, `.${tag}$&`));
}

/** Where the second measurement of a pair goes. */
export const makeVersusPath = (path: string) => insertTag(path, 'versus');

/** The tag of a file of a pair or a sweep: "versus", a size such as "64", or "64.versus". */
const TAG = /^(?:versus|(\d+(?:\.\d+)?)(?:\.versus)?)$/;

const sizeAndSide = z.object({
  samples: z.object({}),
  workload: z.object({ size: z.number().nullish() }),
  pair: z.object({ side: z.string() }).nullish(),
});

/** Whether the file holds the very size and side that its name says. */
function matchesTag(path: string, tag: string): boolean {
  try {
    const { workload, pair } = sizeAndSide.parse(JSON.parse(readFileSync(path, 'utf8')));
    const size = TAG.exec(tag)?.[1];
    return (!size || Number(size) === workload.size) && (!tag.endsWith('versus') || pair?.side === 'after');
  } catch {
    return false;
  }
}

/** The tags of the measurements that an earlier pair or sweep has left under the name `output`. */
export function findEarlierTags(output: string): string[] {
  // No file name holds a zero byte, so it marks the place of the tag.
  const [start = '', end = ''] = basename(insertTag(output, '\0')).split('\0');
  return (existsSync(dirname(output)) ? readdirSync(dirname(output)) : [])
    .filter((name) => name.startsWith(start) && name.endsWith(end))
    .map((name) => name.slice(start.length, name.length - end.length))
    .filter((tag) => TAG.test(tag) && matchesTag(insertTag(output, tag), tag));
}

/** The traces that go with those measurements. Any other NAME.1.json may be the user's own file. */
export async function findEarlierTraces(trace: string, tags: string[]): Promise<string[]> {
  const paths = [...new Set(['versus', ...tags])].map((tag) => insertTag(trace, tag));
  const areTraces = await Promise.all(paths.map((it) => FILE_KINDS.trace.recognizes(it).catch(() => false)));
  return paths.filter((_, at) => areTraces[at]);
}
