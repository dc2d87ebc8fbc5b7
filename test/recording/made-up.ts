import { sum } from 'd3-array';
import { analyzeRun } from '../../src/analysis/run-analysis';
import { nameKernel } from '../../src/recording/kernel-names';
import { chooseRun } from '../../src/recording/read';
import { measurement } from './documents';

export const FAST_PRODUCT = { symbol: 'nvjet_tst_256x128', operator: 'aten::mm' };
export const FP32_PRODUCT = { symbol: 'sm80_xmma_gemm_f32f32_f32f32_f32', operator: 'aten::mm' };
export const ADD = { symbol: 'CUDAFunctor_add', operator: 'aten::add' };

/**
 * A measurement of 10 ms, unless `ms` says otherwise. Its CPU pauses for `pauseMs`, launches `work`, waits
 * for `waitMs`, and returns at `submitMs`. Every other field goes into the file as it is.
 */
export function madeUp({
  ms = 10,
  work = [{ ...FAST_PRODUCT, ms }],
  submitMs = ms,
  pauseMs = 0,
  waitMs = 0,
  waitKind = 'readback',
  waits = 1,
  launches = sum(work, (it: any) => it.count ?? 1),
  layers,
  ...fields
}: any = {}) {
  const rows = work.map((it) => ({ kind: 'kernel', count: 1, ...it, sumUs: it.ms * 1000 }));
  const span = (fromMs: number, forMs: number, count: number) =>
    forMs > 0
      ? { startUs: [fromMs * 1000], durationUs: [forMs * 1000], count: [count] }
      : { startUs: [], durationUs: [] };
  const steady = (value: number) => Array.from({ length: 20 }, () => value);
  return measurement([], {
    device: { name: 'Test GPU', capability: '9.0' },
    execution: { anomalyMode: false },
    samples: { submitMs: steady(submitMs), eventMs: steady(ms), wallMs: steady(ms + 0.01) },
    timeline: {
      returnUs: submitMs * 1000,
      busyUs: sum(rows, (it: any) => it.sumUs),
      totals: rows.map(({ kind, symbol, count, sumUs }) => ({
        kind,
        name: nameKernel(symbol),
        symbol,
        count,
        sumUs,
      })),
      operators: rows.map(
        ({ operator, phase, count, sumUs, shapes, types, args, calls = count, layer }, total) => ({
          name: operator,
          phase,
          total,
          count,
          sumUs,
          shapes,
          types,
          args,
          calls,
          layer,
        }),
      ),
      layers,
      work: {
        startUs: rows.map((_, at) => pauseMs * 1000 + sum(rows.slice(0, at), (it: any) => it.sumUs)),
        durationUs: rows.map((it) => it.sumUs),
        count: rows.map((it) => it.count),
        total: rows.map((_, at) => at),
        stream: rows.map(() => 0),
        launchUs: rows.map(() => pauseMs * 1000),
      },
      launches: span(pauseMs, submitMs - pauseMs - waitMs, launches),
      waits: { ...span(submitMs - waitMs, waitMs, waits), kind: waitMs > 0 ? [waitKind] : [] },
    },
    ...fields,
  });
}

export const analyzed = (document: unknown) => analyzeRun(chooseRun(document, 'test'));

const site = (more = {}) => ({ file: 'model.py', line: 7, call: 'item', count: 1, waitMs: 0.01, ...more });
const line = (more = {}) => ({
  file: 'model.py',
  line: 7,
  text: 'batch = next(batches)',
  share: 0.9,
  ...more,
});

/** 200 launches that keep the GPU busy for a fifth of the call. */
export const starved = (more = {}) => madeUp({ work: [{ ...ADD, ms: 2, count: 200 }], ...more });
export const withSync = (sync = {}, more = {}) => starved({ syncs: [site(sync)], ...more });
export const hostBound = (cost?: object, more = {}) =>
  madeUp({
    work: [{ ...FAST_PRODUCT, ms: 2 }],
    pauseMs: 7.9,
    cpuLines: cost && { usual: [line(cost)] },
    ...more,
  });
/** The CPU launches for 4 ms and waits for 6, and the GPU idles for a fifth of the call. */
export const waiting = (more = {}, sync = {}) =>
  madeUp({
    work: [{ ...FAST_PRODUCT, ms: 8, count: 50 }],
    waitMs: 6,
    syncs: [site({ waitMs: 6, ...sync })],
    ...more,
  });
export const gpuBound = (work: object[], more = {}) => madeUp({ work, submitMs: 0.1, ...more });

/** A starved call whose lines were traced. The rest of its 10 ms is outside them. */
export function withLines(lines: any[], more = {}) {
  const totals = { otherMs: 0, cpuTensorMs: 0, gpuMs: 0, kernels: 0, waits: 0, uploads: 0, readbacks: 0 };
  const rest = {
    ...totals,
    cpuMs: 10 - sum(lines, (it) => it.cpuMs),
    gpuMs: 2 - sum(lines, (it) => it.gpuMs),
  };
  const listed = lines.map((it, index) => ({ file: 'model.py', line: index + 1, ...totals, ...it }));
  return starved({ lineCosts: { usual: { lines: listed, rest } }, ...more });
}

/** A loop of 100 rounds around one line that takes most of the call. */
export const looping = (loop = {}, body = {}) =>
  withLines([
    { text: 'for k in range(n):', loop: 'independent', runs: 100, cpuMs: 0.01, ...loop },
    { text: 'y[k] = f(k)', loops: [0], runs: 100, cpuMs: 8, gpuMs: 1, kernels: 200, ...body },
  ]);

export function withSlowRuns(cost?: object, more = {}) {
  const stalled = (usual: number) => Array.from({ length: 20 }, (_, run) => usual + (run % 5 === 4 ? 50 : 0));
  const samples = { submitMs: stalled(0.1), eventMs: stalled(10), wallMs: stalled(10.01) };
  return madeUp({ submitMs: 0.1, samples, cpuLines: cost && { slow: [line(cost)] }, ...more });
}

export const product = (symbol: string, type: string, [m, k, n]: number[], ms = 10) => ({
  symbol,
  operator: 'aten::mm',
  ms,
  shapes: [
    [m, k],
    [k, n],
  ],
  types: [type, type],
});

export const PEAKS = { halfTflops: 800, tf32Tflops: 400, fp32Tflops: 50, gbPerSecond: 4000 };

/** 32,768 patches through a Conv3d: 116 GFLOP, which is 0.145 ms at the peak. */
export const patches = (ms: number, kernel = [2, 16, 16]) => ({
  symbol: 'implicit_convolveNd_sgemm_bf16',
  operator: 'aten::convolution',
  ms,
  shapes: [[32768, 3, 2, 16, 16], [1152, 3, ...kernel], [1152]],
  types: Array(3).fill('c10::BFloat16'),
  args: ['', '', '', '[2, 16, 16]', '[0, 0, 0]', '[1, 1, 1]', 'False', '[0, 0, 0]', '1'],
  layer: 'embed',
});

/** One of the runs waits for its turn, as long as it does on an H100. */
export function besideBusyProcess({ samples, conditions, ...rest }: any) {
  const wallMs = samples.wallMs.with(3, samples.wallMs[3] + 2.4);
  return { ...rest, samples: { ...samples, wallMs }, conditions: { ...conditions, otherProcesses: 1 } };
}
