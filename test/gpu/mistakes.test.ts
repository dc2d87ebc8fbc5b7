import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Folder } from '../probe/harness';
import { recording, workload, WORKLOADS } from './recording';

test('work on another stream', async () => {
  const { lesson } = await recording('side-stream', workload('side_stream', 'matmul 8192 on another stream'));
  expect(lesson.kind).toBe('missed-work');
});

test('a fifth of a millisecond on another stream', async () => {
  const { lesson } = await recording(
    'short-side-stream',
    workload('short_side_stream', 'matmul, then 0.2 ms aside'),
  );
  expect(lesson.kind).toBe('missed-work');
});

test('.item() in the workload', async () => {
  const { lesson } = await recording('hidden-sync', workload('hidden_sync', 'matmul 8192, then .item()'));
  expect(lesson).toEqual({ kind: 'no-early-return', timersAgree: true, cause: 'hidden-sync' });
});

test.each([
  { name: 'launches-5000', size: 1024, title: '5,000 tiny launches', cause: 'many-launches' },
  { name: 'full-queue', size: 2 ** 23, title: '5,000 launches on 32 MiB', cause: 'full-queue' },
])('$title', async ({ name, size, title, cause }) => {
  const { lesson, run } = await recording(name, workload('launches', title, '--size', String(size)));
  expect(run.kernels?.count).toBe(5000);
  expect(lesson).toMatchObject({ kind: 'no-early-return', cause });
});

test('ResNet-50 at batch 1', async () => {
  const { lesson } = await recording(
    'resnet50-b1',
    workload('resnet50', 'ResNet-50, batch 1', '--size', '1'),
  );
  expect(lesson).toMatchObject({ kind: 'no-early-return', cause: 'many-launches' });
});

test('CUDA_LAUNCH_BLOCKING=1', async () => {
  const options = workload('matmul', 'matmul 8192, CUDA_LAUNCH_BLOCKING=1');
  const { lesson, codes } = await recording('launch-blocking', options, { CUDA_LAUNCH_BLOCKING: '1' });
  expect(lesson).toMatchObject({ kind: 'no-early-return', cause: 'launch-blocking' });
  expect(codes).toContain('launch-blocking');
});

test('a race between streams', async () => {
  expect((await recording('race', workload('race', 'A race between streams'))).codes).toContain(
    'output-differs',
  );
});

test('atomic additions are no fault', async () => {
  expect((await recording('atomics', workload('atomics', 'index_add_'))).run.output?.check).toBe('close');
});

async function beside<T>(otherProcess: string, work: () => Promise<T>): Promise<T> {
  const other = new Folder().python(WORKLOADS, otherProcess);
  try {
    await vi.waitFor(() => expect(other.stderr()).toContain('busy'), 60_000);
    return await work();
  } finally {
    other.child.kill();
    await other;
  }
}

test('a second process on the GPU', async () => {
  const analyses = await beside('neighbour', async () => [
    await recording('shared-gpu', workload('matmul', 'matmul 8192 on a shared GPU')),
    await recording('shared-gpu-driver', ['--source', 'driver']),
  ]);
  for (const { codes } of analyses) {
    expect(codes).toContain('shared-gpu');
    expect(codes).not.toContain('missed-work');
  }
});

test('the driver probe out of memory', async () => {
  const { status, stderr } = await beside('hog', () =>
    new Folder().measure('--source', 'driver', '--size', '16384'),
  );
  expect([status, stderr]).toEqual([1, expect.stringMatching(/ran out of memory.*CUDA_ERROR_OUT_OF_MEMORY/)]);
});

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
