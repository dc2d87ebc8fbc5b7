// Names the folder of a build after the hash of its sources, so that a stale build is never found.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';

export const ROOT = dirname(import.meta.dirname);
export const BUILDS = join(ROOT, 'dist');

/** This leaves out hidden files. An editor's lock file, such as `.#main.ts`, may be a link to nothing. */
const SOURCE_NAME = /^[^.].*\.([jt]sx?|json)$/;

/** Returns the folder for the build of the current sources, whether or not it exists yet. */
export function locateBuild() {
  const sources = readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((path) => SOURCE_NAME.test(basename(path)))
    .map((path) => `src/${path.replaceAll(sep, '/')}`);
  const hash = createHash('sha1');
  for (const path of ['package.json', 'tsconfig.json', 'bin/build.js', ...sources.sort()]) {
    hash.update(`\0${path}\0`).update(readFileSync(join(ROOT, path)));
  }
  return join(BUILDS, hash.digest('hex').slice(0, 16));
}
