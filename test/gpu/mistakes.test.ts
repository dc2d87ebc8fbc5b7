import { expect, test, vi } from 'vitest';
import { Folder } from '../probe/harness';
import { recording, recordMany, workload, WORKLOADS } from './recording';

test('work on another stream is noticed, even a fifth of a millisecond', async () => {
  const analyzed = await recordMany({
    'side-stream': workload('side_stream', 'matmul 8192 on another stream'),
    'short-side-stream': workload('short_side_stream', 'matmul, then 0.2 ms aside'),
  });
  for (const name of ['side-stream', 'short-side-stream'])
    expect.soft(analyzed(name).lesson.kind, name).toBe('missed-work');
});

test('a call that does not return early gets its cause', async () => {
  const analyzed = await recordMany({
    'hidden-sync': workload('hidden_sync', 'matmul 8192, then .item()'),
    'launches-5000': workload('launches', '5,000 tiny launches', '--size', '1024'),
    'full-queue': workload('launches', '5,000 launches on 32 MiB', '--size', String(2 ** 23)),
    'resnet50-b1': workload('resnet50', 'ResNet-50, batch 1', '--size', '1'),
  });
  const kind = 'no-early-return';
  expect.soft(analyzed('hidden-sync').lesson).toEqual({ kind, timersAgree: true, cause: 'hidden-sync' });
  const causes = {
    'launches-5000': 'many-launches',
    'full-queue': 'full-queue',
    'resnet50-b1': 'many-launches',
  };
  for (const [name, cause] of Object.entries(causes))
    expect.soft(analyzed(name).lesson, name).toMatchObject({ kind, cause });
  for (const name of ['launches-5000', 'full-queue']) expect(analyzed(name).run.kernels?.count).toBe(5000);
});

test('a race between streams is a fault, and atomic additions are not', async () => {
  const analyzed = await recordMany({
    race: workload('race', 'A race between streams'),
    atomics: workload('atomics', 'index_add_'),
  });
  expect.soft(analyzed('race').codes).toContain('output-differs');
  expect(analyzed('atomics').run.output?.check).toBe('close');
});

test('CUDA_LAUNCH_BLOCKING=1', async () => {
  const options = workload('matmul', 'matmul 8192, CUDA_LAUNCH_BLOCKING=1');
  const { lesson, codes } = await recording('launch-blocking', options, { CUDA_LAUNCH_BLOCKING: '1' });
  expect(lesson).toMatchObject({ kind: 'no-early-return', cause: 'launch-blocking' });
  expect(codes).toContain('launch-blocking');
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
