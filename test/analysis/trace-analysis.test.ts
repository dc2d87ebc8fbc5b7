import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { analyzeTrace } from '../../src/analysis/trace-analysis';
import { fixturePath, read, SEEDED, traceEvent as event } from '../recording/documents';

const analyzed = async (content) => analyzeTrace((await read(content))[0]);
const of = (correlation, more = {}) => ({ correlation, ...more });

it.each([
  ['linear', 3, 124.635, ['slow-op']],
  ['resnet50-b1', 654, 2.485, ['gpu-idle']],
  ['resnet50-b256', 735, 121.687, ['slow-op']],
])('counts the kernels of the real trace %s', async (name, count, sumMs, codes) => {
  const analysis = await analyzed(readFileSync(fixturePath(`traces/${name}.json.gz`)));
  expect(analysis.work.kernels.count).toBe(count);
  expect(analysis.work.kernels.sumMs).toBeCloseTo(sumMs, 3);
  expect(analysis.device.name).toBe('NVIDIA H100 80GB HBM3');
  expect(analysis.findings.map((it) => it.code)).toEqual(['profiled', ...codes]);
});

it.each([
  [
    'current',
    'cuda_runtime',
    'kernel',
    'gpu_memcpy',
    'Memcpy HtoD (Pinned -> Device)',
    'Memcpy DtoH (Device -> Pinned)',
  ],
  [
    'old',
    'Runtime',
    'Kernel',
    'Memcpy',
    'Memcpy HtoD (Pageable -> Device)',
    'Memcpy DtoH (Device -> Pageable)',
  ],
  ['ROCm, in words', 'cuda_runtime', 'kernel', 'gpu_memcpy', 'CopyHostToDevice', 'CopyDeviceToHost'],
  [
    'ROCm, by number',
    'cuda_runtime',
    'kernel',
    'gpu_memcpy',
    'Memcpy 1 (0x1 -> 0x2)',
    'Memcpy 2 (0x2 -> 0x1)',
  ],
])('keeps copies apart from compute: %s', async (_, runtime, kernel, copy, upload, readback) => {
  const analysis = await analyzed({
    displayTimeUnit: 'ms',
    traceEvents: [
      { ph: 'M', name: 'process_name', tid: 'stream 7' },
      event(copy, upload, 1000, 100, of(1, { bytes: 4096 })),
      event(runtime, 'launch', 1010, 5, of(2)),
      event(runtime, 'launch', 1020, 5, of(3)),
      event(kernel, 'a', 1100, 200, of(2)),
      event(kernel, 'b', 1400, 400, of(3)),
      event('gpu_user_annotation', 'step', 1100, 900),
      event(copy, readback, 1950, 50, of(4)),
    ],
  });
  expect({ ...analysis, ...analysis.work }).toMatchObject({
    kernels: { count: 2, sumMs: 0.6 },
    uploads: { count: 1, sumMs: 0.1, bytes: 4096 },
    readbacks: { count: 1, sumMs: 0.05, bytes: undefined },
    otherCopies: { count: 0 },
    spanMs: 1,
    idleShare: 0.25,
    launchDelayMs: { min: 0.09, max: 0.38 },
    deepestQueue: 2,
    topKernels: [{ name: 'b' }, { name: 'a' }],
  });
});

it('gives every kernel of a graph its one launch', async () => {
  const kernels = [110, 120, 130].map((ts) => event('kernel', 'node', ts, 10, of(9)));
  const calls = [
    event('cuda_driver', 'cuGraphLaunch', 102, 3, of(9)),
    event('cuda_runtime', 'cudaGraphLaunch', 100, 8, of(9)),
  ];
  expect(await analyzed([...kernels, ...calls])).toMatchObject({
    deepestQueue: 3,
    idleShare: 0,
    launchDelayMs: { min: 0.01, median: 0.02, max: 0.03 },
  });
});

it('counts overlapping streams once, and each GPU by itself', async () => {
  const analysis = await analyzed({
    deviceProperties: ['A', 'B', 'unused'].map((name, id) => ({ id, name })),
    traceEvents: [
      event('kernel', 'k', 0, 600, { device: 0, stream: 1 }),
      event('kernel', 'k', 100, 100, { device: 0, stream: 2 }),
      event('kernel', 'k', 900, 100, { device: 0, stream: 1 }),
      event('kernel', 'k', 0, 1000, { device: 1 }),
    ],
  });
  expect(analysis).toMatchObject({ device: { name: 'A, B' }, gpuCount: 2, busyMs: 1.7, idleShare: 0.15 });
  expect([analysis.launchDelayMs, analysis.deepestQueue]).toEqual([undefined, undefined]);
});

it('reads a trace with inf, raw control characters, stray bytes and an unescaped path', async () => {
  const kernel =
    '{"ph": "X", "cat": "kernel", "name": "k\x01\xff", "ts": "5", "dur": 2.5, "args": {"GB/s": inf}}';
  const text = `{"traceName": "C:\\Users\\me", "traceEvents": [${kernel},]}`;
  expect((await analyzed(Buffer.from(text, 'latin1'))).work.kernels).toEqual({ count: 1, sumMs: 0.0025 });
});

it.each([
  [[event('cpu_op', 'aten::mm', 0, 5)], 'holds no GPU work'],
  [[event('kernel', 'k', 0, -5)], 'traceEvents[0].dur is -5'],
  [[{}, event('kernel', 'k', undefined, 5)], 'traceEvents[1].ts is missing'],
  [{}, 'traceEvents is an object'],
])('refuses a bad trace (%#)', async (traceEvents, cause) => {
  await expect(read({ traceEvents })).rejects.toThrow(cause);
});

it('agrees with a count made microsecond by microsecond', async () => {
  const launches = fc.array(
    fc.record({ at: fc.nat(50), delay: fc.nat(20), dur: fc.integer({ min: 1, max: 20 }) }),
    { minLength: 1 },
  );
  await fc.assert(
    fc.asyncProperty(launches, async (all) => {
      const analysis = await analyzed(
        all.flatMap(({ at, delay, dur }, id) => [
          event('kernel', 'k', 1.7e15 + at + delay, dur, of(id)),
          event('cuda_runtime', 'launch', 1.7e15 + at, 1, of(id)),
        ]),
      );
      const ticks = Array.from({ length: 100 }, (_, us) => us);
      const busy = ticks.filter((us) =>
        all.some(({ at, delay, dur }) => at + delay <= us && us < at + delay + dur),
      );
      const queued = ticks.map((us) => all.filter(({ at, delay }) => at <= us && us < at + delay).length);
      expect(analysis.busyMs * 1000).toBeCloseTo(busy.length);
      expect(analysis.idleShare).toBeCloseTo(1 - busy.length / (Math.max(...busy) + 1 - Math.min(...busy)));
      expect(analysis.deepestQueue).toBe(Math.max(...queued));
    }),
    SEEDED,
  );
});
