import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { withCleanup } from '../system/cleanup';
import { writing } from '../system/file-errors';
import { removeIfOrphaned } from './watchdog';

export function removeFolder(folder: string): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 5, retryDelay: 50 });
}

/**
 * A hidden folder in `parent` that lasts as long as `work`, however the process ends: an exit hook removes it, or
 * after SIGKILL the watchdog does. Errors call it `name`.
 */
export async function withOwnFolder<T>(
  parent: string,
  name: string,
  work: (folder: string) => Promise<T>,
): Promise<T> {
  const folder = writing(name, () => mkdtempSync(join(parent, '.gpu-timing-')));
  const dismiss = removeIfOrphaned(folder);
  function cleanUp() {
    removeFolder(folder);
    dismiss();
  }
  return withCleanup(cleanUp, () => work(folder));
}
