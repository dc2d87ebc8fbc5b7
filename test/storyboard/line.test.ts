import { expect, test } from 'vitest';
import { fixture } from '../recording/documents';
import { FILMS } from '../support/cases';
import { boardOf, saidIn, spaced, warningsOf } from './board';

const english = (name: string, props = {}) => boardOf(name, { locale: 'en', ...props });
const textsOf = (marks: any[]): string[] => marks.flatMap((it) => (it.label ? spaced(it.label.text) : []));
const codeOf = (marks: any[]) =>
  textsOf(marks.filter((it) => it.isCode))
    .join('')
    .replace(/[\s\\]/g, '');

test.each([
  [
    'a Python loop',
    'A Python loop runs 1444 times a call',
    'forvalueinrange(bins):counts[value]=(cells==value).sum()',
  ],
  ['a loop that waits', 'A Python loop runs 97 times a call', '(areas[best]+areas[others]-shared)<=limit]'],
  ['a hidden loop', 'A hidden loop runs 1080 times a call', 'volume=sum(self.log_scale)'],
  ['tensors on the CPU', 'One line of a GPU model runs on the CPU', 'pixels=torch.stack('],
  ['tiny products', '8,388,608 products of 4×4 matrices', 'moved=(poses[:,None]@points[...,None])[...,0]'],
  ["a script's loop", 'A Python loop runs 8192 times a step', 'ids[n,place]=token'],
])('%s shows its line on the cover, and before the cure', (name, hook, code) => {
  const { cover, acts } = english(name);
  expect([spaced(cover.hook), acts.map((it) => it.kind)]).toEqual([hook, ['line', 'cure']]);
  expect(codeOf(cover.picture)).toContain(code);
  expect(codeOf(acts[0].scene)).toContain(code);
});

test('a loop stands with its count, in the film and in the post', () => {
  const { acts, post } = english('a Python loop');
  expect(textsOf(acts[0].scene)).toEqual(expect.arrayContaining(['× 1444', '86%']));
  expect(spaced(post)).toContain('for value in range(bins):  # × 1444\n    counts[value]');
});

test('a sample is labelled as an example, and is no diff in the post', () => {
  const { acts, post } = english('a loop that waits');
  expect(acts.at(-1).scene.tag.text).toBe('an example, not your code');
  expect(post).toContain('For example:\n```python\n# slow\n');
  expect(post).not.toContain('```diff');
});

test("the author's change replaces the example, and gets no estimate", () => {
  const board = english("the author's cure");
  expect([board.acts.at(-1).scene.tag, warningsOf(board)]).toEqual([undefined, []]);
  expect(board.post).toContain('```diff\n- kept = suppress(boxes, scores, 0.5)\n+ kept = nms(');
  const { codeChange } = FILMS["the author's cure"];
  expect(saidIn('far from the limit', { codeChange }).at(-1)).not.toMatch(/faster/);
  expect(english('a healthy step', { codeChange }).acts.at(-1).kind).toBe('cure');
});

test('a healthy call is not accused, and has one share of the limit', () => {
  const said = saidIn('a healthy step');
  expect(said[0]).toBe('All is well here: 84% of the limit');
  expect(said.at(-1)).toContain('In all, 84% of the limit');
  expect(english('a healthy step').post).toContain('84% of the card’s limit');
});

test('slow runs are drawn where the cover rests on them', () => {
  const { cover, acts } = english('recompiling');
  for (const marks of [cover.picture, acts[0].scene])
    expect(marks.filter((it) => it.color === 'timer' && it.radius === 4)).toHaveLength(6);
});

test('two slow runs are not the news about a loader that starves every run', () => {
  const timings = fixture('lines/workers_restart');
  const slowed = Object.entries<any>(timings.samples).map(([clock, all]) => [
    clock,
    all.map((ms, run) => (run === 5 || run === 13 ? ms + 500 : ms)),
  ]);
  const said = saidIn('a healthy step', { timings: { ...timings, samples: Object.fromEntries(slowed) } });
  expect(said[0]).toMatch(/^The GPU sits idle/);
  expect(said.at(-1)).toContain('at stake');
});

test('a stake that holds uploads is given as two parts that add up', () => {
  const { post } = english('tensors on the CPU');
  const [, all, idling, copying] = /(\d+)% of the time is at stake: (\d+)% idling and (\d+)% copying/
    .exec(post)!
    .map(Number);
  expect([idling > 0, copying > 0, idling + copying]).toEqual([true, true, all]);
});

test("a loop's example does the same kind of work as the loop", () => {
  expect(english('a Python loop').post).toContain('x.bincount(');
  expect(english("a script's loop").post).toContain('x = torch.tensor(values)');
});
