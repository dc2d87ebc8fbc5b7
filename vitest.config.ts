import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';
import { NODE_FLAGS } from './scripts/node-flags.js';

/**
 * The probes' tests wait most, so they run first, beside the lint. Then come the longest files, which must not be
 * left running alone at the end. The short ones that never wait come last, and keep every core busy.
 */
const ORDER = [/test\/probe\//, /e2e\/(installed|studio)\.test/, /command\.test/, /test\/e2e\//, /./];

class InOrder extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rank = ({ moduleId }: TestSpecification) => ORDER.findIndex((it) => it.test(moduleId));
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

// All tests are one project, because each further project would compile the sources and start the workers anew.
export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/gpu/**'],
    tags: [{ name: 'slow', description: 'Takes seconds, so test:fast leaves it out.' }],
    globalSetup: ['test/support/build-command.ts', 'test/support/bare-python.ts'],
    // There are more workers than cores, since a test with a probe or a browser spends much of its time waiting.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: InOrder },
    // Loading the sources anew for each file would take longer than most files' tests.
    isolate: false,
    execArgv: NODE_FLAGS,
    unstubEnvs: true,
    env: {
      // Node would parse these at each start, and only npm goes to the network.
      NODE_EXTRA_CA_CERTS: '',
      CERTIFICATES_FOR_NPM: process.env.NODE_EXTRA_CA_CERTS ?? '',
    },
    testTimeout: 300_000,
    hookTimeout: 600_000,
  },
});
