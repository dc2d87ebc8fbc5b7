import { describe, expect, test } from 'vitest';
import { analyzeRun } from '../../src/analysis/run-analysis';
import { isOfKind } from '../../src/analysis/findings';
import { chooseRun } from '../../src/recording/read';
import { fixture, fixturesIn } from '../recording/documents';
import { FAST_PRODUCT, madeUp } from '../recording/made-up';
import { EXPECTED_FINDINGS, mainFindings } from '../support/expected-findings';
import { describeFindingWithAdvice } from '../../src/words/report/findings';

const analyzed = (name: string, changes = {}) =>
  analyzeRun(chooseRun({ ...fixture(name), ...changes }, name));
const message = (name: string, code: string) =>
  describeFindingWithAdvice(
    analyzed(name).findings.find((it) => it.code === code)!,
    'call',
  ).replaceAll('\u00a0', ' ');

describe('recordings with a timeline', () => {
  test.each(fixturesIn('calls'))('$name gets its findings and no others', ({ name, stem }) => {
    expect(mainFindings(analyzed(name))).toEqual(EXPECTED_FINDINGS[stem]);
  });

  test.each(fixturesIn('calls'))('the parts of $name add up to its clean clocks', ({ name }) => {
    const { run, breakdown, work } = analyzed(name);
    const { cpu, busyMs, idleMs, totalMs } = breakdown!;
    expect(Math.min(cpu!.launchMs, cpu!.waitMs, cpu!.otherMs, idleMs)).toBeGreaterThanOrEqual(0);
    expect(cpu!.launchMs + cpu!.waitMs + cpu!.otherMs).toBeCloseTo(run.submitMs.median, 6);
    expect(busyMs + idleMs).toBeCloseTo(totalMs, 6);
    expect(work!.kernels.count).toBe(run.kernels!.count);
    expect(work!.kernels.sumMs).toBeCloseTo(run.kernels!.sumMs, 4);
  });

  test.each([
    ['sync-midway', 'hidden-sync', /21\.5 ms of 43\.1 ms.*read-back.*item\(\) at workloads\.py:57/],
    ['amp-training', 'hidden-sync', /15 ms of 30\.3 ms.*in GradScaler\.step at workloads\.py:30\.$/],
    ['pageable-readback', 'hidden-sync', /pageable memory.*pin_memory/],
    ['empties-cache', 'hidden-sync', /allocator.*empty_cache\(\) at workloads\.py/],
    ['resnet50-b1', 'gpu-idle', /idle for 78%.*218 kernels.*CUDA graph.*about 924 µs/],
    ['decoding', 'gpu-idle', /161 kernels faster than the CPU can launch them\.$/],
    ['prepare-then-run', 'gpu-idle', /idle for 59%.*30\.2 ms on other work/],
    [
      'gc-pauses',
      'slow-tail',
      /5 of 50 runs, one in every 10.*mean is 18\.8 ms.*53\.2 calls a second.*CPU stalls/,
    ],
    ['forgot-no-grad', 'autograd-on', /no_grad\(\), after model\.eval\(\)/],
    ['tiny', 'too-short', /GPU alone takes 1\.82 µs/],
  ])('%s explains its %s', (name, code, words) => {
    expect(message(`calls/${name}`, code)).toMatch(words);
  });

  test('where the GPU sets the pace, waste that costs time comes before a graph that costs memory', () => {
    const autograd = { ...fixture('calls/forgot-no-grad').autograd, training: false };
    const { main, cures } = analyzed('calls/forgot-no-grad', { autograd }).diagnosis;
    expect([main!.cause, ...cures.map((it) => it.code)]).toEqual(['layout', 'no-grad']);
  });

  test('overlapping streams are not counted twice', () => {
    const { run, breakdown } = analyzed('calls/joined-stream');
    expect(run.kernels!.sumMs).toBeGreaterThan(1.3 * run.eventMs.median);
    expect(breakdown!.busyMs).toBeCloseTo(0.683, 2);
  });

  test("the graph's gain is foretold to within 15%", () => {
    const foretold = analyzed('calls/resnet50-b1').breakdown!.graphMs!;
    expect(Math.abs(foretold / analyzed('calls/resnet50-graph').run.eventMs.median - 1)).toBeLessThan(0.15);
  });

  test('a card that is slower in the timed runs than under the profiler is not idle', () => {
    for (const name of ['calls/linear', 'calls/sync-midway']) {
      const { samples } = fixture(name);
      const slower = (series?: number[]) => series?.map((ms) => (ms > 1 ? ms * 1.25 : ms));
      const slowed = Object.fromEntries(
        Object.entries<number[]>(samples).map(([key, it]) => [key, slower(it)]),
      );
      expect(analyzed(name, { samples: slowed }).breakdown!.idleShare).toBeLessThan(0.02);
    }
  });

  test('a GPU that starves only under the profiler is not idle', () => {
    const { gpuMs } = fixture('calls/resnet50-b1').samples;
    const samples = { submitMs: gpuMs.map(() => 0.7), eventMs: gpuMs, wallMs: gpuMs, gpuMs };
    expect(mainFindings(analyzed('calls/resnet50-b1', { samples }))).toEqual(['slow-op layout']);
  });

  test("CPU work spread between many launches is the host's, not the launches'", () => {
    const { breakdown } = analyzed('calls/resnet50-b1', {
      lineCosts: {
        usual: { lines: [{ file: 'a.py', line: 1, cpuMs: 4, otherMs: 4 }], rest: { cpuMs: 1, otherMs: 0 } },
      },
    });
    expect(breakdown!.starved).toEqual({ cause: 'host-work' });
  });
});

