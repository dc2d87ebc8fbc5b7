import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** These start Python, sshd or the command itself, or wait on purpose. */
const WITH_PROCESSES = ['test/probe/**/*.test.ts', 'test/**/*command.test.ts'];

/** These take longest, so a late start would leave them running alone at the end. */
const LONGEST = /e2e\/(installed|studio)\.test/;
/** The projects whose tests wait most come first, so that the last files keep every core busy. */
const PROJECT_ORDER = ['processes', 'e2e', 'fast'];

class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rank = ({ moduleId, project }: TestSpecification) =>
      LONGEST.test(moduleId) ? -1 : PROJECT_ORDER.indexOf(project.name);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  test: {
    globalSetup: ['test/support/build-command.ts', 'test/support/bare-python.ts'],
    // There are more workers than cores, since a test with a probe or a browser spends much of its time waiting.
    maxWorkers: availableParallelism() + 1,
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
        // A larger young generation saves a tenth of the time, which would go to collecting garbage.
        execArgv: ['--max-semi-space-size=64'],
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
