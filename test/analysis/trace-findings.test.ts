import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sumIntervalLengths, mergeIntervals, subtractIntervals } from '../../src/recording/intervals';
import { analyzeTrace } from '../../src/analysis/trace-analysis';
import { nameKernel } from '../../src/recording/kernel-names';
import { readTrace } from '../../src/recording/trace/read-trace';
import { EXPECTED_FINDINGS, mainFindings } from '../support/expected-findings';
import { fixturePath, fixturesIn, SEEDED, traceEvent } from '../recording/documents';

const eventsOf = (stem: string) =>
  JSON.parse(gunzipSync(readFileSync(fixturePath(`traces/${stem}.json.gz`))).toString()).traceEvents;
const analyzed = (document) => analyzeTrace(readTrace(document, 'trace'));
const found = (events) => mainFindings(analyzed(events)).filter((it) => it !== 'profiled');
const expected = (stem: string) =>
  EXPECTED_FINDINGS[stem].filter((it) => /^(gpu-idle|hidden-sync|slow-op)/.test(it));

test.each(fixturesIn('traces'))('the trace $stem gets the findings of its measurement', ({ stem }) => {
  expect(found(eventsOf(stem))).toEqual(expected(stem));
});

test.each([
  'prepare-then-run',
  'sync-midway',
  'pageable-readback',
  'resnet50-graph',
  'training',
  'joined-stream',
])('%s gets them too where nothing says where a call ends', (stem) => {
  expect(found(eventsOf(stem).filter((it) => it.name !== 'timed call'))).toEqual(expected(stem));
});

/** Each step is a number of 1 ms kernels to launch, or the name of a call that waits for them all. */
function program(...steps: (number | string)[]) {
  let [cpu, gpu, correlation] = [0, 0, 0];
  return steps.flatMap((step) => {
    if (typeof step === 'string') {
      const wait = traceEvent('cuda_runtime', step, cpu, Math.max(gpu - cpu, 1));
      cpu += wait.dur + 1;
      return wait;
    }
    return Array.from({ length: step }, () => {
      const args = { correlation: ++correlation };
      [cpu, gpu] = [cpu + 10, Math.max(gpu, cpu + 10) + 1000];
      return [
        traceEvent('cuda_runtime', 'cudaLaunchKernel', cpu - 10, 5, args),
        traceEvent('kernel', 'k', gpu - 1000, 1000, args),
      ];
    }).flat();
  });
}
const SYNC = 'cudaDeviceSynchronize';
const step = (ts, dur) => traceEvent('user_annotation', 'ProfilerStep#1', ts, dur);

test.each([
  ['ends the recording', program(5, SYNC), []],
  ['ends each of three like calls', program(5, SYNC, 5, SYNC, 5, SYNC), []],
  ['stands inside each call', program(5, SYNC, 2, SYNC, 5, SYNC, 2, SYNC), ['hidden-sync sync']],
  ['ends a step', [...program(5, SYNC, 2, SYNC), step(0, 5011), step(5011, 3000)], []],
  ['stands inside a step', [...program(5, SYNC, 5, SYNC), step(0, 11_000)], ['hidden-sync sync']],
  [
    'is on a thread that launches nothing',
    program(5, 'cudaEventSynchronize', 2).map((it) =>
      /Sync/.test(it.name) ? { ...it, tid: 99, ts: 0 } : it,
    ),
    [],
  ],
])('a sync that %s', (_, events, findings) => {
  expect(found(events)).toEqual(findings);
});

test("the profiler's own stall is not the host's work", () => {
  const late = program(1).map((it) => ({ ...it, ts: it.ts + 3000 }));
  const call = traceEvent('user_annotation', 'timed call', 0, 3020);
  expect(found([call, ...late])).toEqual(['gpu-idle host-work']);
  expect(found([call, traceEvent('overhead', 'Activity Buffer Request', 10, 2980), ...late])).toEqual([]);
});

