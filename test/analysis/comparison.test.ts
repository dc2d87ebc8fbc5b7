import fc from 'fast-check';
import { expect, it } from 'vitest';
import { analyzeRun } from '../../src/analysis/run-analysis';
import { compareRuns, judgeRegression } from '../../src/analysis/comparison';
import { computeMedianInterval, computeSpread } from '../../src/recording/statistics';
import { chooseRun } from '../../src/recording/read';
import { FAST_PRODUCT, gpuBound, starved } from '../recording/made-up';
import { fixture, measurement, recorded, SEEDED, summaryEntry } from '../recording/documents';

const compared = (a, b) => compareRuns(analyzeRun(chooseRun(a, 'a')), analyzeRun(chooseRun(b, 'b')));
const around = (ms, count = 101) =>
  Array.from({ length: count }, (_, index) => ms - 1 + (2 * index) / (count - 1));
const printed = (fingerprint, inputFingerprint, sha256, source = 'torch') =>
  measurement([1], {
    source,
    workload: { name: 'w', fingerprint, inputFingerprint },
    output: { check: 'matches', sha256 },
  });

it.each([
  [20, 'faster', 2],
  [80, 'slower', 0.5],
  [40.5, 'within-noise', 40 / 40.5],
])('judges %s ms against 40 ms, each ± 1', (ms, verdict, speedup) => {
  expect(compared(measurement(around(40)), measurement(around(ms)))).toMatchObject({
    verdict,
    speedup,
    clock: 'eventMs',
  });
});

it('calls the two halves of one real recording alike', () => {
  const { eventMs } = recorded('linear').samples;
  expect(compared(measurement(eventMs.slice(0, 50)), measurement(eventMs.slice(50))).verdict).toBe(
    'within-noise',
  );
});

it('asks more of few samples than of many', () => {
  expect(compared(measurement(around(40)), measurement(around(41.5))).verdict).toBe('slower');
  expect(compared(measurement(around(40, 7)), measurement(around(41.5, 7))).verdict).toBe('within-noise');
  expect(compared(measurement([40]), measurement([41.5])).verdict).toBe('noise-unknown');
});

it("takes a summary's noise from its range", () => {
  expect(compared(summaryEntry(10), summaryEntry(10.1)).verdict).toBe('within-noise');
  expect(compared(summaryEntry(10), summaryEntry(5)).verdict).toBe('faster');
});

it('does not take work that the events missed for a speed-up', () => {
  const comparison = compared(recorded('hidden-sync'), recorded('side-stream'));
  expect(comparison.clock).toBe('wallMs');
  expect(comparison.speedup).toBeCloseTo(1, 1);
});

it('gives no ratio with a median of zero', () => {
  expect(compared(measurement([0]), measurement([1])).speedup).toBeUndefined();
  expect(compared(measurement([1]), measurement([0])).speedup).toBeUndefined();
});

it('tells same, different and unknown apart', () => {
  const likeness = (a, b) =>
    ['workload', 'input', 'probe', 'output'].map((it) => compared(a, b).likeness[it]);
  const baseline = printed('w1', 'i1', 'o1');
  expect(likeness(baseline, baseline)).toEqual(['same', 'same', 'same', 'same']);
  expect(likeness(baseline, printed('w2', 'i1', undefined))).toEqual([
    'different',
    'same',
    'same',
    'unknown',
  ]);
  expect(likeness(baseline, printed('w1', 'i2', 'o2', 'driver'))).toEqual([
    'same',
    'different',
    'different',
    'different',
  ]);
  expect(likeness(measurement(), measurement())).toEqual(['unknown', 'unknown', 'same', 'unknown']);
  expect(likeness(summaryEntry(), summaryEntry())).toEqual(['unknown', 'unknown', 'unknown', 'unknown']);
});

it('counts another cache state as unlike work', () => {
  expect(compared(fixture('calls/fits-in-l2'), fixture('calls/fits-in-l2-cold'))).toMatchObject({
    work: 'unlike',
    likeness: { workload: 'same', input: 'same', cache: 'different' },
  });
});

it('draws no ratio from clocks that contradict each other', () => {
  const broken = measurement([40], { samples: { submitMs: [0.05], eventMs: [40], wallMs: [0.06] } });
  expect(compared(measurement(), broken)).not.toHaveProperty('speedup');
});

