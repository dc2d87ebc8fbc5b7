import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compareRuns } from '../../src/analysis/comparison';
import { isTimed, findWinningTrial } from '../../src/analysis/trials';
import { PACKAGE_ROOT } from '../../src/system/package-root';
import { Folder, linesToPaste, succeeded } from '../probe/harness';
import { keep, WORKLOADS } from './recording';

async function tuned(name: string, workload: string, flags: string[] = [], folder = new Folder()) {
  const args = ['--workload', workload, '--tune', '--samples', '20', '--output', `${name}.json`, ...flags];
  const { stdout } = await succeeded(folder.measure(...args));
  console.log(stdout);
  const trials = keep(folder, `${name}.json`).trials!;
  return { stdout, trials, winner: findWinningTrial(trials) };
}

const modelFile = (model: string, input: string, lines = '') => `
import torch

def make():
    model, x = ${model}.cuda().eval(), ${input}.cuda()
    call = lambda: model(x)
${lines}
    return call
`;
const stackOf = (layer: string) => `torch.nn.Sequential(*(torch.nn.${layer} for _ in range(30)))`;

test.each([
  ['graph', stackOf('Linear(64, 64)'), 'torch.rand(8, 64)'],
  ['tf32,bf16', 'torch.nn.Linear(4096, 4096)', 'torch.rand(8192, 4096)'],
  ['channels-last', `${stackOf('Conv2d(64, 64, 3, padding=1)')}.half()`, 'torch.rand(64, 64, 56, 56).half()'],
])('the lines that --cures %s prints give its speed-up when pasted', async (cures, model, input) => {
  const folder = new Folder();
  folder.write('model.py', modelFile(model, input));
  const { stdout, winner } = await tuned(`tune.${cures}`, 'model.py:make', ['--cures', cures], folder);
  const printed = linesToPaste(stdout).replace(/^/gm, '    ');
  folder.write('pasted.py', modelFile(model, input, printed));
  await succeeded(
    folder.measure('--workload', 'model.py:make', '--versus', 'pasted.py:make', '--samples', '30'),
  );
  const pasted = compareRuns(folder.analyze(), folder.analyze('timings.versus.json'));
  console.log(`${winner!.name}: ${winner!.speedup} reported, and ${pasted.speedup} pasted`);
  expect(pasted).toMatchObject({ verdict: 'faster', likeness: { output: 'same' } });
  expect(Math.abs(Math.log(pasted.speedup! / winner!.speedup))).toBeLessThan(Math.log(1.3));
});

test.each([1, 2, 3, 4, 5])('nothing helps a bf16 product, in run %d', async (run) => {
  const { stdout, trials, winner } = await tuned(`tune.product.${run}`, `${WORKLOADS}:half_matmul`);
  expect(trials.filter(isTimed)).not.toEqual([]);
  expect([winner, stdout]).toEqual([undefined, expect.stringContaining('Nothing helped')]);
});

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
