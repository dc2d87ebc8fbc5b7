import { expect, test } from 'vitest';
import type { Analysis } from '../../src/analysis/run-analysis';
import { compareRuns } from '../../src/analysis/comparison';
import { breakDownTrace } from '../../src/analysis/trace-breakdown';
import { analyzeSeries } from '../../src/analysis/series';
import { measurement, summaryEntry } from '../recording/documents';
import {
  ADD,
  analyzed,
  FAST_PRODUCT,
  FP32_PRODUCT,
  gpuBound,
  hostBound,
  madeUp,
  PEAKS,
  product,
  starved,
  waiting,
  withSlowRuns,
  withSync,
} from '../recording/made-up';

/** What is judged, a value on each side of its threshold, the file for a value, and the judgement. */
type Row<Of> = [
  name: string,
  no: number,
  yes: number,
  document: (value: number) => unknown,
  holds: (it: Of) => unknown,
];

const found = (code: string, cause?: string) => (it: Analysis) =>
  it.findings.some((finding) => finding.code === code && (!cause || finding.cause === cause));
const paced = (pace: string) => (it: Analysis) => it.diagnosis.pace === pace;
const offers = (code: string) => (it: Analysis) => it.diagnosis.cures.some((cure) => cure.code === code);

/** This share of a GPU-bound call goes to `row`, and the rest to a fast product. */
const partly = (row: object) => (share: number) =>
  gpuBound([
    { ...FAST_PRODUCT, ms: 10 - 10 * share },
    { ...row, ms: 10 * share },
  ]);
const idleFor = (share: number, ms = 10) =>
  madeUp({ ms, work: [{ ...FAST_PRODUCT, ms: ms * (1 - share), count: 2 }], launches: 100 });
const syncWithIdle = (share: number) =>
  waiting({ work: [{ ...FAST_PRODUCT, ms: 10 - 10 * share, count: 50 }] });
const series = (ms: (run: number) => number, runs = 30) =>
  measurement(Array.from({ length: runs }, (_, run) => ms(run)));
const clocks = (submit: number, event: number, wall: number) =>
  measurement([], { samples: { submitMs: [submit], eventMs: [event], wallMs: [wall] } });

