// Saves copies of files under names such as 2026-03-01T14-30-00Z.timings.json. The same content is saved only once.
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { explainWriteErrors, getErrorCode } from './file-errors';
import { writeFileAtomically } from './write-file';

export interface FileContent {
  path: string;
  content: Uint8Array;
}

const DATED_NAME = /^\d{4}-\d\d-\d\dT\d\d-\d\d-\d\dZ/;

/** The original may itself have a dated name in `folder`. It does not count, since it is about to be replaced. */
function findIdenticalCopy(folder: string, { path: original, content }: FileContent): string | undefined {
  const originalInode = statSync(original, { throwIfNoEntry: false })?.ino;
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => DATED_NAME.test(name)) : [];
  return names
    .map((name) => join(folder, name))
    .find((path) => {
      const stats = lstatSync(path, { throwIfNoEntry: false });
      const mayBeIdentical = stats?.isFile() && stats.size === content.length && stats.ino !== originalInode;
      return mayBeIdentical && readFileSync(path).equals(content);
    });
}

/** Creates an empty file, so that no other command takes its name. The date is first, so the glob NAME.* skips it. */
function reserveDatedPath(folder: string, name: string, date: Date): string {
  const stamp = date.toISOString().replace(/\.\d+/, '').replaceAll(':', '-');
  mkdirSync(folder, { recursive: true });
  for (let number = 1; ; number++) {
    const path = join(folder, number === 1 ? `${stamp}.${name}` : `${stamp}-${number}.${name}`);
    try {
      writeFileSync(path, '', { flag: 'wx' });
      return path;
    } catch (error) {
      if (getErrorCode(error) !== 'EEXIST') throw error;
    }
  }
}

/** Returns the path of the new copy, or of an earlier one that has the same content. */
export function saveDatedCopy(folder: string, file: FileContent, date: Date): string {
  const identicalCopy = explainWriteErrors(folder, () => findIdenticalCopy(folder, file));
  if (identicalCopy) return identicalCopy;
  const path = explainWriteErrors(folder, () => reserveDatedPath(folder, basename(file.path), date));
  try {
    writeFileAtomically(path, file.content);
  } catch (error) {
    rmSync(path, { force: true });
    throw error;
  }
  return path;
}
