import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { buildStoryboard } from '../../src/storyboard/storyboard';
import { compareRuns } from '../../src/analysis/comparison';
import { readRecordings } from '../../src/recording/read';
import { formatPage } from '../../src/report/html/page';
import { buildReport, listRunResults } from '../../src/report/report';
import { buildSections } from '../../src/report/sections';
import { formatReport } from '../../src/report/terminal';
import { analyzed } from '../recording/made-up';
import { listWording } from './results';

const read = (name: string) => JSON.parse(readFileSync(`test/fixtures/${name}.json`, 'utf8'));
const reportOf = (...files: object[]) =>
  buildReport(files.map((it, at) => ({ file: `${at}.json`, recordings: readRecordings(it, 'test') })));

function told(props: object) {
  const { post, notices } = buildStoryboard({
    timings: {},
    locale: 'en',
    slowdown: 1,
    holdSeconds: 0,
    ...props,
  });
  return { post: post.replaceAll('\u00a0', ' '), notices: notices.join('\n') };
}

describe('the sizes of a sweep', () => {
  const at = (size: number, changes = {}) => ({ ...read(`sweep/resnet50-batch.${size}`), ...changes });
  const sizesIn = (post: string) => [...post.matchAll(/^• batch (\d+):/gm)].map(([, size]) => Number(size));
  const id = (recordingId: string) => ({ recordingId });
  const YEAR_AGO = { measuredAt: '2025-12-26T09:24:00Z' };

  test.each([
    ['another id', id('new'), id('old')],
    ['no id', id('new'), {}],
    ['no id and another date', {}, YEAR_AGO],
    ['no id and another PyTorch', {}, { software: { torch: '1.13' } }],
  ])('a size with %s is no part of the curve', (_, ofNew, ofOld) => {
    const series = [at(1, ofNew), at(8, ofNew), at(32, ofNew), at(64, ofOld)];
    const { post, notices } = told({ series });
    expect(sizesIn(post)).toEqual([1, 8, 32]);
    expect(notices).toMatch(/leaves out .*measured apart.*: Item 4 /);
    expect(formatReport(reportOf(...series)).match(/(?<=^ {2}batch )\d+/gm)).toEqual(['1', '8', '32']);
    expect(formatPage(reportOf(...series)).match(/no curve joins/g)).toHaveLength(1);
  });

  test('one id holds sizes together, however long they took', () => {
    const { post, notices } = told({ series: [at(1, { ...id('a'), ...YEAR_AGO }), at(8, id('a'))] });
    expect([post, notices]).toEqual([
      expect.stringMatching(/^Which batch/),
      expect.not.stringMatching(/apart/),
    ]);
  });

  test('sizes that were all recorded apart make no curve, and have no winner', () => {
    const { post, notices } = told({ series: [at(1, id('a')), at(8, id('b'))] });
    expect([sizesIn(post), post]).toEqual([[1, 8], expect.stringContaining('not the same job')]);
    expect(notices).toContain('measured apart, so they make no curve');
  });

  test('copies and an earlier sweep leave the latest curve as it is', () => {
    const latest = [at(1), at(8), at(32)];
    const earlier = [1, 8, 64].map((size, turn) => at(size, { measuredAt: `2026-12-26T09:2${turn}:00Z` }));
    for (const more of [[at(8)], earlier])
      expect(told({ series: [...more, ...latest] }).post).toBe(told({ series: latest }).post);
  });
});

describe("the second half of last time's pair", () => {
  const before = read('released/6311218/tuned');
  // With one output, nothing but the pair's id shows that the code has changed since.
  const after = { ...read('released/6311218/tuned.versus'), output: before.output };
  const alone = { ...before, pair: undefined, trials: undefined };

  test.each([
    ['a file of no pair', alone],
    ['the first half of a new pair', { ...before, pair: { id: 'new', side: 'before' } }],
  ])('shows no speed-up beside %s', (_, timings) => {
    for (const props of [{ timings, versus: after }, { series: [timings, after] }]) {
      const { post, notices } = told(props);
      expect(post).toContain('half of another comparison');
      expect(post).not.toMatch(/× (faster|slower)|The fastest/);
      expect(notices).toContain('its own first half');
    }
    for (const report of [reportOf(timings, after), reportOf(after, timings)]) {
      expect(listRunResults(report)[1].comparison).toMatchObject({ outcome: 'unpaired', work: 'unpaired' });
      expect(listWording(buildSections(report).verdicts[0], ['Change', 'Note'])).toMatchSnapshot();
    }
  });

  test('can win a ranking beside its own first half', () => {
    expect(told({ series: [alone, before, after] }).post).toMatch(/The fastest is .*bf16/);
  });

  test('is still compared with the same code on another GPU', () => {
    const elsewhere = { ...after, device: { name: 'NVIDIA A100' }, pair: { id: 'other', side: 'after' } };
    expect(compareRuns(analyzed(after), analyzed(elsewhere))).toMatchObject({
      work: 'same',
      isOfTwoGpus: true,
    });
  });
});
