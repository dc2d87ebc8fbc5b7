import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Folder } from '../probe/harness';

test.each([
  { args: ['--size', '400000'], error: /ran out of memory.*--size/ },
  { args: ['--device', '99'], error: /no GPU 99.*0 \(/ },
  { args: ['--source', 'driver', '--device', '99'], error: /no GPU 99.*0 \(/ },
  { args: [], env: { CUDA_VISIBLE_DEVICES: '' }, error: /finds no NVIDIA GPU/ },
  { args: ['--source', 'driver'], env: { CUDA_VISIBLE_DEVICES: '' }, error: /finds no GPU/ },
])('fails with $error for $args', async ({ args, env, error }) => {
  const folder = new Folder(env);
  const { status, stderr } = await folder.measure(...args);
  expect([status, stderr]).toEqual([1, expect.stringMatching(error)]);
  expect(existsSync(join(folder.path, 'timings.json'))).toBe(false);
});
