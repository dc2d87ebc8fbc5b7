import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readGivenProps } from '../../src/cli/command-props';
import { inlineFiles } from '../../src/props/inline-files';
import { parseProps } from '../../src/props/parse-props';
import { prepareStoryboard } from '../../src/storyboard/storyboard';
import { formatPropsFile } from '../../src/render/props-file';
import { propsOf } from '../support/cases';
import { boardOf, saidIn, spaced, warningsOf } from './board';

const withCard = (card: object, props = {}) => parseProps(propsOf('linear', { acts: [card], ...props }));
const formulaOf = async (formula: string, props = {}) =>
  ((await prepareStoryboard(withCard({ formula }, props))).acts[0] as any).scene.formula;
const svgOf = async (formula: string, props = {}) =>
  decodeURIComponent((await formulaOf(formula, props)).dataUrl);

describe('placeholders', () => {
  test('have the figures of the film', () => {
    const [hook, card] = saidIn('linear', { acts: [{ title: 'Off by {factor}', text: 'On {gpu}' }] });
    expect(card).toBe(`Off by ${/[\d,]+×/.exec(hook)?.[0]} / On H100`);
  });

  test.each([
    ['a CUDA graph', '{before} to {after}', /^[\d.]+ ms to [\d.]+ ms$/],
    ['an odd size', '{share} of the time', /^\d+% of the time$/],
    ['three variants', 'Take {best}', /^Take cuDNN$/],
    ['a sweep', 'Take {size} {turn}', /^Take batch \d+$/],
  ])('are filled in %s', (name, title, filled) => {
    expect(saidIn(name, { acts: [{ title }] })[1]).toMatch(filled);
  });

  test('do not double a Russian preposition', () => {
    const acts = [{ title: 'Быстрее в {factor}', text: 'Быстрее {factor}' }];
    expect(saidIn('linear', { locale: 'ru', acts })[1]).toMatch(/^(Быстрее в \d+ раза?) \/ \1$/);
  });

  test("leave the author's own doubled word alone", () => {
    const acts = [{ title: 'Напряжение в В на {gpu}' }];
    expect(saidIn('linear', { locale: 'ru', acts })[1]).toBe('Напряжение в В на H100');
  });

  test('leave other braces and code as they are', () => {
    const card = { text: '{x} {a, b} {"k": 1} {{total}} {elapsed}', code: 'f"{factor}"' };
    const board = boardOf('linear', { acts: [card] });
    expect(board.acts[0].captions.tips).toEqual(['{x} {a, b} {"k": 1} {total} {elapsed}']);
    expect(board.acts[0].scene.listing.lines[0].code.text).toBe(card.code);
    expect(warningsOf(board)).toEqual([expect.stringContaining('Unknown placeholder {elapsed}')]);
  });

  test.each([
    ['{factr}', /Unknown placeholder \{factr\} in a card. Did you mean \{factor\}\?/],
    ['{after}', /no figure for \{after\}.*This film has .*\{factor\}/],
  ])('%s is refused by name', (title, message) => {
    expect(() => boardOf('linear', { acts: [{ title }] })).toThrow(message);
  });

  test('never stop the props that an earlier render saved', async () => {
    const stored = JSON.parse(readFileSync('test/fixtures/released/6311218/profile.props.json', 'utf8'));
    const title = '{time} {after}';
    const { props, names } = await inlineFiles(parseProps({ ...stored, acts: [{ title }] }), () =>
      expect.unreachable(),
    );
    const board = await prepareStoryboard(props, names);
    expect(board.acts[0].captions.title).toBe(title);
    expect(warningsOf(board).join()).toMatch(/\{time\}.*\{after\}/);
  });
});

test('a card goes into the post if asked, above the signature, and as text', () => {
  const card = { title: 'On {gpu}', text: 'x**2 in train.py, by @me', code: 'step()' };
  const postOf = (post: boolean) => spaced(boardOf('a CUDA graph', { acts: [{ ...card, post }] }).post);
  expect(postOf(false)).toBe(spaced(boardOf('a CUDA graph').post));
  expect(postOf(true).split('\n\n').at(-2)).toMatch(
    /^On H\d00\n`x\*\*2` in `train.py,` by `@me`\n```python\nstep\(\)\n```$/,
  );
});

