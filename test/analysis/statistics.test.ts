import { quantileSorted } from 'd3-array';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  median,
  computeMiddleRange,
  makeQuantileFinder,
  summarize,
  summarizeKnown,
} from '../../src/recording/statistics';
import { SEEDED } from '../recording/documents';

const series = fc.array(fc.double({ min: 0, max: 1e9, noNaN: true }), { minLength: 1, size: 'medium' });

it('sorts by value, and takes the mean of the middle two', () => {
  expect(median([100, 9, 20])).toBe(20);
  expect(median([100, 9, 20, 1])).toBe(14.5);
});

it('interpolates percentiles as NumPy does', () => {
  expect(summarize([10, 0, 30, 20, 40])).toEqual({ min: 0, median: 20, p95: expect.closeTo(38), max: 40 });
  expect(computeMiddleRange([1, 2, 3, 4])).toEqual([1.75, 3.25]);
});

it('takes one value, but not none', () => {
  expect(summarize([7])).toEqual({ min: 7, median: 7, p95: 7, max: 7 });
  expect(() => summarize([])).toThrow(RangeError);
});

it('never takes an unknown reading for zero', () => {
  expect(summarizeKnown([null, 4, undefined, 6])).toMatchObject({ min: 4, median: 5 });
  expect(summarizeKnown([null])).toBeUndefined();
});

it('finds the quantiles that a full sort does, in any order of asking, with ties and in long series', () => {
  const withTies = fc.array(fc.nat(40), { minLength: 1, maxLength: 2000, size: 'max' });
  const shares = fc.array(
    fc.nat(100).map((percent) => percent / 100),
    { minLength: 1 },
  );
  fc.assert(
    fc.property(fc.oneof(series, withTies), shares, (values, asked) => {
      const sorted = values.toSorted((a, b) => a - b);
      expect(asked.map(makeQuantileFinder(values))).toEqual(
        asked.map((share) => quantileSorted(sorted, share)),
      );
    }),
    SEEDED,
  );
  expect(() => median([])).toThrow(RangeError);
});

it('orders the statistics of any series, whatever its order, and leaves it as it was', () => {
  fc.assert(
    fc.property(series, (values) => {
      const before = [...values];
      const { min, median, p95, max } = summarize(values);
      expect([min, max]).toEqual([Math.min(...values), Math.max(...values)]);
      expect(min <= median && median <= p95 && p95 <= max).toBe(true);
      expect(values.filter((it) => it <= median).length).toBeGreaterThanOrEqual(values.length / 2);
      expect(values.filter((it) => it >= median).length).toBeGreaterThanOrEqual(values.length / 2);
      expect(summarize(values.toReversed())).toEqual({ min, median, p95, max });
      expect(values).toEqual(before);
    }),
    SEEDED,
  );
});
