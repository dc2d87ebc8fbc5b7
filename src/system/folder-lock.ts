// Lets one command at a time replace files in a folder. The Python probe takes the same lock, in files.py.
import { mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { explainWriteErrors } from './file-errors';

/** A lock is held only for a few copies and renames. One that lasts this long was left by a killed process. */
const STALE_LOCK_MS = 5000;
const POLL_MS = 20;

const sleepSync = (ms: number) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

/** Locks the folder of `path`. It is synchronous, because a stopped `--tune` saves its trials in an exit hook. */
export function withFolderLock(path: string, work: () => void): void {
  const lock = join(dirname(path), '.gpu-timing.lock');
  // The lock is a folder. With `recursive`, mkdir returns undefined if that folder already exists.
  const tryToLock = () => explainWriteErrors(path, () => mkdirSync(lock, { recursive: true })) !== undefined;
  for (let waited = 0; waited < STALE_LOCK_MS && !tryToLock(); waited += POLL_MS) sleepSync(POLL_MS);
  try {
    work();
  } finally {
    rmSync(lock, { recursive: true, force: true });
  }
}
