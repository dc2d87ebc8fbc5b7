// Real recordings of unedited scripts, from an H100.
import { expect, test } from 'vitest';
import { compareRuns } from '../../src/analysis/comparison';
import { findFinding } from '../../src/analysis/findings';
import { canBeTuned } from '../../src/analysis/run-analysis';
import { fixture } from '../recording/documents';
import { analyzed } from '../recording/made-up';
import { expectCause, SCRIPTS } from '../support/expected-causes';

const analyze = (name: string) => analyzed(fixture(`scripts/${name}`));

function withFreeSteps(name: string, change: (ms: number, step: number) => number) {
  const file = fixture(`scripts/${name}`);
  return analyzed({ ...file, samples: { ...file.samples, freeMs: file.samples.freeMs.map(change) } });
}

test.each(Object.entries(SCRIPTS))('%s gets its cause and its line, at its free pace', (name, expected) => {
  const analysis = analyze(name);
  expectCause(analysis, expected, name);
  expect([analysis.breakdown!.totalMs, canBeTuned(analysis)]).toEqual([analysis.run.freeMs!.median, false]);
});

test('slow steps are a finding only once they double the mean', () => {
  const stalling = (slowMs: number) => withFreeSteps('trainer', (_, step) => (step % 10 === 9 ? slowMs : 50));
  expect(stalling(540)).toMatchObject({ slowTail: undefined, slowSteps: { slowRuns: 6, every: 10 } });
  expect(stalling(560)).toMatchObject({ slowTail: { slowRuns: 6 }, slowSteps: undefined });
});

test('two scripts are compared by their free pace', () => {
  const { clock, speedup } = compareRuns(
    analyze('trainer'),
    withFreeSteps('trainer', (ms) => ms / 2),
  );
  expect([clock, speedup]).toEqual(['freeMs', expect.closeTo(2)]);
});

test('a GPU that idles during collectives is not said to wait for launches', () => {
  expect(findFinding(analyze('two_ranks').findings, 'gpu-idle')).toMatchObject({ reason: 'collectives' });
});
