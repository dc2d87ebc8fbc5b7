import { expect, test } from 'vitest';
import { example, fixture, measurement } from '../recording/documents';
import { FILMS } from '../support/cases';
import { boardOf, footerOf, saidIn, spaced } from './board';

const named = (name: string, ms: number, workload = {}) =>
  measurement(
    Array.from({ length: 30 }, (_, run) => ms * (1 + (run % 5) / 100)),
    {
      workload: { name, fingerprint: name, inputFingerprint: 'x', ...workload },
      output: { check: 'matches', sha256: 'y' },
    },
  );
const rowsOf = (series: unknown[]) =>
  boardOf('three variants', { series, locale: 'en' }).acts[0].scene.runners.map(({ row }) =>
    spaced([row.name.text, row.note?.text].join(' ').trim()),
  );
const sweep = (...times: number[]) =>
  times.map((ms, at) => named('net', ms, { size: 4 ** at, items: 4 ** at }));

test('a ranking puts the fastest first, and shows as level those that noise cannot part', () => {
  expect(rowsOf([named('slow', 30), named('b', 10.02), named('a', 10)])).toEqual([
    'a',
    expect.stringMatching(/^b level/),
    'slow 3× slower',
  ]);
});

test.each([
  [20, ['event', 'faint', 'faint']],
  [10.02, ['event', 'event', 'faint']],
])('of 10, %d and 30 ms, only those in first place are coloured', (ms, colors) => {
  const { acts } = boardOf('three variants', { series: [named('a', 10), named('b', ms), named('c', 30)] });
  expect(acts[0].scene.runners.map(({ row }) => row.lane.color)).toEqual(colors);
});

test.each([
  ['en', /from 10\.2 ms to 153 ms/],
  ['ru', /с 10,2 мс до 153 мс/],
])('a time that grows with the size is told from the smallest to the largest in %s', (locale, sentence) => {
  // Each median is 2% over the time given.
  const series = [10, 40, 150].map((ms, at) => named('net', ms, { size: 4 ** at }));
  expect(spaced(boardOf('a sweep', { series, locale }).post)).toMatch(sentence);
});

test('a sweep is a curve, in the order of its sizes, which says where the GPU takes over', () => {
  const said = saidIn('a sweep', { series: FILMS['a sweep'].series.toReversed() });
  expect(said).toEqual(saidIn('a sweep'));
  expect(said[1]).toMatch(/past 128.*from \d+ on/i);
  expect(boardOf('a sweep').acts.map((it) => it.kind)).toEqual(['curve', 'after']);
});

const textsIn = (marks) => marks.flatMap((it) => (it.label ? spaced(it.label.text) : []));

test('the curve has a y axis, its knee has a value, and the rise past the knee is told', () => {
  const { cover, acts } = boardOf('a sweep', { locale: 'en' });
  // 128 items in 12.9 ms, and 512 in 44.9 ms.
  expect(textsIn(acts[0].scene)).toEqual(expect.arrayContaining(['0', '5000/s', '10,000/s', '9910/s']));
  expect(acts[0].captions.headline).toBe('Past 128, +15% at most');
  expect(textsIn(cover.picture.filter((it) => it.color === 'event'))).toEqual(['128']);
});

test('the cover of a ranking names its subject, and shows both times over the cause', () => {
  const { cover } = boardOf('three variants', { locale: 'en' });
  expect(spaced(cover.topic[0].text)).toBe('Attention: 3 variants compared');
  expect(textsIn(cover.picture).join()).toMatch(/\d ms,cuDNN,[\d.]+ ms,4 GiB.*32 MiB/);
});

test.each([
  [[10, 10, 10], /Still rising/],
  [[10, 10, 35], /past 4\b/i],
  [[10, 39, 150], /gain is 7% at most/],
  [[10, 10, 80], /peak is at 4$/],
])('the times %j have a shape of their own', (times, headline) => {
  expect(boardOf('a sweep', { series: sweep(...times), locale: 'en' }).acts[0].captions.headline).toMatch(
    headline,
  );
});

test('names that end in numbers are no sweep', () => {
  const board = boardOf('a sweep', { series: [named('torch 2.4', 10), named('torch 2.5', 8)] });
  expect(board.acts[0].name).toBe('The ranking');
});

test.each([
  [[fixture('calls/linear')], {}, /needs from 2 to 64 measurements, and this one has 1/],
  [[1, 2, 3, 4, 5, 6, 7].map((ms) => named(`v${ms}`, ms)), {}, /up to 6 measurements/],
  [[named('a', 1), named('b', 2)], { acts: ['curve'] }, /"curve" needs a sweep/],
  [undefined, { film: 'series', timings: fixture('calls/linear') }, /needs several measurements/],
])('what cannot fill it is told what it lacks (%#)', (series, props, error) => {
  expect(() => boardOf('a sweep', { series, ...props })).toThrow(error);
});

test('pairs against one variant verify the outputs of a ranking, and that variant takes one place', () => {
  const [byHand, cudnn, flash, again] = ['by_hand', 'cudnn', 'flash', 'flash.versus'].map((it) =>
    example(`attention.${it}`),
  );
  const footer = (...series: unknown[]) =>
    footerOf(boardOf('three variants', { series, locale: 'en' })).join();
  const outputs = { ...flash.pair.outputs, relative: 0.5 };
  const [wrong, itsPartner] = [flash, again].map((it) => ({ ...it, pair: { ...it.pair, outputs } }));
  expect(rowsOf([byHand, cudnn, flash, again])).toHaveLength(3);
  expect(footer(byHand, cudnn, flash, again)).not.toContain('not verified');
  expect(footer(byHand, cudnn, flash)).toContain('not verified');
  expect(footer(byHand, cudnn, wrong, itsPartner)).toContain('not verified');
});
