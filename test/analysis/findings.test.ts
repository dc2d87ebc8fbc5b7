import { describe, expect, test } from 'vitest';
import { analyzeRun } from '../../src/analysis/run-analysis';
import type { Measurement } from '../../src/recording/schema/measurement';
import { chooseRun } from '../../src/recording/read';
import type { Clock, Run } from '../../src/recording/run';
import { fixture } from '../recording/documents';
import { describeFindingWithAdvice } from '../../src/words/report/findings';

interface Clocks {
  submit?: number;
  event?: number | ((run: number) => number);
  gap?: number | ((run: number) => number);
  runs?: number;
}

function runWith(
  { submit = 0.05, event = 20, gap = 0.01, runs = 30 }: Clocks,
  facts: Partial<Measurement> = {},
): Run {
  const series = (value: number | ((run: number) => number)) =>
    Array.from({ length: runs }, (_, run) => (typeof value === 'number' ? value : value(run)));
  const [eventMs, gaps] = [series(event), series(gap)];
  const samples = { submitMs: series(submit), eventMs, wallMs: eventMs.map((ms, run) => ms + gaps[run]!) };
  return chooseRun({ ...fixture('measurements/linear'), samples, ...facts }, 'test');
}

function withoutSamples(run: Run): Run {
  const statistics = (clock: Clock) => ({ ...clock, samples: undefined });
  return {
    ...run,
    submitMs: statistics(run.submitMs),
    eventMs: statistics(run.eventMs),
    wallMs: statistics(run.wallMs),
  };
}

const codesOf = (run: Run) => analyzeRun(run).findings.map((finding) => finding.code);

describe('real recordings', () => {
  test.each([
    ['measurements/linear', []],
    ['measurements/resnet50-b256', []],
    ['measurements/long', []],
    ['measurements/resnet50-b1', ['no-early-return']],
    ['measurements/hidden-sync', ['no-early-return']],
    ['measurements/launch-blocking', ['no-early-return']],
    ['measurements/side-stream', ['missed-work']],
    ['measurements/tiny', ['too-short']],
    ['recorded/default', ['throttled']],
    ['recorded/driver-matmul', []],
    ['recorded/training', []],
    ['recorded/nsight', ['profiled', 'throttled']],
    ['recorded/short-side-stream', ['missed-work']],
    ['recorded/race', ['missed-work', 'output-differs']],
    ['recorded/launch-blocking', ['launch-blocking', 'no-early-return']],
    ['recorded/shared-gpu', ['shared-gpu']],
    ['recorded/shared-gpu-driver', ['shared-gpu', 'noisy']],
  ])('%s gives %j', (name, codes) => {
    expect(codesOf(chooseRun(fixture(name), name))).toEqual(codes);
  });

  test.each([
    ['measurements/hidden-sync', undefined, true],
    ['recorded/hidden-sync', 'hidden-sync', true],
    ['recorded/launch-blocking', 'launch-blocking', true],
    ['calls/resnet50-b1', 'many-launches', true],
    ['calls/full-queue', 'full-queue', false],
    // These have no timeline, so they do not show whether the CPU launched kernels or did other work.
    ['recorded/resnet50-b1', undefined, true],
    ['recorded/launches-5000', undefined, true],
    ['recorded/full-queue', undefined, false],
    ['recorded/slow-host', undefined, false],
  ])('%s held the CPU, and its facts show the cause %s', (name, cause, timersAgree) => {
    expect(analyzeRun(chooseRun(fixture(name), name)).lesson).toEqual({
      kind: 'no-early-return',
      cause,
      timersAgree,
    });
  });
});

describe('the three clocks', () => {
  const shared = { conditions: { otherProcesses: 1 } };
  test.each<[string, Clocks, Partial<Measurement>, string]>([
    ['0.2 ms missed after a second of work', { event: 1352, gap: 0.207 }, {}, 'missed-work'],
    ['a sync of 70 µs', { gap: 0.07 }, {}, 'asynchronous'],
    ['clocks 50 ppm apart over a minute', { event: 60_000, gap: 3 }, {}, 'asynchronous'],
    [
      'a driver whose every sync is slow',
      { gap: 0.5 },
      { emptyCall: { eventMs: 0, wallMs: 0.4 } },
      'asynchronous',
    ],
    ['work missed in two runs of three', { gap: (run) => (run % 3 ? 5 : 0.01) }, {}, 'missed-work'],
    ['one late sync', { gap: (run) => (run === 7 ? 500 : 0.01) }, {}, 'asynchronous'],
    ['much work missed on a shared GPU', { gap: 20 }, shared, 'missed-work'],
    [
      'a little work missed on a shared GPU, in a batch too',
      { event: 0.06, gap: 1 },
      { ...shared, batch: { calls: 100, eventMs: 0.04, wallMs: 1 } },
      'missed-work',
    ],
    ['missed work before too short', { submit: 0.01, event: 0.01, gap: 1 }, {}, 'missed-work'],
    ['too short before no early return', { submit: 0.03, event: 0.03 }, {}, 'too-short'],
    ['a submit of just three quarters', { submit: 15 }, {}, 'no-early-return'],
    ['a submit just below that', { submit: 14.9 }, {}, 'asynchronous'],
  ])('%s', (_, clocks, facts, kind) => {
    expect(analyzeRun(runWith(clocks, facts)).lesson.kind).toBe(kind);
  });

  test.each([
    [{ count: 1, sumMs: 19.9 }, undefined],
    [{ count: 1, sumMs: 0.1, waitMs: 19 }, 'hidden-sync'],
    [{ count: 1, sumMs: 19.9, waitMs: 0 }, undefined],
    [{ count: 20, sumMs: 0.1, waitMs: 0 }, undefined],
    [{ count: 900, sumMs: 19, waitMs: 0 }, undefined],
    [{ count: 900, sumMs: 2, waitMs: 0.1 }, undefined],
  ])('with no timeline, the totals %j show the cause %s', (kernels, cause) => {
    expect(analyzeRun(runWith({ submit: 20 }, { kernels })).lesson).toMatchObject({ cause });
  });

  test('work that never reached the GPU is pointed out', () => {
    const { findings } = analyzeRun(runWith({ submit: 20 }, { kernels: { count: 0, sumMs: 0, waitMs: 0 } }));
    expect(findings.map((it) => it.code)).toEqual(['no-gpu-work', 'no-early-return']);
    expect(findings.map(describeFindingWithAdvice).join()).toMatch(/still on the CPU.*saw no kernel/);
  });

  test('times of zero give no rate and no NaN', () => {
    const { findings, throughput } = analyzeRun(runWith({ submit: 0, event: 0, gap: 0 }));
    expect(findings).toMatchObject([{ code: 'too-short' }]);
    expect(describeFindingWithAdvice(findings[0], 'call')).not.toMatch(/NaN|Infinity|undefined/);
    expect(throughput).toBeUndefined();
  });

  test('throughput follows the wall clock when the events miss work', () => {
    const workload = { name: 'test', flops: 2e12, items: 8 };
    const rates = { tflops: 100, itemsPerSecond: 400, callsPerSecond: 50 };
    expect(analyzeRun(runWith({ event: 20 }, { workload })).throughput).toEqual(rates);
    expect(analyzeRun(runWith({ event: 1, gap: 19 }, { workload })).throughput).toEqual(rates);
  });
});

