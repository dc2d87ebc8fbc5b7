import { existsSync, mkdtempSync, rmdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ExpectedError, UsageError } from '../common/errors';
import { createFileError, explainWriteErrors } from './file-errors';
import { FILE_KINDS, type FileKind } from './file-kinds';

export interface Target {
  path: string;
  kind: FileKind;
}

/** Tries a write in the nearest folder that exists, so that a bad path fails before the work and not after it. */
function checkWritable(path: string): void {
  let folder = dirname(path);
  while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  explainWriteErrors(path, () => rmdirSync(mkdtempSync(join(folder, '.write-test-'))));
}

/** Why the file that is at `path` must stay, if it must. */
async function reasonToKeep({ path, kind }: Target, inputs: string[]): Promise<string | undefined> {
  const { description, recognises } = FILE_KINDS[kind];
  const stats = explainWriteErrors(path, () => statSync(path, { throwIfNoEntry: false }));
  if (!stats) return undefined;
  const what = stats.isDirectory() ? 'a folder' : 'a device';
  if (!stats.isFile()) throw new ExpectedError(`Cannot write ${path}: it is ${what}, not a file.`);
  const read = inputs.filter(existsSync).map((input) => statSync(input));
  if (read.some(({ dev, ino }) => dev === stats.dev && ino === stats.ino))
    return 'is an input of this command';
  try {
    return stats.size === 0 || (await recognises(path)) ? undefined : `exists and is not ${description}`;
  } catch (error) {
    throw createFileError('read', path, error);
  }
}

/** Before any work: no command writes over one of its inputs, or over a file of another kind than it writes. */
export async function checkTargets(targets: Target[], inputs: string[] = []): Promise<void> {
  for (const [index, { path, kind }] of targets.entries()) {
    if (targets.findIndex((it) => it.path === path) < index) {
      throw new UsageError(`Two outputs would both be written to ${path}. Give them different names.`);
    }
    const reason = await reasonToKeep({ path, kind }, inputs);
    if (reason)
      throw new ExpectedError(
        `${path} ${reason}, so it is not replaced. Choose another name, or move it away.`,
      );
    checkWritable(path);
  }
}
