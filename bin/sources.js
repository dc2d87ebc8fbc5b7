import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const ROOT = dirname(import.meta.dirname);
export const BUILDS = join(ROOT, 'dist');

/** An editor's lock file, such as `.#main.ts`, is no source, and may be a link to nothing. */
const SOURCE_NAME = /^[^.].*\.([jt]sx?|json)$/;

/**
 * @param {string} folder
 * @returns {string[]}
 */
function listSources(folder) {
  return readdirSync(join(ROOT, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) return listSources(path);
    return SOURCE_NAME.test(entry.name) ? [path] : [];
  });
}

/** The folder for the build of today's sources. It is named by their hash, so a stale build is never found. */
export function locateBuild() {
  const hash = createHash('sha1');
  for (const path of ['package.json', 'tsconfig.json', 'bin/build.js', ...listSources('src').sort()]) {
    hash.update(`\0${path}\0`).update(readFileSync(`${ROOT}/${path}`));
  }
  return join(BUILDS, hash.digest('hex').slice(0, 16));
}
