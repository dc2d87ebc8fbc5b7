import { spawn } from 'node:child_process';
import { Socket } from 'node:net';

/**
 * SIGKILL runs no clean-up, so a shell waits for this process's end of a pipe to close, and removes the folder
 * then. It first gives the encoder a second to end. Returns the function that calls this off.
 */
export function removeIfOrphaned(folder: string): () => void {
  if (process.platform === 'win32') return () => undefined;
  const shell = spawn('/bin/sh', ['-c', 'read -r _; sleep 1; rm -rf -- "$1"', 'watchdog', folder], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  shell.on('error', () => undefined).unref();
  if (shell.stdin instanceof Socket) shell.stdin.unref();
  return () => void shell.kill('SIGKILL');
}
