import { constants } from 'node:os';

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

/** Turns the signals that would kill the process outright into an exit, so that clean-ups run. */
export function exitOnSignals(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      console.error(`\nStopped by ${signal}.`);
      const exit = () => process.exit(128 + constants.signals[signal]);
      if (!uninterruptible) exit();
      void uninterruptible?.then(() => setImmediate(exit));
      // A second signal does not wait.
      uninterruptible = undefined;
    });
  }
}
