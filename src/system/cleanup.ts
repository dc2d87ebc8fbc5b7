// What must happen however the process ends: on return, on an error, or on a signal.
import type { ChildProcess } from 'node:child_process';
import { constants } from 'node:os';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const PARENT_CHECK_MS = 250;

const pending = new Set<() => void>();

function runPending(): void {
  for (const cleanup of [...pending].reverse()) cleanup();
}

/**
 * Runs `work`, then `cleanup`, also when the process exits in the middle: Remotion calls process.exit() on
 * Ctrl-C, which skips `finally`. `cleanup` must be synchronous.
 */
export async function withCleanup<T>(cleanup: () => void, work: () => Promise<T>): Promise<T> {
  pending.add(cleanup);
  process.off('exit', runPending).on('exit', runPending);
  try {
    return await work();
  } finally {
    pending.delete(cleanup);
    cleanup();
  }
}

export function killProcess(child: ChildProcess, wholeGroup: boolean): void {
  if (child.pid === undefined) return;
  try {
    if (wholeGroup) process.kill(-child.pid, 'SIGKILL');
    else child.kill();
  } catch {
    // It has already gone.
  }
}

function stopBy(signal: NodeJS.Signals): void {
  console.error(`\nStopped by ${signal}.`);
  process.exit(128 + constants.signals[signal]);
}

/**
 * Turns the signals that would kill the process outright into an exit, so that clean-ups run and writes finish.
 * Call it after reading the input and before the first write: a handler cannot interrupt a long computation.
 */
export function exitOnSignals(): void {
  for (const signal of SIGNALS) process.off(signal, stopBy).on(signal, stopBy);
}

/** npm passes SIGTERM only to the shell that it started. This process stops itself once that parent is gone. */
export function exitWithPackageManager(): void {
  if (process.env.npm_lifecycle_event === undefined) return;
  const parent = process.ppid;
  const watch = setInterval(() => {
    if (process.ppid === parent) return;
    clearInterval(watch);
    process.kill(process.pid, 'SIGTERM');
  }, PARENT_CHECK_MS).unref();
}
