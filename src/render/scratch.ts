import { createHash } from 'node:crypto';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { withCleanup } from '../system/cleanup';
import { errorCode, fileError } from '../system/file-errors';
import { removeIfOrphaned } from './watchdog';

const TEMP_VARIABLE = process.platform === 'win32' ? 'TEMP' : 'TMPDIR';

export function removeFolder(folder: string): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 5, retryDelay: 50 });
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) !== 'ESRCH';
  }
}

/** Its name tells its machine and process, by which those that killed renders left are known and removed. */
function makeOwnFolder(parent: string): string {
  const prefix = `.gpu-timing-${createHash('sha1').update(hostname()).digest('hex').slice(0, 4)}-`;
  const folder = mkdtempSync(join(parent, `${prefix}${process.pid}-`));
  try {
    for (const name of readdirSync(parent).filter((it) => it.startsWith(prefix))) {
      if (!isRunning(parseInt(name.slice(prefix.length)))) removeFolder(join(parent, name));
    }
  } catch {
    // Another user's is not ours to remove.
  }
  return folder;
}

/** A hidden folder in `parent` that lasts as long as `work`, however the process ends. Errors call it `name`. */
export async function withOwnFolder<T>(
  parent: string,
  name: string,
  work: (folder: string) => Promise<T>,
): Promise<T> {
  let folder: string;
  try {
    folder = makeOwnFolder(parent);
  } catch (error) {
    throw fileError('write', name, error);
  }
  const dismiss = removeIfOrphaned(folder);
  return withCleanup(
    () => {
      removeFolder(folder);
      dismiss();
    },
    () => work(folder),
  );
}

/** Makes one folder the temporary folder of Remotion and the browser too, so that removing it leaves nothing. */
export async function withScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const usual = tmpdir();
  return withOwnFolder(usual, `to the temporary folder ${usual}`, async (folder) => {
    process.env[TEMP_VARIABLE] = folder;
    try {
      return await work(folder);
    } finally {
      process.env[TEMP_VARIABLE] = usual;
    }
  });
}
