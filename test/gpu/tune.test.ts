import { expect, test } from 'vitest';
import { compareRuns } from '../../src/analysis/comparison';
import { isTimed } from '../../src/analysis/trials';
import { Folder, linesToPaste, succeeded } from '../probe/harness';
import { tuned, WORKLOADS } from './recording';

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
