// Checks a command's output paths before its work starts. No command may overwrite one of its own inputs, or a file
// of another kind than it writes.
import { existsSync, mkdtempSync, rmdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ExpectedError, UsageError } from '../common/errors';
import { createIoError, explainWriteErrors } from './file-errors';
import { FILE_KINDS, type FileKind } from './file-kinds';

export interface Target {
  path: string;
  kind: FileKind;
}

/** Tries a write in the nearest folder that exists. */
function checkWritable(path: string): void {
  let folder = dirname(path);
  while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  explainWriteErrors(path, () => rmdirSync(mkdtempSync(join(folder, '.write-test-'))));
}

/** Returns why the file at `path` must not be replaced, or undefined if it may be. */
async function findReasonToKeep({ path, kind }: Target, inputs: string[]): Promise<string | undefined> {
  const { description, recognizes } = FILE_KINDS[kind];
  const stats = explainWriteErrors(path, () => statSync(path, { throwIfNoEntry: false }));
  if (!stats) return undefined;
  if (!stats.isFile()) {
    const actual = stats.isDirectory() ? 'a folder' : 'a device';
    throw new ExpectedError(`Cannot write ${path}: it is ${actual}, not a file.`);
  }
  // Comparing inodes also catches an input that is reached through a link.
  const inputStats = inputs.filter(existsSync).map((input) => statSync(input));
  if (inputStats.some(({ dev, ino }) => dev === stats.dev && ino === stats.ino))
    return 'is an input of this command';
  try {
    return stats.size === 0 || (await recognizes(path)) ? undefined : `exists and is not ${description}`;
  } catch (error) {
    throw createIoError('read', path, error);
  }
}

export async function checkTargets(targets: Target[], inputs: string[] = []): Promise<void> {
  for (const [index, { path, kind }] of targets.entries()) {
    if (targets.findIndex((it) => it.path === path) < index) {
      throw new UsageError(`Two outputs would both be written to ${path}. Give them different names.`);
    }
    const reason = await findReasonToKeep({ path, kind }, inputs);
    if (reason)
      throw new ExpectedError(
        `${path} ${reason}, so it is not replaced. Choose another name, or move it away.`,
      );
    checkWritable(path);
  }
}
