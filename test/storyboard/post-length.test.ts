import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkCardsFitPost } from '../../src/storyboard/post/cards';
import { LOCALES } from '../../src/words';
import { boardOf, warningsOf } from './board';

const FILMS: [string, object][] = [
  ['linear', {}],
  ['a training step', {}],
  ['an odd size', { film: 'profile' }],
  ['a CUDA graph', {}],
  ['three variants', {}],
  ['a sweep', {}],
];

/** Emoji count twice, and words that Telegram would act on grow by their backticks. */
const WORDS = ['step', 'ядро', '🚀🚀', 'train.py', '@someone', 'x**2', 'достопримечательность'];
const sentence = (mostCharacters: number) =>
  fc
    .array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: mostCharacters / 4, size: 'max' })
    .map((words) => words.join(' '))
    .map((text) =>
      text.length <= mostCharacters ? text : text.slice(0, mostCharacters).replace(/ \S*$/, ''),
    );

const card = fc.record(
  { post: fc.constant(true), text: sentence(600), title: sentence(200), code: sentence(400) },
  { requiredKeys: ['post', 'text'] },
);
const author = fc.record({
  film: fc.constantFrom(...FILMS),
  locale: fc.constantFrom(...LOCALES),
  cards: fc.array(card, { maxLength: 2 }),
  channel: fc.nat(199).map((length) => `@${'c'.repeat(length)}`),
  workloadName: fc.option(sentence(400), { nil: undefined }),
  wording: fc.option(sentence(400), { nil: undefined }),
});

/** A line of the post for each film, and one that a long comparison would drop. */
const wordsWith = (post: string) => ({
  tips: { sync: post },
  profile: { call: { post } },
  comparison: { noise: { beyondInterval: { post } } },
});

test("any post fits a caption with all the author's text, or is refused because that text is too long", () => {
  const outcomes = new Set<string>();
  fc.assert(
    fc.property(author, ({ film: [name, film], locale, cards, channel, workloadName, wording }) => {
      const words = wording && { [locale]: wordsWith(`Mine: ${wording}`) };
      const board = boardOf(name, { ...film, locale, channel, workloadName, words, acts: cards });
      const usedWording = Object.values<string>(board.lines).filter((it) => it.startsWith('Mine: '));
      const own = [channel, ...usedWording, ...cards.flatMap((it) => [it.title ?? '', it.text])];
      outcomes.add(board.postRefusal ? 'refused' : 'fits');
      if (board.postRefusal) {
        expect(board.post).toBe('');
        expect(board.postRefusal).toMatch(/takes 1024\. Cut \d+ or more from (the cards|your words)/);
        expect(own.join('').length).toBeGreaterThan(500);
        return;
      }
      expect(board.post.length).toBeLessThanOrEqual(1024);
      const text = board.post.replaceAll('`', '');
      for (const part of own) expect(text).toContain(part);
      if (cards.some(({ code }) => code && !board.post.includes(`python\n${code}\n`)))
        expect(warningsOf(board).join()).toContain('The whole code does not fit');
    }),
    { numRuns: 150 },
  );
  expect(outcomes.size).toBe(2);
});

const posted = (text: string, more = {}) => ({ text, post: true, ...more });

test.each(LOCALES)('in %s, the stock snippet gives way to a card, and the tips stay', (locale) => {
  const board = boardOf('linear', { locale, acts: [posted('word '.repeat(45), { code: 'mine()' })] });
  expect(board.post.match(/```python\n.*/g)).toEqual(['```python\nmine()']);
  expect(board.post).toContain('\n7. ');
  expect(warningsOf(board)).toContainEqual(expect.stringMatching(/leaves out stock text: the code\.$/));
});

test("the author's change outlasts the stock text", () => {
  const after = Array.from({ length: 20 }, (_, line) => `value_${line} = compute_something(${line})`);
  const board = boardOf('a CUDA graph', { codeChange: { before: 'run()', after: after.join('\n') } });
  expect(board.post).toContain(after.at(-1));
});

test('code that cannot fit at all is left out, and pushes out no stock text', () => {
  const board = boardOf('a sweep', { acts: [posted('Mine', { code: 'step()\n'.repeat(200) })] });
  expect(board.post).toBe(boardOf('a sweep', { acts: [posted('Mine')] }).post);
  expect(warningsOf(board).join()).toContain('The whole code does not fit');
});

test('a refusal says exactly how much to cut', () => {
  const boardWith = (length: number) =>
    boardOf('linear', { acts: [posted('a'.repeat(600)), posted('b'.repeat(length))] });
  const excess = Number(/Cut (\d+) or more from the cards/.exec(boardWith(600).postRefusal)![1]);
  expect(boardWith(600).postRefusal).toContain('(1201 characters)');
  expect(boardWith(600 - excess).post).toHaveLength(1024);
  expect(boardWith(601 - excess).postRefusal).toContain('Cut 1 or more');
});

test('cards that no measurement could make room for are refused without one', () => {
  const cards = [posted('a'.repeat(600)), posted('b'.repeat(600))];
  expect(() => checkCardsFitPost(cards, '@me')).toThrow('a Telegram caption takes 1024');
  expect(() => checkCardsFitPost(cards.slice(1), '@me')).not.toThrow();
});
