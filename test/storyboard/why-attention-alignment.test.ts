import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SHAPES } from '../../src/parts/layout';
import { LOCALES } from '../../src/words';
import { boardOf, spaced, warningsOf } from './board';

const read = (path: string) => JSON.parse(readFileSync(`${path}.json`, 'utf8'));
const profile = (timings: unknown) => ({ film: 'profile', timings });
const model = (name: string) => read(`test/fixtures/models/${name}`);
const everyday = (name: string) => read(`test/fixtures/everyday/${name}`);

function withoutShapes(name: string) {
  const timings = model(name);
  for (const row of timings.timeline.operators) delete row.shapes;
  return profile(timings);
}

const CASES: Record<string, [name: string, props: object, shown: string[]]> = {
  // 4 × 16 × 4096 × 4096 values of 2 bytes.
  'scores in bf16': [
    'linear',
    profile(read('examples/attention.by_hand')),
    ['4096 × 4096', '× 4 × 16', 'batch and heads', '2 GiB', 'no matrix'],
  ],
  // 8 × 4096 × 4096 values of 4 bytes.
  'scores in fp32': ['linear', profile(everyday('attention_fallback')), ['512 MiB']],
  'scores with their cure': [
    'three variants',
    {},
    ['× 4 × 16', '= 2 GiB', '2 copies at once', '4 GiB', '32 MiB'],
  ],
  'scores with no shapes': ['linear', withoutShapes('llama_eager_attention'), ['all of it', 'no matrix']],
  // 2 × 4096 × 1024 × 50257 operations in 4.254 ms.
  'an odd row': [
    'linear',
    profile(everyday('odd_vocab')),
    ['50,257', '50,304', '99.1 TFLOP/s', 'up to ≈800 TFLOP/s'],
  ],
  // 2 × 4096 × 1024 × 50304 operations in 0.5983 ms.
  'an odd row with its cure': [
    'linear',
    {
      timings: everyday('odd_vocab'),
      versus: everyday('odd_vocab_fixed'),
    },
    ['50,304', '99.1 TFLOP/s', '705 TFLOP/s'],
  ],
  'an odd row in an older file': ['an odd size', {}, ['50,257', '50,304']],
  'a row with no shapes': ['linear', withoutShapes('odd_vocab'), ['≠ 8 × n', '8 × n']],
};

test.each(Object.entries(CASES))('draws %s', (_, [name, props, shown]) => {
  const board = (more: object) => boardOf(name, { ...props, acts: ['why'], ...more });
  const texts = board({ locale: 'en' }).acts[0].scene.flatMap((it) =>
    it.label ? spaced(it.label.text) : [],
  );
  expect(texts).toEqual(expect.arrayContaining(shown));
  for (const locale of LOCALES)
    for (const shape of SHAPES) expect(warningsOf(board({ locale, shape }))).toEqual([]);
});

test('a ranking of attentions ends with the code that chooses its winner', () => {
  const { acts, post } = boardOf('three variants');
  expect(acts.at(-1).kind).toBe('change');
  expect(post).toContain('backend = SDPBackend.CUDNN_ATTENTION\nwith sdpa_kernel(backend):');
});

test("the author's own change wins over that code", () => {
  const board = boardOf('three variants', { codeChange: { before: 'y = slow(x)', after: 'y = fast(x)' } });
  expect(board.post).toContain('- y = slow(x)\n+ y = fast(x)');
  expect(warningsOf(board)).toEqual([]);
});

test('a cover that credits a backend counts no lines, since they are only a sample', () => {
  const [timings, versus] = ['flash', 'flash.versus'].map((it) => read(`examples/attention.${it}`));
  const board = boardOf('linear', { timings, versus, locale: 'en' });
  expect(board.post).toContain('sdpa_kernel');
  expect(board.cover.hook).toMatch(/^The same job/);
  expect(warningsOf(board)).toEqual([]);
});

test('of two odd sizes, the cover names the one that is drawn', () => {
  const timings = everyday('odd_vocab');
  timings.timeline.operators[0].shapes = [
    [4096, 1021],
    [1021, 50257],
  ];
  expect(boardOf('linear', { ...profile(timings), locale: 'en' }).cover.hook).toContain('50,257');
});
