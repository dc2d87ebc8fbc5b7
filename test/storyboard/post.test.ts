import { describe, expect, test } from 'vitest';
import { LOCALES } from '../../src/words';
import { CASES } from '../support/cases';
import { boardOf, spaced, warningsOf } from './board';

const LONG_NAMES = 'long names, driver, every caveat';
const USUAL_CASES = Object.keys(CASES).filter((name) => name !== LONG_NAMES);

describe.each(LOCALES)('in %s', (locale) => {
  test.each(USUAL_CASES)('the post for %s is whole within 1,024 characters', (name) => {
    const { post } = boardOf(name, { locale });
    expect(post.length).toBeLessThanOrEqual(1024);
    expect(post).toMatch(/^.+\n\n.{150,}\n\n(\d\. .+\n)+\n```python\n[^]+median\(\)\)\n```\n\n.+\n.+\n$/);
    // A training step is not told to use eval() or no_grad().
    expect(post.match(/^\d\. /gm)).toHaveLength(name.includes('training') ? 5 : 7);
  });
});

test("the post tells what went wrong, why events, and the cure, with the author's line of code", () => {
  const post = spaced(boardOf('a side stream', { locale: 'en', code: 'net(images)' }).post);
  expect(post).toMatch(
    /another stream.*0\.0553 ms instead of 21\.5 ms.*synced timer.*0\.0579 ms.*wait_stream/,
  );
  expect(post).toMatch(/NVIDIA H200.*median of 50 runs/);
  expect(post).toMatch(/start\.record\(\)\n +net\(images\)\n.*wait_stream\(s\).*\n +end\.record\(\)/);
});

test('an empty tip is left out, and so is an empty snippet', () => {
  const { post } = boardOf('linear', { words: { ru: { tips: { sync: '' }, post: { snippet: '' } } } });
  expect([post.match(/^\d\./gm).join(''), post.includes('```')]).toEqual(['1.2.3.4.5.6.', false]);
});

test('a synced timer is said to read the same only where it does', () => {
  const reads = (name: string) => boardOf(name, { locale: 'en' }).post.includes('nearly the same');
  expect([reads('a plain call'), reads('timers differ')]).toEqual([true, false]);
});

test('only an inference call is run under no_grad()', () => {
  const snippetOf = (name: string) => boardOf(name).post.split('```')[1];
  expect(['autograd on', 'a training step', 'linear'].map((it) => snippetOf(it).includes('no_grad'))).toEqual(
    [true, false, false],
  );
});

test('a training step is not shown as a forward pass, unless the author names the line', () => {
  expect(boardOf('a training step').post).toContain('  train_step()\n');
  expect(boardOf('a training step', { code: 'step(x)' }).post).toContain('  step(x)\n');
});

test.each(['**b** __init__ ||s||', '~~a~~', 'model.py:make', '[a](b)', '@someone', '/start', 'a ``` b'])(
  'Telegram leaves the name %s as text',
  (workloadName) => {
    const { post } = boardOf('linear', {
      workloadName,
      code: 'f("```")',
      words: { ru: { topic: '{workload}' } },
    });
    const quoted = `\`${workloadName.replaceAll('`', 'ˋ')}\``;
    expect(post.split(quoted)).toHaveLength(3);
    expect(post.match(/```/g)).toHaveLength(2);
  },
);

test('a plain name and the signature stay as they are', () => {
  expect(boardOf('linear', { workloadName: 'ResNet-50 v1.5, a/b', channel: '@my_ml' }).post).toMatch(
    / · ResNet-50 v1\.5, a\/b · .*\n@my_ml\n$/,
  );
});

test('long names and the stock code give way to a long signature, which is a link', () => {
  const board = boardOf(LONG_NAMES);
  expect(board.post.length).toBeLessThanOrEqual(1024);
  expect(board.post.endsWith(`\n@${'w'.repeat(199)}\n`)).toBe(true);
  expect(warningsOf(board).join()).toMatch(/in the post are shortened.*leaves out stock text: the code/);
});
