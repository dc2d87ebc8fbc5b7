import { expect, test } from 'vitest';
import { mergeProps } from '../../src/props/merge-props';
import { listMisspeltPropWarnings, parseProps, parseSomeProps } from '../../src/props/parse-props';
import { DEFAULT_PROPS, fixture, recordedCall, SUMMARY } from '../support/cases';

const defaults = { ...DEFAULT_PROPS, timings: 'timings.json' };

test.each([
  [{ locle: 'en' }, /Unknown prop "locle". Did you mean "locale"/],
  [{ shape: 'round' }, /Invalid prop "shape"/],
  [{ videoFps: 61 }, /Invalid prop "videoFps"/],
  [{ colors: { backgrund: '#fff' } }, /Unknown colour "backgrund". Did you mean "background"/],
  [{ colors: { text: 'url(x)' } }, /Invalid prop "colors.text"/],
  [{ words: { de: {} } }, /Unknown key "words.de"/],
  [{ words: { en: { topik: '' } } }, /Unknown key "words.en.topik". Did you mean "words.en.topic"/],
  [{ words: { en: { warmUp: '' } } }, /Did you mean "words.en.tips.warmUp"/],
  [{ words: { en: { constructor: '' } } }, /Unknown key "words.en.constructor"/],
  [
    { words: { ru: { topic: '{facter}' } } },
    /placeholder {facter} in "words.ru.topic". Did you mean {factor}/,
  ],
  [{ words: { ru: { topic: 5 } } }, /"words.ru.topic" must be a text/],
  [{ words: { ru: { tips: 'x' } } }, /"words.ru.tips" must be an object/],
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

test("beside a measurement, a near miss is named, and the measurement's own fields are not", () => {
  const raw = {
    ...defaults,
    ...recordedCall('amp-training'),
    locle: 'en',
    Channel: '@a',
    notes: '',
    shape: [1, 3],
  };
  expect(listMisspeltPropWarnings(raw)).toEqual([
    expect.stringMatching(/"locle".*Did you mean "locale"/),
    expect.stringMatching(/"Channel".*Did you mean "channel"/),
  ]);
  expect(parseProps(raw)).toMatchObject({ locale: 'ru', timings: { shape: [1, 3] } });
});

test('another measurement drops what was said of the saved one, and nothing else', () => {
  const said = { entry: 2, gpuName: 'A100', workloadName: 'Old' };
  expect(mergeProps({ timings: 'a', channel: '@a', ...said }, { timings: 'b' })).toEqual({
    timings: 'b',
    channel: '@a',
  });
  expect(mergeProps(said, { timings: 'b', entry: undefined })).toEqual({ ...said, timings: 'b' });
});

test.each([
  ['fps', 'videoFps'],
  ['name', 'workloadName'],
])("the flag's name %s leads to the prop %s", (flag, prop) => {
  expect(() => parseSomeProps({ [flag]: 1 })).toThrow(`Did you mean "${prop}"?`);
});

test('a second side alone leaves a saved series in place, because there is no first side to pair it with', () => {
  const saved = { series: ['a', 'b'], film: 'series' as const };
  expect(mergeProps(saved, { versus: 'c' })).toMatchObject(saved);
});