it('does not rank launch-bound recordings of the same code, but does find the graph', () => {
  const [first, second, graph] = ['eager-1', 'eager-2', 'graph'].map((it) => recorded(`resnet50-${it}`));
  expect(compared(first, second)).toMatchObject({
    verdict: 'noise-unknown',
    unknownBecause: 'recorded-apart',
  });
  expect(compared(fixture('calls/resnet50-b1'), first).verdict).toBe('noise-unknown');
  expect(compared(first, graph)).toMatchObject({ verdict: 'faster', speedup: expect.closeTo(7.5, 1) });
});

const pairOf = (before: number[], after: number[]) =>
  compared(
    ...([before, after].map((eventMs, index) =>
      measurement(eventMs, { pair: { id: 'p', side: index ? 'after' : 'before' } }),
    ) as [unknown, unknown]),
  );

it.each([
  [1.02, 101, 'slower'],
  [0.98, 101, 'faster'],
  [1.008, 101, 'within-noise'],
  [2, 7, 'noise-unknown'],
])(
  'judges a pair whose times drift together, at %s times the time in %i rounds',
  (factor, rounds, verdict) => {
    const drifting = around(3, rounds);
    expect(
      pairOf(
        drifting,
        drifting.map((ms) => ms * factor),
      ),
    ).toMatchObject({ paired: true, verdict, speedup: expect.closeTo(1 / factor, 6) });
  },
);

it('finds no difference between two copies of a launch-bound model, but does find 3%', () => {
  const [first, second] = ['', '.versus'].map((side) => fixture(`pairs/two-copies${side}`));
  expect(compared(first, second)).toMatchObject({
    verdict: 'within-noise',
    speedup: expect.closeTo(1.016, 3),
  });
  const times = Object.entries<number[]>(first.samples).map(([clock, all]) => [
    clock,
    all.map((ms) => ms / 1.03),
  ]);
  expect(compared(first, { ...second, samples: Object.fromEntries(times) }).verdict).toBe('faster');
});

it('does not pair files from two different pairs', () => {
  const side = (id, side) => measurement(around(40), { pair: { id, side } });
  expect(compared(side('p', 'before'), side('q', 'after')).paired).toBe(false);
});

it("takes a median's interval from the sign test's tables", () => {
  const ranks = (count) => Array.from({ length: count }, (_, index) => index + 1);
  expect([7, 8, 20, 100].map((count) => computeMedianInterval(ranks(count), 0.99))).toEqual([
    undefined,
    [1, 8],
    [4, 17],
    [37, 64],
  ]);
  expect(computeMedianInterval(ranks(10_000), 0.99)).toEqual([4871, 5130]);
});

it.each([
  [48, 10, 'yes'],
  [44.5, 10, 'cannot-tell'],
  [42, 10, 'no'],
  [30, 0, 'no'],
  [40.2, 0, 'no'],
])('whether %s ms is over %i%% slower than 40 ms: %s', (ms, percent, answer) => {
  expect(judgeRegression(percent, compared(measurement(around(40)), measurement(around(ms))))).toBe(answer);
});

it('gives the spread of samples only', () => {
  expect(computeSpread(chooseRun(measurement(around(40)), 'f').eventMs)).toBeCloseTo(1 / 40);
  expect(computeSpread(chooseRun(summaryEntry(), 'f').eventMs)).toBeUndefined();
});

it('gives the opposite verdict when the baseline is swapped, and noise against itself', () => {
  const run = fc
    .array(fc.double({ min: 0.1, max: 100, noNaN: true }), { minLength: 1, size: 'medium' })
    .map((it) => measurement(it));
  fc.assert(
    fc.property(run, run, (a, b) => {
      const [forth, back] = [compared(a, b), compared(b, a)];
      expect(back.verdict).toBe({ faster: 'slower', slower: 'faster' }[forth.verdict] ?? forth.verdict);
      expect(forth.speedup! * back.speedup!).toBeCloseTo(1);
      expect(compared(a, a).verdict).toBe('within-noise');
    }),
    SEEDED,
  );
});

it('two GPUs are ranked unless the CPU sets the pace on both', () => {
  const onOtherGpu = (document) => ({ ...document, device: { name: 'Other GPU' } });
  const busy = gpuBound([{ ...FAST_PRODUCT, ms: 40 }], { ms: 40 });
  expect(compared(starved(), onOtherGpu(starved({ ms: 40 }))).unknownBecause).toBe('host-bound');
  expect(compared(starved(), onOtherGpu(busy)).verdict).toBe('slower');
});