describe('recordings from before the timeline', () => {
  test.each([
    ['prepare-then-run', ['gpu-idle']],
    ['resnet50-eager-1', ['gpu-idle']],
    ['resnet50-eager-2', ['gpu-idle']],
    ['sync-midway', ['hidden-sync']],
    ['pageable-readback', ['hidden-sync']],
    ['left-on-cpu', ['no-gpu-work']],
    ['gc-pauses', ['slow-tail']],
    ['fits-in-l2', ['too-short']],
    ...[
      'resnet50-graph',
      'amp-training',
      'forgot-no-grad',
      'medium-matmul',
      'matmul-zeros',
      'resnet50-b1',
      'hidden-sync',
    ].map((name) => [name, []]),
  ])('%s is judged as far as its facts allow', (name, expected) => {
    expect(mainFindings(analyzed(`measurements/${name}`))).toEqual(expected);
  });

  test.each(['prepare-then-run', 'resnet50-eager-1', 'sync-midway', 'pageable-readback'])(
    '%s gets no split of its CPU time, and no cure',
    (name) => {
      const { breakdown, diagnosis } = analyzed(`measurements/${name}`);
      expect([breakdown!.cpu, diagnosis.cures]).toEqual([undefined, []]);
    },
  );

  test('a recorded line that waits is still named, and still gets its cure', () => {
    const { diagnosis } = analyzed('models/lora_step', { timeline: undefined });
    const waste = {
      code: 'hidden-sync',
      site: { call: 'item', text: expect.stringContaining('loss.item()') },
    };
    expect(diagnosis.waste).toMatchObject([waste]);
    expect(diagnosis.cures).toMatchObject([{ code: 'remove-sync' }]);
  });

  test('an asynchronous copy, which such a file does not count, is still GPU work', () => {
    const { findings } = analyzed('calls/pinned-upload', { timeline: undefined });
    expect(findings.filter((it) => !isOfKind('caution')(it))).toEqual([]);
  });
});

test.each([
  ['calls/linear', true],
  ['calls/sync-midway', true],
  ['measurements/resnet50-graph', true],
  ['calls/prepare-then-run', false],
  ['calls/medium-matmul', false],
  ['calls/left-on-cpu', false],
  ['calls/side-stream', false],
  ['measurements/medium-matmul', false],
  ['measurements/matmul-zeros', false],
  ['measurements/linear', false],
  ['recorded/shared-gpu', false],
])("that the event time of %s is the GPU's work is %s", (name, expected) => {
  expect(analyzed(name).eventIsWork).toBe(expected);
});

test.each([
  [
    { work: { ...fixture('calls/tiny').timeline.work, total: [5] } },
    /timeline is wrong: work\.total must hold places/,
  ],
  [
    { launches: { startUs: [1, 2], durationUs: [1] } },
    /timeline\.launches is wrong: its lists must be of equal length/,
  ],
  [{ busyUs: -1 }, /timeline\.busyUs is -1/],
])('a damaged timeline is refused by its place (%#)', (damage, error) => {
  expect(() =>
    analyzed('calls/tiny', { timeline: { ...fixture('calls/tiny').timeline, ...damage } }),
  ).toThrow(error);
});

test.each(['matmul-zeros', 'gc-pauses', 'inplace-overflow'])(
  '%s: a card that the power limit slows is not idle, though it runs faster alone',
  (name) => {
    const { run, breakdown } = analyzeRun(chooseRun(fixture(`calls/${name}`), name));
    expect(run.gpuMs!.median).toBeLessThan(0.95 * run.eventMs.median);
    expect(breakdown!.idleMs).toBeLessThan(run.submitMs.median + 0.02);
  },
);

describe('a card at its power limit, under a profiler that slows the CPU', () => {
  const name = 'cases/reranker-slow-profiler';

  // This GPU idled for 1 ms under the profiler. With no profiler, it waited for the CPU for 0.18 ms, and a loop
  // of these calls ran no faster without the read-back.
  test('the idling that the profiler adds is not blamed on a final read-back', () => {
    const { breakdown, diagnosis } = analyzed(name);
    expect(breakdown!.idleMs).toBeGreaterThan(0.18);
    expect(breakdown!.idleMs).toBeLessThan(0.6);
    expect(diagnosis).toMatchObject({ waste: [], cures: [], healthyAt: expect.any(Number) });
  });

  test("the wait for the CPU's other work is not shortened with the launches", () => {
    const profiled = madeUp({ ms: 22, work: [{ ...FAST_PRODUCT, ms: 17 }], pauseMs: 3, submitMs: 8 });
    const samples = { ...profiled.samples, submitMs: profiled.samples.submitMs.map(() => 5) };
    const { breakdown } = analyzeRun(
      chooseRun({ ...profiled, samples, telemetry: fixture(name).telemetry }, name),
    );
    expect(breakdown!.idleMs).toBeCloseTo(3);
  });
});
