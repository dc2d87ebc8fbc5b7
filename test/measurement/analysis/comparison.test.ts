import fc from 'fast-check';
import { expect, it } from 'vitest';
import { analyze } from '../../../src/measurement/analysis/analyze';
import { compare, spreadOf } from '../../../src/measurement/analysis/comparison';
import { chooseRun } from '../../../src/measurement/formats/read';
import { measurement, recorded, SEEDED, summaryEntry } from '../documents';

const compared = (a, b) => compare(analyze(chooseRun(a, 'a')), analyze(chooseRun(b, 'b')));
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
  const likeness = (a, b) => Object.values(compared(a, b).likeness);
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

it('gives the spread of samples only', () => {
  expect(spreadOf(chooseRun(measurement(around(40)), 'f').eventMs)).toBeCloseTo(1 / 40);
  expect(spreadOf(chooseRun(summaryEntry(), 'f').eventMs)).toBeUndefined();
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
