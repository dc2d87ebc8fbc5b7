import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { obtainBuild } from '../../bin/obtain-build.js';
import { requireResult, runProbe } from '../../src/probe/child-process';
import { isProduct, generateSeededIntegers } from '../../src/probe/driver/matrices';
import type { ProbeOptions } from '../../src/probe/options';
import { isRunning, succeeded } from './harness';
import { QUICK, withCuda } from './stand-ins';

const DRIVER_SCRIPT = join(await obtainBuild(), 'driver.js');
const DRIVER = ['--source', 'driver', ...QUICK, '--budget', '3'];

test('times a matrix product on an older driver, and releases everything', async () => {
  const { folder, log } = withCuda({ absent: ['cuEventElapsedTime_v2'] });
  await succeeded(folder.measure(...DRIVER, '--size', '33', '--device', '1'));
  const measurement = folder.read();
  expect(measurement).toMatchObject({
    source: 'driver',
    device: { name: 'Stand-in GPU 1', driver: '570.1.2' },
    workload: { size: 33, flops: 2 * 33 ** 3 },
    software: { cuda: '12.8' },
    device: { capability: '8.6' },
    warmupRuns: 2,
    output: { check: 'matches' },
    conditions: { otherProcesses: 1 },
  });
  expect(Object.keys(measurement.phases!)).toEqual(['setupMs', 'uploadMs', 'readbackMs']);
  expect(measurement.samples.eventMs.filter((ms) => ms >= 5)).toHaveLength(12);
  expect(log().leaked).toEqual([]);
});

test('--nsight brackets the timed spins only, and the budget cuts them short', async () => {
  const { folder, log } = withCuda();
  await succeeded(
    folder.measure(...DRIVER, '--workload', 'spin', '--size', '100.5', '--budget', '0.5', '--nsight'),
  );
  const { run, codes } = folder.analyze();
  const { calls } = log();
  const inside = calls.slice(calls.indexOf('cuProfilerStart'), calls.indexOf('cuProfilerStop'));
  expect(inside.filter((name) => name === 'cuLaunchKernel')).toHaveLength(run.sampleCount!);
  expect(run.conditions?.otherProcesses).toBeUndefined();
  expect(inside).toContain('cuEventElapsedTime_v2');
  expect(run.eventMs.min).toBeGreaterThanOrEqual(100.5);
  expect(codes).toEqual(expect.arrayContaining(['few-samples', 'profiled']));
});

/** The probe's process without the command around it, which halves the time that a case takes. */
function probeWith(settings: object | undefined, options: Partial<ProbeOptions> = {}) {
  const { folder, log } = withCuda(settings);
  for (const [name, value] of Object.entries(folder.env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const quick = { workload: 'matmul', size: 8, device: 0, samples: 2, warmup: 0, warmupTime: 0, budget: 1 };
  const request = { task: 'measure', options: { ...quick, nsight: false, cache: 'warm', ...options } };
  const outcome = runProbe({ program: process.execPath, args: [DRIVER_SCRIPT], request });
  return { result: outcome.then((ended) => requireResult(ended).results[0]), log };
}

test('times the GPU alone, without the latency of the launch', async () => {
  const { samples, gpuAlone }: any = await probeWith({}, { workload: 'spin', size: 2, samples: 9 }).result;
  expect(Math.min(...samples.eventMs)).toBeGreaterThanOrEqual(2.05);
  expect([samples.gpuMs.length, samples.gpuMs.toSorted()[4], gpuAlone]).toEqual([9, 2, { emptyMs: 0 }]);
  expect(await probeWith({}, { nsight: true }).result).toMatchObject({ gpuAlone: { leftOut: 'profiled' } });
});

test('a cold cache is flushed before every launch, and has no batch', async () => {
  const { result, log } = probeWith({}, { workload: 'spin', size: 1, cache: 'cold', nsight: true });
  expect(await result).not.toHaveProperty('batch');
  const calls = log().calls.filter((name) => /Memset|Launch/.test(name));
  expect(calls.join(' ')).toMatch(/^cuMemsetD32_v2( cuMemsetD32_v2 cuLaunchKernel){3}$/);
});

test('on Windows the start event is flushed, and desktop programs do not share the GPU', async () => {
  const { result, log } = probeWith({ windows: true }, { device: 1, nsight: true });
  expect(await result).toMatchObject({ conditions: { otherProcesses: 1 } });
  expect(log().calls.join(' ')).toContain('cuEventRecord cuEventQuery cuLaunchKernel');
});

test('reports timed calls whose product goes wrong', async () => {
  expect(await probeWith({ wrong: 'later-products' }).result).toMatchObject({ output: { check: 'differs' } });
});

test.each([
  { settings: { wrong: 'product' }, error: /differs from the CPU's/ },
  { settings: { fail: { cuInit: 100 } }, error: /finds no GPU/ },
  { settings: { fail: { cuMemAlloc_v2: 2 } }, error: /out of memory.*--size/ },
  { settings: { fail: { cuLaunchKernel: 719 } }, error: /cuLaunchKernel failed.*719/ },
  {
    settings: { fail: { cuModuleUnload: 999 } },
    error: /cuModuleUnload failed/,
    leaked: ['module', 'module'],
  },
  { options: { device: 2 }, error: /no GPU 2.*1 \(Stand-in GPU 1\)/ },
])('fails with $error and releases what it can', async ({ settings, options, error, leaked = [] }) => {
  const { result, log } = probeWith(settings, options);
  await expect(result).rejects.toThrow(error);
  expect(log().leaked).toEqual(leaked);
});

test('says so when there is no driver', async () => {
  const { status, stderr } = await withCuda({ absent: true }).folder.measure(...DRIVER);
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/library was not found\. Install the NVIDIA driver/),
  ]);
});

