// SIGKILL runs no clean-up, so a shell waits for this process's end of a pipe to close, and cleans up then.
// Windows needs none for the browser, which it ends with its parent.
import { type ChildProcess, spawn } from 'node:child_process';
import { Socket } from 'node:net';
import { killProcess } from '../system/cleanup';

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

/** Ends `child`, and the process group that it leads, when this process exits or is killed. */
export function endWithUs(child: ChildProcess): void {
  const dismiss = onOurDeath('kill -s KILL -- "-$1"', String(child.pid));
  const kill = () => killProcess(child, process.platform !== 'win32');
  // This runs before the other exit hooks, since a program must stop before its files are removed.
  process.prependListener('exit', kill);
  child.once('close', dismiss).once('close', () => process.off('exit', kill));
}

/** Waits a second first, so that the programs which write to the folder have ended. */
export function removeIfOrphaned(folder: string): () => void {
  return onOurDeath('sleep 1; rm -rf -- "$1"', folder);
}