test.each<Row<Analysis>>([
  ['the idle share of a starved GPU', 0.24, 0.26, idleFor, found('gpu-idle')],
  ['its idle time', 0.19, 0.22, (ms) => idleFor(0.5, ms), found('gpu-idle')],
  ['the idle share at which launches are worth curing', 0.14, 0.16, idleFor, offers('cuda-graph')],
  [
    'the idle share at which the GPU no longer sets the pace',
    0.48,
    0.52,
    (share) => idleFor(share, 0.1),
    paced('unclear'),
  ],
  ["the CPU's other work in the idle time", 3.8, 4, (pauseMs) => starved({ pauseMs }), paced('host-work')],
  [
    'the length of a pause',
    0.49,
    0.51,
    (pauseMs) => starved({ pauseMs }),
    (it) => it.breakdown!.cpu!.otherMs,
  ],
  ['the share of a wait', 1.9, 2.1, (waitMs) => madeUp({ waitMs }), found('hidden-sync')],
  ['its length', 0.048, 0.052, (waitMs) => madeUp({ ms: 0.1, waitMs }), found('hidden-sync')],
  ['the gain that is worth a cure', 0.04, 0.055, syncWithIdle, offers('remove-sync')],
  ['the gain of a cheap sync', 0.1, 0.085, syncWithIdle, (it) => it.diagnosis.cheapSyncShare],
  ['the gain at which its line is named', 0.085, 0.1, syncWithIdle, (it) => it.diagnosis.line],
  [
    'the gain past which no limit is stated',
    0.96,
    0.94,
    (share) => ({
      ...partly(product(FP32_PRODUCT.symbol, 'float', [4096, 4096, 4096]))(share),
      peaks: PEAKS,
    }),
    (it) => it.diagnosis.cures[0].mostGain,
  ],
  [
    'the fixed cost of a compiled call',
    0.74,
    0.76,
    (share) => ({
      ...idleFor(share, 0.08),
      timeline: { ...idleFor(share, 0.08).timeline, launches: { startUs: [0], durationUs: [5] } },
      execution: { compiled: true },
    }),
    offers('compile-more'),
  ],
  ['the waits of a loop', 15, 16, (count) => withSync({ count }, { launches: 64 }), paced('waits')],
  ['its waits for each launch', 39, 40, (count) => withSync({ count }), paced('waits')],
  [
    'the waiting at a line of a starved call',
    1.4,
    1.6,
    (waitMs) => withSync({ waitMs }, { waitMs }),
    (it) => it.diagnosis.line?.isCause,
  ],
  [
    "a line's share of the CPU",
    0.29,
    0.31,
    (share) => hostBound({ share }),
    (it) => it.diagnosis.line?.isCause,
  ],
  [
    "a loader's share beside launches",
    0.39,
    0.41,
    (share) => starved({ cpuLines: { usual: [{ file: 'a.py', line: 1, share, under: 'loader' }] } }),
    offers('loader-workers'),
  ],
  [
    "a compiler's share of the slow runs",
    0.29,
    0.31,
    (share) => withSlowRuns({ share, under: 'triton' }),
    found('compiling', 'triton'),
  ],
  [
    'the launches of a small compiled call',
    11,
    10,
    (count) => starved({ ms: 0.5, work: [{ ...ADD, ms: 0.1, count }], execution: { compiled: true } }),
    offers('compile-more'),
  ],
  ['the share of copies', 0.59, 0.61, partly({ kind: 'upload', symbol: 'Memcpy HtoD' }), paced('copies')],
  ['the share of fp32 products', 0.24, 0.26, partly(FP32_PRODUCT), found('slow-op', 'fp32')],
  ['their time', 0.048, 0.052, (ms) => madeUp({ ms, work: [{ ...FP32_PRODUCT, ms }] }), found('slow-op')],
  [
    'their shortest side',
    31,
    32,
    (side) => gpuBound([product(FP32_PRODUCT.symbol, 'float', [side, 512, 512])]),
    found('slow-op'),
  ],
  [
    'the side of a half product',
    1008,
    1004,
    (side) => gpuBound([product('volta_fp16_sgemm', 'c10::Half', [512, 512, side])]),
    found('slow-op', 'unaligned'),
  ],
  [
    'the share of layout changes',
    0.09,
    0.11,
    partly({ symbol: 'nchwToNhwcKernel' }),
    found('slow-op', 'layout'),
  ],
  [
    'the share of casts',
    0.49,
    0.51,
    partly({ symbol: 'copy', operator: 'aten::copy_' }),
    found('slow-op', 'casts'),
  ],
  [
    'the share of a softmax with no shapes',
    0.9,
    1.1,
    (ms) =>
      gpuBound([
        { ...FAST_PRODUCT, operator: 'aten::bmm', count: 2, ms: 10 - ms },
        { symbol: 'softmax', ms },
      ]),
    found('slow-op', 'unfused-attention'),
  ],
  ['the share that is worth fusing', 0.34, 0.36, partly({ ...ADD, count: 20 }), offers('compile')],
  [
    'the kernels that fill the queue',
    999,
    1000,
    (count) => madeUp({ work: [{ ...ADD, ms: 10, count }] }),
    (it: any) => it.lesson.cause === 'full-queue',
  ],
  [
    'the waits that empty it',
    1,
    0,
    (waitMs) => madeUp({ work: [{ ...ADD, ms: 10, count: 1500 }], waitMs }),
    (it: any) => it.lesson.cause === 'full-queue',
  ],
  ['the share that is work', 0.06, 0.04, idleFor, (it) => it.eventIsWork],
  ['a short call', 0.051, 0.049, (ms) => clocks(0.01, ms, ms), found('too-short')],
  ['the work in it', 0.021, 0.019, (ms) => madeUp({ ms: 0.04, work: [{ ...ADD, ms }] }), paced('launch')],
  ['a timer that agrees', 9.4, 9.6, (ms) => clocks(ms, 10, 10), (it) => it.timer === 'agrees'],
  ['one that is too low', 7.6, 7.4, (ms) => clocks(ms, 10, 10), (it) => it.timer === 'too-low'],
  ['missed work', 10.14, 10.16, (ms) => clocks(1, 10, ms), found('missed-work')],
  ['events beyond the wall time', 10.5, 10.54, (ms) => clocks(1, ms, 10), found('inconsistent-clocks')],
  ['few samples', 10, 9, (runs) => series(() => 10, runs), found('few-samples')],
  ['drift', 10.45, 10.55, (ms) => series((run) => (run < 20 ? 10 : ms)), found('drift')],
  ['noise', 10.9, 11.1, (ms) => series((run) => (run % 3 ? 10 : ms)), found('noisy')],
  ['the mean of a slow tail', 22, 23, (ms) => series((run) => (run % 5 ? 10 : ms)), found('slow-tail')],
  [
    'its second slow run',
    14.9,
    15.1,
    (ms) => series((run) => ({ 10: 100, 20: ms })[run] ?? 10),
    found('slow-tail'),
  ],
  ['noise in a short call', 0.0245, 0.0255, (ms) => series((run) => (run % 3 ? 0.02 : ms)), found('noisy')],
  [
    'noise in a summary',
    12.4,
    12.6,
    (p95_ms) => summaryEntry(10, { cuda_event_span: { min_ms: 9, median_ms: 10, p95_ms, max_ms: 13 } }),
    found('noisy'),
  ],
  [
    'missed work on a shared GPU',
    15.1,
    15.2,
    (ms) => ({ ...clocks(1, 10, ms), conditions: { otherProcesses: 1 } }),
    found('missed-work'),
  ],
  [
    'many launches',
    9,
    10,
    (count) => madeUp({ ms: 0.5, work: [{ ...ADD, ms: 0.1, count }] }),
    (it: any) => it.lesson.cause === 'many-launches',
  ],
  [
    'the kernels whose gaps explain the idle time',
    2510,
    2490,
    (count) => madeUp({ work: [{ ...ADD, ms: 5, count }] }),
    found('gpu-idle'),
  ],
])('%s: not at %d, but at %d', (_, no, yes, document, holds) => {
  expect([no, yes].map((value) => Boolean(holds(analyzed(document(value)))))).toEqual([false, true]);
});

