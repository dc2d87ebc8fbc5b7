import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { PACKAGE_ROOT } from '../../src/system/package-root';
import { Folder, PROBE, succeeded } from '../probe/harness';
import { keep, recording } from './recording';

test('the convolutional network, with its trace', async () => {
  const folder = new Folder();
  await succeeded(
    folder.measure('--workload', 'conv', '--output', 'conv.json', '--save-trace', 'trace.json.gz'),
  );
  const { traceEvents } = JSON.parse(gunzipSync(readFileSync(join(folder.path, 'trace.json.gz'))).toString());
  const kernels = traceEvents.filter((event: any) => event.cat === 'kernel');
  expect(keep(folder, 'conv.json').run.kernels?.count).toBe(kernels.length / 3);
});

test('--nsight', async () => {
  const { codes } = await recording('nsight', ['--size', '4096', '--nsight']);
  expect(codes).toContain('profiled');
});

test('the probe as a script', async () => {
  const folder = new Folder();
  await succeeded(folder.python(PROBE, '--size', '64', '--output', 'script.json'));
  expect(keep(folder, 'script.json').run.output?.check).toBe('matches');
});

test('under torchrun, rank 0 records and no rank saves its model', async () => {
  const folder = new Folder();
  const torchrun = ['-m', 'torch.distributed.run', '--standalone', '--nproc-per-node', '2'];
  await succeeded(folder.python(...torchrun, PROBE, join(PACKAGE_ROOT, 'test/gpu/scripts/two_ranks.py')));
  expect(folder.read().script).toMatchObject({
    ranks: 2,
    collectiveShare: expect.toSatisfy((it) => it > 0.1),
  });
  expect([0, 1].filter((rank) => existsSync(join(folder.path, `saved.${rank}.pt`)))).toEqual([]);
});