test("a wait for a full queue is the program's own time, though the profiler lists it as overhead", () => {
  // The second launch holds the CPU from 10 µs to 3010 µs.
  const events = [
    traceEvent('user_annotation', 'timed call', 0, 3010),
    traceEvent('cuda_runtime', 'cudaLaunchKernel', 0, 10, { correlation: 1 }),
    traceEvent('cuda_runtime', 'cudaLaunchKernel', 10, 3000, { correlation: 2 }),
    traceEvent('kernel', 'k', 10, 3000, { correlation: 1 }),
    traceEvent('kernel', 'k', 3010, 1000, { correlation: 2 }),
  ];
  const launchMsWith = (name: string) =>
    analyzed([...events, traceEvent('overhead', name, 10, 3000)]).step.breakdown.cpu.launchMs;
  expect(launchMsWith('Command Buffer Full')).toBeCloseTo(3.01, 3);
  expect(launchMsWith('Activity Buffer Request')).toBeCloseTo(0.01, 3);
});

test('counts the kernels that have no launch call', () => {
  const events = program(4).filter((it) => it.cat === 'kernel' || it.args.correlation > 1);
  expect(analyzed(events)).toMatchObject({ kernelsWithoutLaunch: 1, launchDelayMs: { min: 1 } });
});

test.each(['deviceProperties', 'computeProperties'])(
  'names a GPU that %s lists under another number',
  (key) => {
    const traceEvents = [traceEvent('kernel', 'k', 0, 5, { device: 9 })];
    const listing = (...names) =>
      analyzed({ [key]: names.map((name, id) => ({ id, name })), traceEvents }).device.name;
    expect([listing('A'), listing('A', 'A'), listing('A', 'B')]).toEqual(['A', 'A', undefined]);
  },
);

test('takes the capability of the GPU that did the work, on a machine with unlike GPUs', () => {
  const deviceProperties = [
    { id: 0, name: 'Tesla T4', computeMajor: 7, computeMinor: 5 },
    { id: 1, name: 'NVIDIA H100', computeMajor: 9, computeMinor: 0 },
  ];
  const traceEvents = [traceEvent('kernel', 'k', 0, 5, { device: 1 })];
  expect(analyzed({ deviceProperties, traceEvents }).device).toEqual({
    name: 'NVIDIA H100',
    capability: '9.0',
  });
});

test.each([
  [
    { name: 'aten::mm', ph: 'X', ts: 12, dur: 900, pid: 'CUDA functions' },
    /legacy autograd profiler.*torch\.profiler\.profile/,
  ],
  [traceEvent('cuda_profiler_range', 'k', 0, 5), /range profiler.*profiler_metrics/],
])('says what a trace of another profiler is (%#)', (event, words) => {
  expect(() => readTrace([event], 'trace')).toThrow(words);
});

test.each([
  ['sm90_xmma_fprop_implicit_gemm_f32f32_tf32f32_f32_nhwckrsc', 'conv'],
  ['nvjet_tst_256x128_64x4_1x2_h_bz_coopA_NNT', 'matmul'],
  ['void at::native::vectorized_elementwise_kernel<4, at::native::CUDAFunctorOnSelf_add<float>>(int)', 'add'],
  [
    'void at::native::elementwise_kernel<4, at::native::GeluCUDAKernelImpl(at::TensorIteratorBase&)>()',
    'gelu',
  ],
  ['triton_poi_fused_add_cos_sin_0', 'fused add cos sin'],
  ['void my::ops::warpScan_kernel<float>(float*)', 'warp scan'],
  ['', 'kernel'],
])('%s is read as "%s"', (symbol, name) => {
  expect(nameKernel(symbol)).toBe(name);
});

test('taking intervals from intervals agrees with a count', () => {
  const intervals = fc.array(
    fc.tuple(fc.nat(60), fc.nat(15)).map(([start, length]): [number, number] => [start, start + length]),
  );
  const holds = (all: [number, number][], at: number) => all.some(([start, end]) => start <= at && at < end);
  fc.assert(
    fc.property(intervals, intervals, (whole, holes) => {
      const left = Array.from({ length: 80 }, (_, at) => holds(whole, at) && !holds(holes, at)).filter(
        Boolean,
      );
      expect(sumIntervalLengths(subtractIntervals(mergeIntervals(whole), mergeIntervals(holes)))).toBe(
        left.length,
      );
    }),
    SEEDED,
  );
});
