import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { FILE_KINDS } from '../system/file-kinds';

/** NAME.json as NAME.TAG.json. */
export function insertTag(path: string, tag: number | string): string {
  return join(dirname(path), basename(path).replace(/(\.[^.]+)?(\.gz)?$/, `.${tag}$&`));
}

/** Where the second measurement of a pair goes. */
export const makeVersusPath = (path: string) => insertTag(path, 'versus');

/** What follows NAME in the files of a pair or a sweep: versus, SIZE or SIZE.versus. */
const TAG = /^(?:versus|(\d+(?:\.\d+)?)(?:\.versus)?)$/;

const placeInRecording = z.object({
  samples: z.object({}),
  workload: z.object({ size: z.number().nullish() }),
  pair: z.object({ side: z.string() }).nullish(),
});

/** Whether the file holds the very size and side that its name says. */
function isTaggedRightly(path: string, tag: string): boolean {
  try {
    const { workload, pair } = placeInRecording.parse(JSON.parse(readFileSync(path, 'utf8')));
    const size = TAG.exec(tag)?.[1];
    return (!size || Number(size) === workload.size) && (!tag.endsWith('versus') || pair?.side === 'after');
  } catch {
    return false;
  }
}

/** The tags of the measurements that an earlier pair or sweep has left under the name `output`. */
export function findEarlierTags(output: string): string[] {
  const [start = '', end = ''] = basename(insertTag(output, '\0')).split('\0');
  return (existsSync(dirname(output)) ? readdirSync(dirname(output)) : [])
    .filter((name) => name.startsWith(start) && name.endsWith(end))
    .map((name) => name.slice(start.length, name.length - end.length))
    .filter((tag) => TAG.test(tag) && isTaggedRightly(insertTag(output, tag), tag));
}

/** The traces that go with those measurements. Any other NAME.1.json may be the user's own file. */
export async function findEarlierTraces(trace: string, tags: string[]): Promise<string[]> {
  const paths = [...new Set(['versus', ...tags])].map((tag) => insertTag(trace, tag));
  const areTraces = await Promise.all(paths.map((it) => FILE_KINDS.trace.recognises(it).catch(() => false)));
  return paths.filter((_, at) => areTraces[at]);
}