const rounds = (ms: (round: number) => number) => Array.from({ length: 41 }, (_, round) => ms(round));
const pair = (before: number[], after: number[], relative = 0) =>
  [before, after].map((eventMs, at) =>
    measurement(eventMs, {
      pair: { id: 'p', side: at ? 'after' : 'before', outputs: { sameShape: true, relative } },
    }),
  );
const TEN = rounds(() => 10);
const wide = (ms: number) => measurement(rounds((run) => ms + (run - 20) / 4));

test.each<Row<ReturnType<typeof compareRuns>>>([
  [
    'the least difference',
    10.09,
    10.11,
    (ms) =>
      pair(
        TEN,
        rounds(() => ms),
      ),
    (it) => it.outcome === 'slower',
  ],
  [
    'the widest tie of a pair',
    1.11,
    1.09,
    (ratio) =>
      pair(
        TEN,
        rounds((round) => (round % 2 ? 10 * ratio : 10 / ratio)),
      ),
    (it) => it.outcome === 'within-noise',
  ],
  [
    'the widest tie of two files',
    11.1,
    10.9,
    (ms) => [wide(10), wide(ms)],
    (it) => it.outcome === 'within-noise',
  ],
  [
    'what the medians show of a 10% gain',
    9.75,
    9.65,
    (ms) =>
      pair(
        rounds((round) => (round < 20 ? 5 : round > 20 ? 20 : 10)),
        rounds((round) => (round < 20 ? 4.5 : round > 20 ? 18 : ms)),
      ),
    (it) => it.outcome === 'faster',
  ],
  [
    'the difference of the outputs',
    0.019,
    0.021,
    (relative) => pair(TEN, TEN, relative),
    (it) => it.outcome === 'output-differs',
  ],
  [
    'the change that pauses may explain',
    9.1,
    8.9,
    (ms) => [10, ms].map((it, at) => starved({ ms: it, pair: { id: 'p', side: at ? 'after' : 'before' } })),
    (it) => it.reason,
  ],
  [
    "the GPU's part in a change",
    5.1,
    4.9,
    (ms) => [
      starved({ ms: 20, work: [{ ...ADD, ms: 10, count: 200 }] }),
      starved({ work: [{ ...ADD, ms, count: 200 }] }),
    ],
    (it) => it.reason === 'work',
  ],
  [
    'the launches that explain one',
    101,
    100,
    (launches) => [starved(), madeUp({ ms: 2, launches })],
    (it) => it.reason === 'launches',
  ],
  [
    'the samples of two files',
    5,
    6,
    (runs) => [series(() => 10, runs), series(() => 20)],
    (it) => it.verdict === 'slower',
  ],
  [
    'what a GPU moves between processes',
    10.2,
    10.26,
    (ms) => [series(() => 10), series(() => ms)],
    (it) => it.verdict === 'slower',
  ],
  ['what a host moves', 17, 17.5, (ms) => [starved(), starved({ ms })], (it) => it.verdict === 'slower'],
  [
    "the events' resolution",
    0.0026,
    0.0024,
    (ms) => [0.002, ms].map((it) => clocks(0.001, it, 0.01)),
    (it) => it.verdict === 'within-noise',
  ],
])('%s: not at %d, but at %d', (_, no, yes, documents, holds) => {
  const judged = (value: number) =>
    compareRuns(...((documents(value) as unknown[]).map(analyzed) as [Analysis, Analysis]));
  expect([no, yes].map((value) => Boolean(holds(judged(value))))).toEqual([false, true]);
});

