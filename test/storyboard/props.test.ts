import { expect, test } from 'vitest';
import { parseProps } from '../../src/storyboard/props';
import { DEFAULT_PROPS, fixture, SUMMARY } from '../support/cases';

const defaults = { ...DEFAULT_PROPS, timings: 'timings.json' };

test.each([
  [{ locle: 'en' }, /Unknown prop "locle"/],
  [{ locale: 'de' }, /Invalid prop "locale"/],
  [{ slowdown: 0.5 }, /Invalid prop "slowdown"/],
  [{ holdSeconds: '3' }, /Invalid prop "holdSeconds"/],
  [{ code: ' ' }, /Invalid prop "code"/],
  [{ timings: null }, /Invalid prop "timings"/],
])('%j is refused by name', (props, message) => {
  expect(() => parseProps({ ...defaults, ...props })).toThrow(message);
});

test('a measurement file can be the props, beside real ones', () => {
  const timings = { ...fixture('tiny'), note: 'extra' };
  expect(parseProps({ ...defaults, ...timings, locale: 'en' })).toEqual({
    ...defaults,
    locale: 'en',
    timings,
  });
  expect(parseProps({ ...defaults, ...SUMMARY, entry: 2 })).toEqual({
    ...defaults,
    timings: SUMMARY,
    entry: 2,
  });
});
