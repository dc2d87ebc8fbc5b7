import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/** These start Python, sshd or the command itself, or wait on purpose. */
const WITH_PROCESSES = ['test/probe/**/*.test.ts', 'test/**/*command.test.ts'];

export default defineConfig({
  test: {
    globalSetup: ['test/support/build-command.ts', 'test/support/bare-python.ts'],
    // More than the cores, since a test with a probe spends much of its time waiting.
    maxWorkers: availableParallelism() + 1,
    projects: [
      {
        name: 'e2e',
        include: ['test/e2e/**/*.test.ts'],
        testTimeout: 300_000,
        hookTimeout: 600_000,
        // One browser leaves a core half idle, and more than two would only crowd each other.
        maxWorkers: 2,
        sequence: { groupOrder: 1 },
      },
      {
        name: 'fast',
        include: ['test/**/*.test.ts'],
        exclude: ['test/e2e/**', 'test/gpu/**', ...WITH_PROCESSES],
        tags: [{ name: 'slow', description: 'Takes seconds, so test:fast leaves it out.' }],
      },
      { name: 'processes', include: WITH_PROCESSES },
    ].map((project) => ({
      test: {
        // Loading the sources anew for each file would take longer than most files' tests.
        isolate: false,
        unstubEnvs: true,
        env: {
          // Node would parse these at each start, and only npm goes to the network.
          NODE_EXTRA_CA_CERTS: '',
          CERTIFICATES_FOR_NPM: process.env.NODE_EXTRA_CA_CERTS ?? '',
        },
        testTimeout: 120_000,
        hookTimeout: 120_000,
        ...project,
      },
    })),
  },
});
