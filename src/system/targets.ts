import { existsSync, mkdtempSync, rmdirSync, type Stats, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ExpectedError, UsageError } from '../common/errors';
import { fileError } from './file-errors';
import { FILE_KINDS, type FileKind } from './file-kinds';

export interface Target {
  path: string;
  kind: FileKind;
}

/** Fails now where writing would fail after the work. Leaves nothing behind. */
function checkWritable(path: string): Stats | undefined {
  let folder = dirname(path);
  while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  let existing;
  try {
    existing = statSync(path, { throwIfNoEntry: false });
    rmdirSync(mkdtempSync(join(folder, '.write-test-')));
  } catch (error) {
    throw fileError('write', path, error);
  }
  if (existing && !existing.isFile()) {
    throw new ExpectedError(
      `Cannot write ${path}: it is ${existing.isDirectory() ? 'a folder' : 'a device'}, not a file.`,
    );
  }
  return existing;
}

function isSameFile(input: string, { dev, ino }: Stats): boolean {
  const stats = existsSync(input) ? statSync(input) : undefined;
  return stats?.dev === dev && stats.ino === ino;
}

/** Before any work: no command writes over one of its inputs, or over a file of another kind than it writes. */
export async function checkTargets(targets: Target[], inputs: string[] = []): Promise<void> {
  for (const [index, { path, kind }] of targets.entries()) {
    const { description, recognises } = FILE_KINDS[kind];
    if (targets.findIndex((it) => it.path === path) < index) {
      throw new UsageError(`Two outputs would both be written to ${path}. Give them different names.`);
    }
    const existing = checkWritable(path);
    if (!existing) continue;
    if (inputs.some((input) => isSameFile(input, existing))) {
      throw new ExpectedError(
        `${path} is an input of this command, so it is not replaced. Choose another name.`,
      );
    }
    const isOurs = await Promise.resolve(existing.size === 0 || recognises(path)).catch((error: unknown) => {
      throw fileError('read', path, error);
    });
    if (!isOurs) {
      throw new ExpectedError(
        `${path} exists and is not ${description}, so it is not replaced. Choose another name, or move it away.`,
      );
    }
  }
}
