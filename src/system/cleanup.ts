import { constants } from 'node:os';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const PARENT_CHECK_MS = 250;

const pending = new Set<() => void>();
let uninterruptible: Promise<unknown> | undefined;

function runPending(): void {
  for (const cleanup of [...pending].reverse()) cleanup();
}

/** Call after starting a program with an exit listener of its own: it must stop before its files are removed. */
export function cleanUpLast(): void {
  process.off('exit', runPending).on('exit', runPending);
}

/**
 * Runs `work`, then `cleanup`, also when the process exits in the middle: Remotion calls process.exit() on
 * Ctrl-C, which skips `finally`. `cleanup` must be synchronous.
 */
export async function withCleanup<T>(cleanup: () => void, work: () => Promise<T>): Promise<T> {
  pending.add(cleanup);
  cleanUpLast();
  try {
    return await work();
  } finally {
    pending.delete(cleanup);
    cleanup();
  }
}

/** Makes a signal wait for `starting`: a program that is only half started has nobody to stop it yet. */
export async function withoutInterruption<T>(starting: Promise<T>): Promise<T> {
  uninterruptible = starting.catch(() => undefined);
  try {
    return await starting;
  } finally {
    uninterruptible = undefined;
  }
}

function stopBy(signal: NodeJS.Signals): void {
  console.error(`\nStopped by ${signal}.`);
  const exit = () => process.exit(128 + constants.signals[signal]);
  if (!uninterruptible) exit();
  void uninterruptible?.then(() => setImmediate(exit));
  // A second signal does not wait.
  uninterruptible = undefined;
}

/** Turns the signals that would kill the process outright into an exit, so that clean-ups run. */
export function exitOnSignals(): void {
  for (const signal of SIGNALS) process.on(signal, stopBy);
}

/** A handler cannot run during a long computation. With nothing to clean up, the signal may simply kill. */
export async function interruptibly<T>(work: () => T | Promise<T>): Promise<T> {
  if (pending.size > 0 || !process.listeners('SIGINT').includes(stopBy)) return work();
  for (const signal of SIGNALS) process.off(signal, stopBy);
  try {
    return await work();
  } finally {
    exitOnSignals();
  }
}

/** A package manager passes SIGTERM only to the shell that it started, which dies and leaves us running. */
export function exitWithPackageManager(): void {
  if (process.env.npm_lifecycle_event === undefined) return;
  const parent = process.ppid;
  const watch = setInterval(() => {
    if (process.ppid === parent) return;
    clearInterval(watch);
    process.kill(process.pid, 'SIGTERM');
  }, PARENT_CHECK_MS).unref();
}
