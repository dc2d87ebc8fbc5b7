// A render works in a hidden folder beside its video. From there, a rename puts each finished file in place whole.
import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { dirname, extname, join } from 'node:path';
import { withCleanup } from '../system/cleanup';
import { explainWriteErrors } from '../system/file-errors';

/**
 * SIGKILL lets this process run no clean-up. So a shell waits until its pipe from this process closes, gives ffmpeg
 * a second to exit, and removes the folder. Returns the function that stops that shell.
 */
function startWatchdog(folder: string): () => void {
  if (process.platform === 'win32') return () => undefined;
  const shell = spawn('/bin/sh', ['-c', 'read -r _; sleep 1; rm -rf -- "$1"', 'watchdog', folder], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  shell.on('error', () => undefined).unref();
  if (shell.stdin instanceof Socket) shell.stdin.unref();
  return () => void shell.kill('SIGKILL');
}

/** Gives `work` the path of a draft video in a new folder, which is removed however the process ends. */
export async function withDraftFolder<T>(
  video: string,
  work: (draftVideo: string) => Promise<T>,
): Promise<T> {
  explainWriteErrors(video, () => mkdirSync(dirname(video), { recursive: true }));
  const folder = explainWriteErrors(video, () => mkdtempSync(join(dirname(video), '.gpu-timing-')));
  const stopWatchdog = startWatchdog(folder);
  function cleanUp() {
    rmSync(folder, { recursive: true, force: true, maxRetries: 5, retryDelay: 50 });
    stopWatchdog();
  }
  return withCleanup(cleanUp, () => work(join(folder, `draft${extname(video).toLowerCase()}`)));
}
