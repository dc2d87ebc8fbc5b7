import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';
import { NODE_FLAGS } from './scripts/node-flags.js';

/** These start Python, sshd or the command itself, or wait on purpose. */
const WITH_PROCESSES = ['test/probe/**/*.test.ts', 'test/**/*command.test.ts'];

/**
 * The projects whose tests wait most come first, beside the lint, so that the last files keep every core busy.
 * They do not mix, because a worker loads the sources anew whenever it changes project.
 */
const PROJECT_ORDER = ['processes', 'e2e', 'fast'];
/** These come first in their project, since a late start would leave them running alone at the end. */
const LONGEST = /e2e\/(installed|studio)\.test/;

class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rank = ({ moduleId, project }: TestSpecification) =>
      2 * PROJECT_ORDER.indexOf(project.name) + (LONGEST.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  test: {
    globalSetup: ['test/support/build-command.ts', 'test/support/bare-python.ts'],
    // There are more workers than cores, since a test with a probe or a browser spends much of its time waiting.
    maxWorkers: availableParallelism() + 2,
    sequence: { sequencer: LongestFirst },
    projects: [
      {
        name: 'e2e',
        include: ['test/e2e/**/*.test.ts'],
        testTimeout: 300_000,
        hookTimeout: 600_000,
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
        execArgv: NODE_FLAGS,
        unstubEnvs: true,
        env: {
          // Node would parse these at each start, and only npm goes to the network.
          NODE_EXTRA_CA_CERTS: '',
          CERTIFICATES_FOR_NPM: process.env.NODE_EXTRA_CA_CERTS ?? '',
          // resvg's allocator would give each frame's memory back to the system, which takes a sixth of a render.
          MIMALLOC_PURGE_DELAY: '-1',
        },
        testTimeout: 120_000,
        hookTimeout: 120_000,
        ...project,
      },
    })),
  },
});
