// Makes clean-ups run however the process ends: normally, on an error, or on a signal.
import type { ChildProcess } from 'node:child_process';
import { constants } from 'node:os';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const PARENT_CHECK_MS = 250;

const pendingCleanups = new Set<() => void>();

function runPendingCleanups(): void {
  for (const cleanup of [...pendingCleanups].reverse()) cleanup();
}

/**
 * Runs `work`, and then `cleanup`. Unlike `finally`, this also cleans up when process.exit() is called in the
 * middle, as it is on Ctrl-C. For that reason `cleanup` must be synchronous.
 */
export async function withCleanup<T>(cleanup: () => void, work: () => Promise<T>): Promise<T> {
  pendingCleanups.add(cleanup);
  process.off('exit', runPendingCleanups).on('exit', runPendingCleanups);
  try {
    return await work();
  } finally {
    pendingCleanups.delete(cleanup);
    cleanup();
  }
}

export function killProcess(child: ChildProcess, wholeGroup: boolean): void {
  if (child.pid === undefined) return;
  try {
    if (wholeGroup) process.kill(-child.pid, 'SIGKILL');
    else child.kill();
  } catch {
    // The process has already ended.
  }
}

function exitOnSignal(signal: NodeJS.Signals): void {
  console.error(`\nStopped by ${signal}.`);
  process.exit(128 + constants.signals[signal]);
}

/**
 * Turns the signals that would kill the process outright into an exit, so that clean-ups run and writes finish.
 * Call it after reading the input and before the first write: a handler cannot interrupt a long computation.
 */
export function exitOnSignals(): void {
  for (const signal of SIGNALS) process.off(signal, exitOnSignal).on(signal, exitOnSignal);
}

/** npm passes SIGTERM only to the shell that it started. So under npm, this process stops when its parent is gone. */
export function exitWithPackageManager(): void {
  if (process.env.npm_lifecycle_event === undefined) return;
  const parent = process.ppid;
  const watch = setInterval(() => {
    if (process.ppid === parent) return;
    clearInterval(watch);
    process.kill(process.pid, 'SIGTERM');
  }, PARENT_CHECK_MS).unref();
}
