import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

/** These check results and messages, and no timing, so they can share the GPU. */
const WITHOUT_TIMINGS = [
  'failures',
  'hazards',
  'outputs',
  'package',
  'pasted-lines',
  'samples',
  'ways-to-run',
].map((name) => `test/gpu/${name}.test.ts`);
const root = fileURLToPath(new URL('../..', import.meta.url));

export default defineConfig({
  root,
  test: {
    globalSetup: 'test/support/build-command.ts',
    reporters: 'verbose',
    projects: [
      { name: 'results', include: WITHOUT_TIMINGS },
      {
        name: 'timings',
        include: ['test/gpu/*.test.ts'],
        exclude: WITHOUT_TIMINGS,
        // Two tests at once would share the GPU, and the probe would say so.
        maxWorkers: 1,
        sequence: { groupOrder: 1 },
      },
    ].map((project) => ({ root, test: { testTimeout: 600_000, ...project } })),
  },
});