describe('a formula', () => {
  test("has the channel's colours, by default and by name", async () => {
    const svg = await svgOf('a + \\textcolor{gpu}{b}', { colors: { text: '#fedcba', gpu: '#ff8899' } });
    expect(svg).toContain('color="#fedcba"');
    expect(svg).toContain('fill="#ff8899"');
  });

  test('has outlines for Russian and for special alphabets, and so needs no font', async () => {
    const svg = await svgOf('\\mathcal{O}(n), \\mathbb{R}, \\boldsymbol{\\mu}, \\cancel{t}_{\\text{ж}}');
    expect(svg).toContain('data-c="436"');
    expect(svg).not.toContain('<text');
  });

  test('can be set again, and keeps its macros to itself', async () => {
    const formula = '\\DeclarePairedDelimiter\\ceil{\\lceil}{\\rceil} \\def\\n{n} \\ceil{\\n} \\label{a}';
    expect(await svgOf(formula)).toBe(await svgOf(formula));
    await expect(formulaOf('\\n')).rejects.toThrow('Undefined control sequence');
  });

  test("styles an array's frame, which would otherwise be filled", async () => {
    const svg = await svgOf('\\begin{array}{|c|}\\hline a \\\\ \\hline\\end{array}');
    expect(svg).toMatch(/<style>[^<]*\[data-frame\]\{[^}]*fill:none.*<rect data-frame/);
  });

  test('is broken into lines before it gets small', async () => {
    const { box } = await formulaOf(Array(20).fill('x').join(' + '));
    expect(box.bottom - box.top).toBeGreaterThan(80);
  });

  test.each([
    ['\\frac{1}{', /"\\frac\{1\}\{" cannot be drawn: Missing close brace/],
    ['\\alfa', /Undefined control sequence \\alfa/],
    ['\\href{x}{y}', /Undefined control sequence \\href/],
    ['x 漢', /its font has no 漢/],
    ['x \\tag{1}', /\\tag/],
  ])('%s is refused with the cause', async (formula, message) => {
    await expect(formulaOf(formula)).rejects.toThrow(message);
  });
});

describe('an image', () => {
  const opening = (bytes: Uint8Array) => async (name: string) => ({ bytes, name });

  test('travels in the saved props, which then need no file', async () => {
    const given = withCard({ image: 'plot.svg', formula: 'x', title: '{factor}' });
    const { props, names } = await inlineFiles(given, opening(readFileSync('public/example-logo.svg')));
    const board = await prepareStoryboard(props, names);
    expect(board.pictures.map((it) => it.name)).toEqual(['The image plot.svg']);
    const again = await inlineFiles(parseProps(JSON.parse(formatPropsFile(props))), () =>
      expect.unreachable(),
    );
    expect((await prepareStoryboard(again.props)).acts).toEqual(board.acts);
  });

  test('is refused by name past its size', async () => {
    await expect(
      inlineFiles(withCard({ image: 'big.png' }), opening(Buffer.alloc(2_000_001))),
    ).rejects.toThrow('The image big.png is over 2 MB');
  });
});

test('a video of over an hour is refused', () => {
  const acts = Array(7).fill({ title: 'Long', seconds: 60 });
  expect(() => boardOf('linear', { acts, slowdown: 10 })).toThrow(/70 minutes, and the limit is 60/);
});

describe('the "cards" prop', () => {
  const card = { title: 'My card', post: true };
  const boardWith = (name: string, ...cards: object[]) => boardOf(name, { locale: 'en', cards });
  const kindsOf = (board: any) => board.acts.map(({ kind }) => kind).join(' ');

  test.each([
    [{}, 'why trials change card', /once\.\n\nMy card\n\nH100/],
    [{ after: 'why' }, 'why card trials change', /speed\.\n\nMy card\n\nWhat was tried/],
    [{ before: 'change' }, 'why trials card change', /no difference\n\nMy card\n\nThe cure/],
    [{ before: 'why' }, 'card why trials change', /My card\n\nIn fp32/],
  ])('%j has the same place in the film and in the post', (place, kinds, post) => {
    const board = boardWith('a tuned BERT', { ...card, ...place });
    expect(kindsOf(board)).toBe(kinds);
    expect(board.post).toMatch(post);
  });

  test('a card among the acts has its place in the post too', () => {
    const { post } = boardOf('a tuned BERT', { locale: 'en', acts: ['why', card, 'trials'] });
    expect(post).toContain('My card\n\nWhat was tried');
  });

  test('a list of acts that holds only a card still plays only that', () => {
    expect(kindsOf(boardOf('linear', { acts: [card] }))).toBe('card');
  });

  test('a card goes last if its act does not play', () => {
    const board = boardWith('a tuned BERT', { ...card, after: 'timer' });
    expect(kindsOf(board)).toBe('why trials change card');
    expect(warningsOf(board).join()).toContain(
      'no act "timer", so its card goes last. The acts are: why, trials',
    );
  });

  test('the flag --cards leaves it alone', async () => {
    expect((await readGivenProps({ props: 'examples/card.json', cards: true })).cards).toHaveLength(1);
  });

  test('a wrong place is refused', () => {
    expect(() => boardWith('linear', { ...card, after: 'timr' })).toThrow(
      'Unknown act "timr". Did you mean "timer"?',
    );
    expect(() => boardWith('linear', { ...card, after: 'call', before: 'timer' })).toThrow('not both');
    expect(() => boardOf('linear', { acts: [{ ...card, after: 'call' }] })).toThrow('in the "cards" prop');
  });
});
