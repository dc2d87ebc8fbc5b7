import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  root: fileURLToPath(new URL('../..', import.meta.url)),
  test: {
    include: ['test/gpu/**/*.test.ts'],
    testTimeout: 600_000,
    // Two tests at once would share the GPU, and the probe would say so.
    fileParallelism: false,
    reporters: 'verbose',
  },
});
