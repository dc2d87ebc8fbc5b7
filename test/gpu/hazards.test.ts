import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isTimed } from '../../src/analysis/trials';
import { PACKAGE_ROOT } from '../../src/system/package-root';
import { tuned, WORKLOADS } from './recording';

test("no cure wins by leaving out the CPU's 30 ms", async () => {
  const flags = ['--cures', 'graph,reduce-overhead,tf32'];
  const { trials } = await tuned('tune.host-work', `${WORKLOADS}:host_work_first`, flags);
  expect(Math.min(...trials.filter(isTimed).map((it) => it.afterMs))).toBeGreaterThan(30);
  expect(trials.find((it) => it.cures[0] === 'graph')).toMatchObject({ outcome: 'skipped' });
});

test('a training step keeps its gradients, and its losses are checked', async () => {
  const { trials, winner } = await tuned('tune.training', join(PACKAGE_ROOT, 'examples/training.py:make'));
  expect(winner).toMatchObject({ checked: 'steps', output: 'close' });
  for (const cure of ['no-grad', 'graph'])
    expect(trials.find((it) => it.cures[0] === cure)).toMatchObject({ outcome: 'skipped' });
});

test.each(['far_points', 'ruined_gradients'])('no rounding cure wins on %s', async (name) => {
  const workload = join(PACKAGE_ROOT, `test/gpu/hazards.py:${name}`);
  const { trials, winner } = await tuned(`tune.${name}`, workload, ['--cures', 'tf32,bf16']);
  expect([winner, ...trials.map((it) => it.outcome)]).toEqual([
    undefined,
    'output-differs',
    'output-differs',
  ]);
});

test.each([
  ['label_in_an_object', 'output-differs'],
  ['class_as_a_float', 'unverified'],
])('bf16 does not win on %s', async (name, outcome) => {
  const workload = join(PACKAGE_ROOT, `test/gpu/hazards.py:${name}`);
  const { trials, winner } = await tuned(`tune.${name}`, workload, ['--cures', 'bf16']);
  expect([winner, trials[0].outcome]).toEqual([undefined, outcome]);
});
