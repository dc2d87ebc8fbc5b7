// Lets one command at a time replace files in a folder. The Python probe takes the same lock, in files.py.
import { mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { explainWriteErrors } from './file-errors';

/** A lock is held for a few copies and renames, so one that lasts this long was left by a killed process. */
const PATIENCE_MS = 5000;
const POLL_MS = 20;

/** Locks the folder of `path`. It is synchronous, because a stopped tuning saves its trials in an exit hook. */
export function withFolderLock(path: string, work: () => void): void {
  const lock = join(dirname(path), '.gpu-timing.lock');
  // With `recursive`, mkdir returns nothing where the folder is there already.
  const isTaken = () => !explainWriteErrors(path, () => mkdirSync(lock, { recursive: true }));
  for (let waited = 0; waited < PATIENCE_MS && isTaken(); waited += POLL_MS)
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MS);
  try {
    work();
  } finally {
    rmSync(lock, { recursive: true, force: true });
  }
}