describe('the series', () => {
  test.each<[string, Clocks, string[]]>([
    ['a steady rise', { event: (run) => 20 + run * 0.1 }, ['drift']],
    ['a slow start', { event: (run) => (run < 7 ? 30 : 20) }, ['drift']],
    ['wide scatter', { event: (run) => 20 + ((run * 7) % 10) }, ['noisy']],
    ['one outlier', { event: (run) => (run === 3 ? 200 : 20) }, []],
    ['jitter of microseconds', { submit: 0, event: (run) => 0.01 + (run % 4) * 0.001 }, ['too-short']],
    ['nine runs', { runs: 9, event: (run) => 20 + run }, ['few-samples']],
    ['one run', { runs: 1 }, ['few-samples']],
  ])('%s', (_, clocks, codes) => {
    expect(codesOf(runWith(clocks))).toEqual(codes);
  });

  test('statistics without samples', () => {
    expect(codesOf(withoutSamples(runWith({})))).toEqual([]);
    expect(codesOf(withoutSamples(runWith({ gap: 0.2 })))).toEqual(['missed-work']);
    expect(codesOf(withoutSamples(runWith({ event: (run) => (run % 5 ? 20 : 40) })))).toEqual(['noisy']);
  });
});

describe('a slow tail', () => {
  const batch = { calls: 10, eventMs: 40, wallMs: 40 };
  test.each<[string, Clocks, Partial<Measurement>, object | undefined]>([
    [
      'every fifth run, on the GPU',
      { event: (run) => (run % 5 ? 20 : 60) },
      {},
      { slowRuns: 6, every: 5, meanMs: 28, where: 'gpu' },
    ],
    [
      'one run, and the batch too',
      { event: (run) => (run === 3 ? 600 : 20) },
      { batch },
      { slowRuns: 1, slowMs: 600 },
    ],
    ['one run alone', { event: (run) => (run === 3 ? 600 : 20) }, {}, undefined],
    ['the first runs only', { event: (run) => (run < 4 ? 100 : 20) }, {}, undefined],
    ['too few to move the mean', { event: (run) => (run % 15 ? 20 : 60) }, {}, undefined],
    ['hiccups of microseconds', { submit: 0, event: (run) => (run % 10 ? 0.02 : 0.2) }, {}, undefined],
  ])('%s', (_, clocks, facts, tail) => {
    expect(analyzeRun(runWith(clocks, facts)).slowTail).toEqual(tail && expect.objectContaining(tail));
  });
});

test.each<[string, Clocks, string]>([
  ['events longer than the wall time', { event: 40, gap: -39.94 }, 'inconsistent-clocks'],
  ['a submit longer than the wall time', { submit: 100, event: 1, gap: 0.1 }, 'inconsistent-clocks'],
  ['a held CPU and missed work', { submit: 100, event: 1, gap: 99.1 }, 'missed-work'],
])('%s', (_, clocks, code) => {
  const { findings, throughput } = analyzeRun(runWith(clocks));
  expect([findings.map((it) => it.code), throughput === undefined]).toEqual([
    [code],
    code === 'inconsistent-clocks',
  ]);
});

test('an idle or unknown GPU is not a throttled one', () => {
  const findings = (slowdownMask: (number | null)[]) =>
    analyzeRun(runWith({}, { telemetry: { atMs: [0, 100, 200], slowdownMask } })).findings;
  expect(findings([0x01, null, 0x112])).toEqual([]);
  expect(findings([0, null, 0x44])).toMatchObject([
    { code: 'throttled', slowed: 1, readings: 2, reasons: ['power limit', 'temperature'] },
  ]);
});
