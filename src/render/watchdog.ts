// SIGKILL runs no clean-up, so a shell waits for this process's end of a pipe to close, and cleans up then.
// Windows needs none for the browser, which it ends with its parent.
import { type ChildProcess, spawn } from 'node:child_process';
import { Socket } from 'node:net';

/** Runs `command` if this process dies. Returns the function that calls that off. */
function onOurDeath(command: string, argument: string): () => void {
  if (process.platform === 'win32') return () => undefined;
  const shell = spawn('/bin/sh', ['-c', `read -r _; ${command}`, 'watchdog', argument], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  shell.on('error', () => undefined).unref();
  if (shell.stdin instanceof Socket) shell.stdin.unref();
  return () => void shell.kill('SIGKILL');
}

/** `child` must lead a process group, which goes with it. */
export function killIfOrphaned(child: ChildProcess): void {
  if (child.pid) child.once('close', onOurDeath('kill -s KILL -- "-$1"', String(child.pid)));
}

/** Waits a second first, so that the programs which write to the folder have ended. */
export function removeIfOrphaned(folder: string): () => void {
  return onOurDeath('sleep 1; rm -rf -- "$1"', folder);
}
