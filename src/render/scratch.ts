import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { withCleanup } from '../system/cleanup';
import { fileError } from '../system/file-errors';

const TEMP_VARIABLE = process.platform === 'win32' ? 'TEMP' : 'TMPDIR';

export function removeFolder(folder: string): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 5, retryDelay: 50 });
}

/** Makes one folder the temporary folder of Remotion and the browser too, so that removing it leaves nothing. */
export async function withScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const usual = tmpdir();
  let folder: string;
  try {
    folder = mkdtempSync(join(usual, 'gpu-timing-'));
  } catch (error) {
    throw fileError('write', `to the temporary folder ${usual}`, error);
  }
  process.env[TEMP_VARIABLE] = folder;
  return withCleanup(
    () => {
      process.env[TEMP_VARIABLE] = usual;
      removeFolder(folder);
    },
    () => work(folder),
  );
}
