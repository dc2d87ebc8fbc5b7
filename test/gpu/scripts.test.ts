import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE_ROOT } from '../../src/system/package-root';
import { Folder, succeeded } from '../probe/harness';
import { recording, WORKLOADS } from './recording';

const findFile = (name: string) => join(PACKAGE_ROOT, 'test/gpu', name);

test.each([
  ['gan', 'optimizer', 'noise = torch.randn', 4],
  ['answer_prompts', 'loop', 'scores = model(tokens)', 8],
  ['spawned_loader', 'optimizer', 'value.copy_(', 408],
])('the script %s gets its step and its line', async (name, border, text, runs) => {
  const { run, diagnosis } = await recording(name, [findFile(`scripts/${name}.py`)]);
  expect([run.script!.border, diagnosis.line]).toMatchObject([
    border,
    { text: expect.stringContaining(text), runs },
  ]);
});

test("the pace is within 3% of the script's own", async () => {
  const { stdout } = await succeeded(
    new Folder().python(findFile('script_pace.py'), findFile('scripts/gan.py')),
  );
  expect(Math.abs(Number(/ratio (\S+)/.exec(stdout)![1]) - 1)).toBeLessThan(0.03);
});

test.each(['half_matmul', 'resnet50'])(
  'a trial of --tune finds no gain in identical %s, 20 times',
  async (make) => {
    const { stdout } = await succeeded(
      new Folder().python(findFile('identical_trials.py'), `${WORKLOADS}:${make}`, '20'),
    );
    expect(stdout.match(/^no-gain /gm)).toHaveLength(20);
  },
);