test("a timeline's lengths are fitted to the timed runs, within limits", () => {
  const breakdownOf = (document) => analyzed(document).breakdown!;
  const queued = (ms: number) => breakdownOf(madeUp({ ms: 1, submitMs: 0.1, work: [{ ...ADD, ms }] }));
  expect(queued(0.8).busyMs).toBeCloseTo(0.888, 3);
  expect(queued(0.5).busyMs).toBeCloseTo(0.65, 3);
  expect(breakdownOf(waiting({}, { waitMs: 7, count: 10 })).cpu!.waitMs).toBeCloseTo(6.7, 3);
  const twiceAsFast = { ...starved({ pauseMs: 4 }), samples: starved({ ms: 5 }).samples };
  expect(breakdownOf(twiceAsFast).cpu!.otherMs).toBeCloseTo(3, 3);
});

test("a trace's GPU starves, or its CPU waits, only if it would without the profiler too", () => {
  const noPauses = { longPauseMs: 0, idlePauseMs: 0, awaitedMs: 0, pieces: 0 };
  const traced = (busyMs: number, waitMs = 0) =>
    breakDownTrace({ ...noPauses, totalMs: 10, hostMs: 10, launches: 100, busyMs, waitMs }, true);
  expect([4.7, 4.6].map((busyMs) => Boolean(traced(busyMs).starved))).toEqual([false, true]);
  expect([0.49, 0.51].map((waitMs) => Boolean(traced(9, waitMs).hiddenSync))).toEqual([false, true]);
});

test('a curve is flat until its throughput grows by a fifth', () => {
  const point = (ms: number, size: number) =>
    analyzed({ ...series(() => ms), workload: { name: 'net', size, items: size } });
  const curves = [135, 132].map((ms) => analyzeSeries([point(10, 1), point(40, 4), point(ms, 16)]));
  expect(curves).toMatchObject([{ shape: 'flat' }, { shape: 'grows' }]);
});