test.each(['SIGINT', 'SIGKILL'] as const)('%s leaves no process behind', async (signal) => {
  const { folder, log } = withCuda();
  const running = folder.measure(
    '--source',
    'driver',
    '--workload',
    'spin',
    '--warmup-time',
    '200',
    '--budget',
    '1000',
  );
  await vi.waitFor(() => expect(running.stderr()).toContain('Warming up'), 60_000);
  const { pid } = log();
  expect(isRunning(pid)).toBe(true);
  running.child.kill(signal);
  await vi.waitFor(() => expect(isRunning(pid)).toBe(false), 10_000);
});

test('the self-test hides the latency of the launch, and takes no other options', async () => {
  const { folder } = withCuda();
  const { stdout } = await succeeded(folder.measure('--self-test'));
  const rows = [...stdout.matchAll(/(\S+) ms +\S+ ms +(\S+) µs +(\S+) µs/g)].map((row) =>
    row.slice(1).map(Number),
  );
  expect(rows.map(([length]) => length)).toEqual([0.01, 0.1, 1, 10, 50]);
  // The stand-in's launch takes 50 µs. Behind the covering kernel it costs nothing at all.
  expect(rows.every(([, , plain]) => plain! >= 50)).toBe(true);
  expect(rows.map(([, hidden]) => hidden)).toContain(0);
  expect(await folder.measure('--self-test', '--ssh', 'box')).toMatchObject({ status: 2 });
});

test('the check against the CPU finds any one wrong element', () => {
  const size = 5;
  const [a, b] = [generateSeededIntegers(size * size, 1), generateSeededIntegers(size * size, 2)];
  const c = a.map((_, at) => {
    const [row, column] = [Math.floor(at / size), at % size];
    return [0, 1, 2, 3, 4].reduce((sum, k) => sum + a[row * size + k]! * b[k * size + column]!, 0);
  });
  expect(new Set(a).size).toBeGreaterThan(8);
  expect(isProduct(c, a, b, size)).toBe(true);
  c.forEach((value, at) => {
    for (const wrong of [value + 1, NaN]) expect(isProduct(c.with(at, wrong), a, b, size)).toBe(false);
  });
});

test('the warm-up goes on past its least number of runs, until its least time is over', async () => {
  const { folder } = withCuda();
  await succeeded(folder.measure(...DRIVER, '--size', '33', '--warmup', '0', '--warmup-time', '0.2'));
  expect(folder.read().warmupRuns).toBeGreaterThan(0);
});
