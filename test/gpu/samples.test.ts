import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE_ROOT } from '../../src/system/package-root';
import { Folder, succeeded } from '../probe/harness';
import { CASES } from './samples-cases';

/** Samples with a known fault, which show that the comparison can fail. */
const SPOILED = [
  ['channels-last 3d', 'model.to(memory_format=layout)', ''],
  ['static-cache', 'cache_implementation="static"', ''],
  ['tuned: bf16', '.float()', ''],
  ['fused-attention', ', scale=scale', ''],
  // A copy of the model misses the weights that are loaded later.
  ['cuda-graph, in a program that goes on', ' model, mode', ' __import__("copy").deepcopy(model), mode'],
  ['remove-sync', '.double()', ''],
].flatMap(([name, right = '', wrong = '']) =>
  CASES.filter((it) => it.name === name).map((it) => ({
    ...it,
    name: `${name} without ${right}`,
    after: it.after.replace(right, wrong),
  })),
);

test('every sample computes what the code before it did, over changing inputs', async () => {
  const folder = new Folder({ XLA_PYTHON_CLIENT_PREALLOCATE: 'false' });
  const cases = folder.write('cases.json', JSON.stringify([...SPOILED, ...CASES]));
  await succeeded(folder.python(join(PACKAGE_ROOT, 'test/gpu/samples.py'), cases));
  const results = JSON.parse(folder.text('results.json'));
  for (const { name } of CASES) expect.soft(results[name], name).toBe('same');
  expect(SPOILED).toHaveLength(6);
  for (const { name } of SPOILED) expect.soft(results[name], name).toContain('AssertionError');
});
