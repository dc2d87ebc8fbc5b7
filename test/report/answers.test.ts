import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { buildStoryboard } from '../../src/storyboard/storyboard';
import { formatPage } from '../../src/report/html/page';
import { formatJson } from '../../src/report/json';
import { findReportSeries, listRunResults, sortResultsBySize } from '../../src/report/report';
import { formatReport } from '../../src/report/terminal';
import { example, fixture, fixturePath } from '../recording/documents';
import { gpuBound, product } from '../recording/made-up';
import { fullMeasurement, listLabels, listSections, listWording, reportOf } from './results';

const plain = (text: string) => text.replace(/&#39;/g, "'").replace(/\s+/g, ' ');
const pageOf = (...documents) =>
  plain(formatPage(reportOf(...documents)).replace(/^[^]*?<\/header>|<[^>]*>/g, ' ')).trim();
const terminalOf = (...documents) => plain(formatReport(reportOf(...documents), 500).replace(/^.*\n +/, ''));
const postOf = (...series) =>
  plain(buildStoryboard({ timings: {}, locale: 'en', slowdown: 1, holdSeconds: 0, series }).post);

const batch = (size: number, ms: number) => fullMeasurement(ms, { size, items: size });
const variant = (name: string, ms: number, workload = {}) => fullMeasurement(ms, { name, ...workload });
const attention = (...names: string[]) => names.map((name) => example(`attention.${name}`));

/** Returns the curve or the ranking of some documents, and the section that puts it into words. */
function findAnswer(documents: unknown[]) {
  const results = sortResultsBySize(reportOf(...documents));
  const [section] = listSections(results);
  // The terminal and the page must both open with that section, right below their title.
  const opening = plain(section.lines.map(({ label, text }) => `${label} ${text}`).join(' '));
  for (const text of [terminalOf(...documents), pageOf(...documents)])
    expect(text.slice(0, opening.length)).toBe(opening);
  return { series: findReportSeries(listRunResults(results))[0], section };
}

describe('the answer for a sweep', () => {
  test('names the batch to choose, in numeric order and with none called slower', () => {
    const sweep = [1, 128, 256, 32, 512, 64, 8].map((size) => fixture(`sweep/resnet50-batch.${size}`));
    const { series, section } = findAnswer(sweep);
    expect(series).toMatchObject({
      shape: 'levelsOff',
      choice: { size: 128, value: expect.closeTo(9910, -1) },
      rise: expect.closeTo(0.15),
    });
    expect(listWording(section)).toMatchSnapshot();
    expect(postOf(...sweep)).toMatch(/\b128\b.* 15%/);
    for (const text of [terminalOf(...sweep), pageOf(...sweep)]) {
      expect(text.match(/(?<=batch )\d+(?= · [a-g]\.json Call)/g)!.join()).toBe('1,8,32,64,128,256,512');
      expect(text).not.toMatch(/slower|baseline|\[\d\]/);
    }
  });

  test.each([
    [[10, 10, 10], 'grows', 16],
    [[10, 10, 80], 'falls', 4],
    [[10, 39, 150], 'flat', 1],
  ])('chooses among batches of 1, 4 and 16 that take %j ms', (times, shape, size) => {
    const { series, section } = findAnswer(times.map((ms, index) => batch(4 ** index, ms)));
    expect(series).toMatchObject({ shape, choice: { size } });
    expect(listWording(section)).toMatchSnapshot();
  });

  test('chooses no size where the files count no items, and says what is missing', () => {
    const { series, section } = findAnswer([
      fullMeasurement(1, { size: 1 }),
      fullMeasurement(3, { size: 2 }),
    ]);
    expect(series).toMatchObject({ of: 'time', choice: undefined });
    expect(listWording(section)).toMatchSnapshot();
  });
});

describe('the answer for variants', () => {
  test('names the fastest, once, and asks nothing of outputs that pairs have verified', () => {
    const documents = attention('by_hand', 'cudnn', 'flash', 'flash.versus');
    const { series, section } = findAnswer(documents);
    expect(series).toMatchObject({
      outcome: 'won',
      members: [
        { ms: expect.closeTo(0.614, 3) },
        { ms: expect.closeTo(0.949, 3), isUnverified: false },
        { isUnverified: false },
      ],
    });
    expect(listWording(section)).toMatchSnapshot();
    expect(terminalOf(...documents) + pageOf(...documents)).not.toMatch(/verif|last bit|\[\d\]/i);
  });

  test.each([[['by_hand', 'flash']], [['by_hand', 'flash', 'flash.versus']]])(
    'says once how to verify the outputs of %j',
    (names) => {
      const documents = attention(...names);
      const sections = listSections(reportOf(...documents));
      expect(sections.flatMap(listLabels).filter((label) => label === 'Verify')).toHaveLength(1);
      const wording = sections.flatMap((section) => listWording(section, ['Verify']));
      expect(wording).toMatchSnapshot();
      for (const text of [terminalOf(...documents), pageOf(...documents)])
        expect(text.split(wording[0].replace('Verify: ', ''))).toHaveLength(2);
    },
  );

  test.each([
    ['won', [variant('a', 40), variant('b', 10), variant('c', 20)], 'The fastest is b'],
    ['shared', [variant('a', 40), variant('b', 10), variant('c', 10.01)], 'cannot part b and c'],
    ['tie', [variant('a', 10), variant('b', 10), variant('c', 10)], 'no clear winner'],
    [
      'unlike',
      [variant('a', 40), variant('b', 10, { inputFingerprint: 'i2' }), variant('c', 20)],
      'not the same job',
    ],
    ['unpaired', attention('by_hand', 'by_hand', 'flash.versus'), 'half of another comparison'],
  ])('ranks as the film does: %s', (outcome, documents, post) => {
    const { series, section } = findAnswer(documents);
    expect(series).toMatchObject({ outcome });
    expect(listWording(section, ['Fastest'])).toMatchSnapshot();
    expect(postOf(...documents)).toContain(post);
  });
});

test('JSON keeps the order given, and the first file as the baseline', () => {
  const { results } = JSON.parse(formatJson(reportOf(batch(8, 2), batch(1, 1))));
  expect(results).toMatchObject([{ file: 'a.json', isBaseline: true }, { comparison: { speedup: 2 } }]);
});

test('a run goes by the least that tells it from the others', () => {
  const names = (...documents) => reportOf(...documents).map((it) => it.name);
  const elsewhere = fullMeasurement(1, { name: 'x' }, { device: { name: 'A100' } });
  expect(names(variant('x', 1), variant('y', 1))).toEqual(['x', 'y']);
  expect(names(variant('x', 1), elsewhere)).toEqual(['Test GPU', 'A100']);
  expect(names(variant('x', 1), variant('x', 1), variant('y', 1))).toEqual(['x, a.json', 'x, b.json', 'y']);
});

test("every heading over a trace's figures says whether they are of one step or of all", () => {
  const trace = JSON.parse(gunzipSync(readFileSync(fixturePath('traces/training.json.gz'))).toString());
  const headings = [
    ...formatPage(reportOf(trace)).match(/(?<=<h3>|<figcaption>|<thead><tr><th>)[^<]+/g)!,
    ...formatReport(reportOf(trace)).match(/(?<=\n\n).+/g)!,
  ];
  expect(headings.filter((it) => !/one step|whole trace|All steps/.test(it))).toEqual([]);
  expect(pageOf(trace)).toMatch(
    /in one step GPU busy 15\.47 ms.*All steps, summed Steps 3 GPU busy 46\.37 ms/,
  );
});

test("a shape under an operator's bar has its own time, and not that of the bar", () => {
  const products = [
    product('nvjet', 'c10::Half', [4096, 4096, 4096], 3),
    product('nvjet', 'c10::Half', [2048, 2048, 2048], 1),
  ];
  expect(pageOf(gpuBound(products, { ms: 4.1 }))).toMatch(
    /Costliest operators matmul [^:]* 4 ms Of that, 3 ms is aten::mm on fp16 4096×4096 /,
  );
});
