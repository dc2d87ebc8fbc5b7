import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/** These start Python, sshd or the command itself, or wait on purpose. */
const WITH_PROCESSES = ['test/probe/**/*.test.ts', 'test/**/*command.test.ts'];

/** Otherwise each of some 200 commands would compile the sources anew. */
const CACHED = { TSX_DISABLE_CACHE: '' };

export default defineConfig({
  test: {
    globalSetup: 'test/support/bundle-command.ts',
    // One more than the cores, since the tests with processes spend a quarter of their time waiting.
    maxWorkers: availableParallelism() + 1,
    projects: [
      {
        test: {
          name: 'fast',
          include: ['test/**/*.test.ts'],
          exclude: ['test/e2e/**', 'test/gpu/**', ...WITH_PROCESSES],
          // Loading the sources anew for each file would take longer than the tests.
          isolate: false,
          tags: [{ name: 'slow', description: 'Takes seconds, so test:fast leaves it out.' }],
          testTimeout: 120_000,
        },
      },
      {
        test: {
          name: 'processes',
          include: WITH_PROCESSES,
          env: CACHED,
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      {
        test: {
          name: 'e2e',
          include: ['test/e2e/**/*.test.ts'],
          env: CACHED,
          testTimeout: 300_000,
          hookTimeout: 600_000,
          // One browser leaves a core half idle, and more than two would only crowd each other.
          maxWorkers: 2,
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
});
