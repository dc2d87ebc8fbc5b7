import { constants } from 'node:os';

const pending = new Set<() => void>();

// Remotion calls process.exit() on Ctrl-C, which skips `finally`; only exit listeners run then.
process.on('exit', () => {
  for (const cleanup of [...pending].reverse()) cleanup();
});

/** Runs `work`, then `cleanup`, also when the process exits in the middle. `cleanup` must be synchronous. */
export async function withCleanup<T>(cleanup: () => void, work: () => Promise<T>): Promise<T> {
  pending.add(cleanup);
  try {
    return await work();
  } finally {
    pending.delete(cleanup);
    cleanup();
  }
}

/** Turns the signals that would kill the process outright into an exit, so that clean-ups run. */
export function exitOnSignals(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      console.error(`\nStopped by ${signal}.`);
      process.exit(128 + constants.signals[signal]);
    });
  }
}
