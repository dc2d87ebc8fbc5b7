import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { dirname, extname, join } from 'node:path';
import { withCleanup } from '../system/cleanup';
import { explainWriteErrors } from '../system/file-errors';

/**
 * SIGKILL runs no clean-up, so a shell waits for this process's end of a pipe to close, and removes the folder
 * then. It first gives the encoder a second to end. Returns the function that calls this off.
 */
function removeIfOrphaned(folder: string): () => void {
  if (process.platform === 'win32') return () => undefined;
  const shell = spawn('/bin/sh', ['-c', 'read -r _; sleep 1; rm -rf -- "$1"', 'watchdog', folder], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  shell.on('error', () => undefined).unref();
  if (shell.stdin instanceof Socket) shell.stdin.unref();
  return () => void shell.kill('SIGKILL');
}

/**
 * Gives `work` a path in a hidden folder beside the video, from where a rename puts a file in place whole.
 * The folder goes however the process ends.
 */
export async function withDraftFolder<T>(
  video: string,
  work: (draftVideo: string) => Promise<T>,
): Promise<T> {
  explainWriteErrors(video, () => mkdirSync(dirname(video), { recursive: true }));
  const folder = explainWriteErrors(video, () => mkdtempSync(join(dirname(video), '.gpu-timing-')));
  const dismissWatchdog = removeIfOrphaned(folder);
  function cleanUp() {
    rmSync(folder, { recursive: true, force: true, maxRetries: 5, retryDelay: 50 });
    dismissWatchdog();
  }
  return withCleanup(cleanUp, () => work(join(folder, `draft${extname(video).toLowerCase()}`)));
}
