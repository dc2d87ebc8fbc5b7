import { expect, test } from 'vitest';
import { compareRuns } from '../../src/analysis/comparison';
import { recordMany, WORKLOADS } from './recording';

const pairOf = (before: string, after: string) => [
  '--workload',
  `${WORKLOADS}:${before}`,
  '--versus',
  `${WORKLOADS}:${after}`,
];

/** Each trial is a new process, with the default number of runs. */
async function trials(count: number, before: string, after: string) {
  const names = Array.from({ length: count }, (_, trial) => `pair.${before}.${after}.${trial}`);
  const analyzed = await recordMany(
    Object.fromEntries(names.map((it) => [it, pairOf(before, after)])),
    '--timings-only',
  );
  const comparisons = names.map((name) => compareRuns(analyzed(name), analyzed(`${name}.versus`)));
  console.log(`${before} against ${after}:`, comparisons.map((it) => it.speedup!.toFixed(3)).join(' '));
  return comparisons;
}

test.each([
  ['launch-bound', 'resnet50'],
  ['GPU-bound', 'half_matmul'],
])('identical %s code is no different in 19 trials of 20', async (_, make) => {
  const comparisons = await trials(20, make, make);
  expect(comparisons.filter((it) => it.verdict === 'within-noise').length).toBeGreaterThanOrEqual(19);
});

test('2% more GPU-bound work is found', async () => {
  for (const comparison of await trials(5, 'stack', 'longer_stack'))
    expect(comparison).toMatchObject({ verdict: 'slower', work: 'same' });
});

test('TF32 stays on its own side, and its error is told', async () => {
  const analyzed = await recordMany({ tf32: [...pairOf('tf32_matmul', 'matmul'), '--samples', '12'] });
  const [before, after] = [analyzed('tf32'), analyzed('tf32.versus')];
  expect([before, after].map(({ run }) => run.software!.tf32Matmul)).toEqual([true, false]);
  expect(compareRuns(before, after)).toMatchObject({
    verdict: 'slower',
    work: 'same',
    speedup: expect.toSatisfy((it) => it < 0.5),
  });
  expect(before.run.pair!.outputs!.relative).toBeGreaterThan(0);
});
