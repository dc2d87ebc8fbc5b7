import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { buildStoryboard } from '../../src/storyboard/storyboard';
import { formatPage } from '../../src/report/html/page';
import { formatJson } from '../../src/report/json';
import { formatReport } from '../../src/report/terminal';
import { example, fixture, fixturePath } from '../recording/documents';
import { gpuBound, product } from '../recording/made-up';
import { fullMeasurement, reportOf } from './results';

const plain = (text: string) => text.replace(/&#39;/g, "'").replace(/\s+/g, ' ');
const pageOf = (...documents) =>
  plain(formatPage(reportOf(...documents)).replace(/^[^]*?<\/header>|<[^>]*>/g, ' ')).trim();
const terminalOf = (...documents) => plain(formatReport(reportOf(...documents), 500).replace(/^.*\n +/, ''));
const postOf = (...series) => plain(buildStoryboard({ timings: {}, locale: 'en', series }).post);

const batch = (size: number, ms: number) => fullMeasurement(ms, { size, items: size });
const variant = (name: string, ms: number, workload = {}) => fullMeasurement(ms, { name, ...workload });
const attention = (...names: string[]) => names.map((name) => example(`attention.${name}`));

describe.each([
  ['the terminal', terminalOf],
  ['the page', pageOf],
])('%s, below its title,', (_, textOf) => {
  test('names the batch to choose, in numeric order and with none called slower', () => {
    const sweep = [1, 128, 256, 32, 512, 64, 8].map((size) => fixture(`sweep/resnet50-batch.${size}`));
    const text = textOf(...sweep);
    expect(text).toMatch(/^Choose batch 128: 9910 items a second.* gains 15% at most/);
    expect(postOf(...sweep)).toContain('Past 128 it gains 15% at most');
    expect(text.match(/(?<=batch )\d+(?= · [a-g]\.json Call)/g)!.join()).toBe('1,8,32,64,128,256,512');
    expect(text).not.toMatch(/slower|baseline|\[\d\]/);
  });

  test.each([
    [[10, 10, 10], /^Choose batch 16:.* still rising at batch 16, with 16× the throughput of batch 1\./],
    [[10, 10, 80], /^Choose batch 4:.* peak is at batch 4, with 2× the throughput of batch 16\./],
    [[10, 39, 150], /^Choose batch 1:.* the throughput grows by 7% at most\./],
  ])('chooses among batches of 1, 4 and 16 that take %j ms', (times, answer) => {
    expect(textOf(...times.map((ms, at) => batch(4 ** at, ms)))).toMatch(answer);
  });

  test('chooses no size where the files count no items, and says what is missing', () => {
    expect(textOf(fullMeasurement(1, { size: 1 }), fullMeasurement(3, { size: 2 }))).toMatch(
      /^Time .* at size 2, with 3× the time of size 1\. Note .* set `items`/,
    );
  });

  test('names the fastest variant, once, and asks nothing of outputs that pairs have verified', () => {
    const text = textOf(...attention('by_hand', 'cudnn', 'flash', 'flash.versus'));
    expect(text).toMatch(
      /^Fastest cuDNN, at 614 µs\. Then FlashAttention-2, at 949 µs: 1\.55×[^:]* Then softmax/,
    );
    expect(text).not.toMatch(/verif|last bit|\[\d\]/i);
  });

  test.each([[['by_hand', 'flash']], [['by_hand', 'flash', 'flash.versus']]])(
    'says once how to verify the outputs of %j',
    (names) => {
      expect(textOf(...attention(...names)).match(/against one common variant/g)).toHaveLength(1);
    },
  );

  test.each([
    [[variant('a', 40), variant('b', 10), variant('c', 20)], 'b, at 10 ms.', 'The fastest is b'],
    [
      [variant('a', 40), variant('b', 10), variant('c', 10.01)],
      'b and c, which noise',
      'cannot part b and c',
    ],
    [[variant('a', 10), variant('b', 10), variant('c', 10)], 'No clear winner', 'no clear winner'],
    [
      [variant('a', 40), variant('b', 10, { inputFingerprint: 'i2' }), variant('c', 20)],
      'No winner: they do not all do the same job',
      'not the same job',
    ],
    [attention('by_hand', 'by_hand', 'flash.versus'), 'No winner: cuDNN', 'half of another comparison'],
  ])('ranks as the film does (%#)', (series, answer, post) => {
    expect(textOf(...series)).toMatch(new RegExp(`^Fastest ${answer}`));
    expect(postOf(...series)).toContain(post);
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
