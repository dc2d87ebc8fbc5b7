import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { listModelParts } from '../../src/storyboard/acts/layers/model-parts';
import { boxHeight, middleY } from '../../src/parts/geometry';
import { SHAPES } from '../../src/parts/layout';
import { LOCALES, loadWords } from '../../src/words';
import { boardOf, saidIn, spaced, warningsOf } from './board';

const propsOf = (act: string, name: string) => ({
  film: 'profile',
  acts: [act],
  timings: JSON.parse(readFileSync(`test/fixtures/everyday/${name}.json`, 'utf8')),
});
const marksOf = (act: string, name: string): any[] =>
  boardOf('linear', { ...propsOf(act, name), locale: 'en' }).acts[0].scene;
const textsOf = (marks: any[]) => marks.flatMap((it) => (it.label ? spaced(it.label.text) : []));

const TOLD = [
  ['layers', 'all_logits', 'lm_head costs the most / One layer takes 36% / More than self_attn × 6'],
  ['layers', 'conv3d_patches', 'embed: 82% of the time / Next is mix: 17%'],
  ['layers', 'healthy_training', 'up × 2: 26% of the time / Next is down × 2: 26%'],
  [
    'limit',
    'conv3d_patches',
    'far from fast / Conv3d: 3% of the limit / Its filter is as large as its input',
  ],
  ['limit', 'square_blur', 'This Conv2d: 13% of the limit / The card’s roof is 7.6× higher'],
  ['limit', 'all_logits', 'This matmul: 93% of the limit / To go faster, compute less'],
  ['limit', 'healthy_decode', 'In all, 94% of the limit / This matmul alone reaches 98%'],
] as const;

test.each(TOLD)('%s of %s says "%s", with no warning in any language or shape', (act, name, said) => {
  expect(saidIn('linear', propsOf(act, name))[1]).toContain(said);
  for (const locale of LOCALES)
    for (const shape of SHAPES) {
      const board = boardOf('linear', { ...propsOf(act, name), locale, shape });
      expect(warningsOf(board)).toEqual([]);
      expect(JSON.stringify(board.acts)).not.toMatch(/null|NaN|Infinity/);
    }
});

test("the layers stand in the model's order, and stretch to percents that make a hundred", () => {
  const marks = marksOf('layers', 'all_logits');
  expect([...new Set(textsOf(marks).filter((it) => !it.endsWith('%')))].slice(2)).toEqual([
    'input_layernorm × 6',
    'self_attn × 6',
    'post_attention_layernorm × 6',
    'mlp × 6',
    'lm_head',
    'all the rest',
  ]);
  expect(textsOf(marks).filter((it) => it.endsWith('%'))).toEqual(['8%', '25%', '8%', '19%', '36%', '4%']);
  const [, attention, , , head] = marks.filter((it) => it.moves).map((it) => boxHeight(it.moves[1][1]));
  expect(head! / attention!).toBeCloseTo(0.359 / 0.251, 1);
});

test.each([
  [
    ['layer.*.attention.self', 'layer.*.output'],
    ['attention.self', 'output'],
  ],
  [
    ['Sequential.0.*(Conv2d)', '*.qkv.*'],
    ['Conv2d', 'qkv'],
  ],
  [
    ['*.up', '*'],
    ['up', 'rest of block'],
  ],
  [
    ['encoder.norm', 'decoder.norm'],
    ['encoder.norm', 'decoder.norm'],
  ],
  [
    ['Net.Block.FeedForward.Sequential.Sequential', 'Net.Sequential'],
    ['FeedForward.Sequential', 'Net.Sequential'],
  ],
])('the layers %j are called %j', (names, short) => {
  const layers = names.map((name, order) => ({ name, order, count: 1, ms: 1, share: 0.5 }));
  expect(listModelParts(layers, 5, loadWords('en')).map((it) => it.name)).toEqual(short);
});

test('a far operation lands on the roof and sinks below its neighbours, and the gap is named', () => {
  const marks = marksOf('limit', 'conv3d_patches');
  const [[due, real], [besideDue, besideReal]] = ['gpu', 'accent'].map((color) =>
    marks.findLast((it) => it.isRound && it.color === color).moves.map(([, box]) => middleY(box)),
  );
  expect(due).toBeCloseTo(besideDue);
  expect((real - due) / (besideReal - due)).toBeCloseTo(Math.log(0.026) / Math.log(0.967), -1);
  expect(textsOf(marks)).toEqual(expect.arrayContaining(['82% of the time', '97% peak', 'memory limit']));
});

test.each(['layers', 'limit'])('an older file is refused by %s with what it lacks', (act) => {
  expect(() => boardOf('eager attention', { acts: [act] })).toThrow(`The act "${act}" needs`);
});
