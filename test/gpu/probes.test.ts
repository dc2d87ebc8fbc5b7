import { readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { compareRuns } from '../../src/analysis/comparison';
import { PACKAGE_ROOT } from '../../src/system/package-root';
import { Folder, PROBE, succeeded } from '../probe/harness';
import { keep, recording } from './recording';

test('the default measurement', async () => {
  const { lesson, run, codes } = await recording('default', []);
  expect(lesson.kind).toBe('asynchronous');
  expect(codes).not.toContain('shared-gpu');
  expect(run.output?.check).toBe('matches');
  expect(run.batch!.eventMs / run.eventMs.median).toBeCloseTo(1, 1);
  expect(run.kernels!.sumMs / run.eventMs.median).toBeGreaterThan(0.85);
  expect(run.gpuMs!.median / run.eventMs.median).toBeCloseTo(1, 1);
  expect(run.timeline!.work).toMatchObject([{ name: 'matmul', stream: '0' }]);
  expect(run.telemetry?.smClockMHz?.length).toBeGreaterThan(5);
  expect(run.device.driver).toMatch(/^\d+\.\d+/);
  expect(JSON.stringify(run)).not.toContain(`"${hostname()}"`);
});

test('a sweep, whose inputs are the same on every machine', async () => {
  const folder = new Folder();
  await succeeded(folder.measure('--size', '1024', '2048', '4096', '--output', 'sweep.json'));
  const runs = [1024, 2048, 4096].map((size) => keep(folder, `sweep.${size}.json`).run);
  expect(runs[2]!.eventMs.median).toBeGreaterThan(4 * runs[1]!.eventMs.median);
  // From a CPU-only build of another PyTorch release.
  expect(runs[0]!.workload.inputFingerprint).toBe(
    'c2e464abb1fe4a299fd789263367383a29582e9df58f52b21d56ccec8f0328c0',
  );
});

test.each([
  { example: 'inference', check: 'matches' },
  { example: 'training', check: 'unstable' },
])('the $example example', async ({ example, check }) => {
  const workload = `${join(PACKAGE_ROOT, 'examples', example)}.py:make`;
  const { run, lesson } = await recording(example, ['--workload', workload, '--samples', '30']);
  expect([lesson.kind, run.output?.check]).toEqual(['asynchronous', check]);
  expect(run.workload.inputFingerprint).toBeDefined();
});

test("the manual's notebook cell", async () => {
  const manual = readFileSync(join(PACKAGE_ROOT, 'docs/measuring.md'), 'utf8');
  const cell = /```python\n(from google\.colab[^]*?)```/.exec(manual)![1]!;
  const colab = join(PACKAGE_ROOT, 'test/stand-ins/colab');
  const folder = new Folder({ PYTHONPATH: colab, COLAB_UPLOAD: PROBE });
  const { stdout } = await succeeded(folder.python(folder.write('cell.py', cell)));
  expect(stdout).toContain('download timings.json');
  expect(folder.analyze().lesson.kind).toBe('asynchronous');
});

test("the driver's matrix product", async () => {
  const { lesson, run } = await recording('driver-matmul', ['--source', 'driver']);
  expect([lesson.kind, run.output?.check]).toEqual(['asynchronous', 'matches']);
  const ragged = await recording('driver-ragged', ['--source', 'driver', '--size', '1001']);
  expect(ragged.run.output?.check).toBe('matches');
});

test("the driver's spin", async () => {
  const { run } = await recording('driver-spin', [
    '--source',
    'driver',
    '--workload',
    'spin',
    '--size',
    '2.5',
  ]);
  expect(run.eventMs.median).toBeCloseTo(2.5, 1);
  expect(run.gpuMs!.median).toBeCloseTo(2.5, 2);
});

test("a cold cache slows the driver's small matrix product", async () => {
  const alone = async (cache: string) =>
    (await recording(`driver-${cache}`, ['--source', 'driver', '--size', '256', '--cache', cache])).run.gpuMs!
      .median;
  expect((await alone('cold')) / (await alone('warm'))).toBeGreaterThan(1.05);
});

test('the example pair', async () => {
  const folder = new Folder();
  const [eager, graph] = ['eager', 'graph'].map(
    (it) => `${join(PACKAGE_ROOT, 'examples/cuda_graph.py')}:${it}`,
  );
  const names = ['--name', 'ResNet-50, batch 1', '--versus-name', 'CUDA graph'];
  await succeeded(
    folder.measure('--workload', eager!, '--versus', graph!, ...names, '--output', 'cuda_graph.json'),
  );
  const comparison = compareRuns(keep(folder, 'cuda_graph.json'), keep(folder, 'cuda_graph.versus.json'));
  expect(comparison).toMatchObject({
    paired: true,
    verdict: 'faster',
    work: 'same',
    likeness: { input: 'same' },
  });
});

test('the self-test', async () => {
  const { stdout } = await succeeded(new Folder().measure('--self-test'));
  console.log(stdout);
  const errors = [...stdout.matchAll(/ms +(\S+) µs/g)].map((match) => Math.abs(Number(match[1])));
  expect(errors).toHaveLength(5);
  expect(Math.max(...errors)).toBeLessThanOrEqual(stdout.includes('H100') ? 4 : 20);
});

test.each(['torch', 'driver'])('Ctrl-C frees the GPU from the %s probe', async (source) => {
  const folder = new Folder();
  const users = async () =>
    (await folder.run('nvidia-smi', ['--query-compute-apps=pid', '--format=csv'])).stdout;
  const before = await users();
  const running = folder.measure('--source', source, '--size', '2048', '--samples', '100000');
  await vi.waitFor(() => expect(running.stderr()).toContain('Timing'), 60_000);
  expect(await users()).not.toBe(before);
  running.child.kill('SIGINT');
  expect((await running).status).toBe(130);
  await vi.waitFor(async () => expect(await users()).toBe(before), 10_000);
});
