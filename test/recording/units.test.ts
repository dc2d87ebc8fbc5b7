import fc from 'fast-check';
import { expect, it } from 'vitest';
import { formatDuration, MS_PER_UNIT } from '../../src/common/units';
import { SEEDED } from './documents';

it.each([
  [0, '0 µs'],
  [0.001, '1 µs'],
  [0.0647, '64.7 µs'],
  [0.9996, '1 ms'],
  [43.465, '43.5 ms'],
  [999.6, '1 s'],
  [180_000, '180 s'],
])('writes %s ms as %s', (ms, text) => {
  expect(formatDuration(ms)).toBe(text.replace(' ', '\u00a0'));
});

it("follows a language's notation, and a unit that is asked for", () => {
  const russian = { tag: 'ru', units: { us: 'мкс', ms: 'мс', s: 'с' } };
  expect(formatDuration(43.465, russian)).toBe('43,5\u00a0мс');
  expect(formatDuration(0.0647, russian, 'ms')).toBe('0,0647\u00a0мс');
});

it('writes any time from 1 µs to minutes in three digits that read back as it', () => {
  fc.assert(
    fc.property(fc.double({ min: 0.001, max: 900_000, noNaN: true }), (ms) => {
      const [digits, unit] = formatDuration(ms).split('\u00a0');
      expect(digits).toMatch(/^[1-9](\d{0,2}|\.\d{1,2}|\d\.\d)$/);
      expect(Math.abs((Number(digits) * MS_PER_UNIT[unit.replace('µ', 'u')]) / ms - 1)).toBeLessThan(0.0051);
    }),
    SEEDED,
  );
});
