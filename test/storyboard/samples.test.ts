import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { layOutDiffScene } from '../../src/storyboard/scenes/diff';
import { buildCureDiff } from '../../src/story/cure';
import { fillComment } from '../../src/words/placeholders';
import { buildTunedSample } from '../../src/analysis/cures/tuned-samples';
import type { DiffLine } from '../../src/parts/code/diff';
import { createLayoutKit } from '../../src/parts/layout-kit';
import { SHAPES } from '../../src/parts/layout';
import { LOCALES, loadWords } from '../../src/words';
import { harnessOf, NOT_RUNNABLE, PRINTED, WINNERS } from '../gpu/samples-cases';
import { FILMS, trial } from '../support/cases';
import { boardOf, saidIn, warningsOf } from './board';

const TUNED = 'every kind of trial';
const diffIn = (board: any): string[] =>
  board.acts.find((it) => it.scene.diff).scene.diff.rows.map(({ sign, code }) => sign + code.text);
const textsOf = (listing: any): string[] => listing.lines.map((it) => it.code.text);
const squeezed = (rows: string[]) => rows.join('').replace(/\s/g, '');
const numbered = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at));

test('the GPU tests have a program round every sample but the commands for a shell', () => {
  expect(PRINTED.filter((it) => !harnessOf(it)).map(([name]) => name)).toEqual(NOT_RUNNABLE);
});

test.each(SHAPES.flatMap((shape) => LOCALES.map((locale) => ({ shape, locale }))))(
  'every sample is whole in a $shape video in $locale',
  (props) => {
    const kit = createLayoutKit(props as any);
    const { comments } = kit.words.profile.cure;
    const samples = [
      ...PRINTED.map(([, cure]) => buildCureDiff(cure, kit.words)),
      ...WINNERS.map(({ cures, trains }) =>
        buildTunedSample(cures, trains).map((line): DiffLine => ({
          sign: '+',
          text: fillComment(line, comments),
        })),
      ),
    ];
    const rows = samples.flatMap((lines) => layOutDiffScene(lines, [], {} as any, kit, {}).scene.diff.rows);
    expect(rows.map(({ code }) => code.text).filter((it) => /…|undefined|\\$/.test(it))).toEqual([]);
    expect([...kit.warnings, ...kit.typesetter.warnings()]).toEqual([]);
  },
);

const modelOf = (name: string) => JSON.parse(readFileSync(`test/fixtures/models/${name}.json`, 'utf8'));

test('JAX is waited for in JAX', () => {
  const postOf = (code: string) => boardOf('linear', { timings: modelOf('jax_matmul'), code }).post;
  expect(postOf('f(x)')).toMatch(/y = f\(x\)\n +jax.block_until_ready\(y\)\n +end.record/);
  expect(postOf('a = f(x)')).toMatch(/ a = f\(x\)\n +jax.block_until_ready\(jax.live_arrays/);
});

describe("a winner's own lines", () => {
  const wonBy = (lines: string[], more = {}) => {
    const trials = [trial('bf16', 4.9, { lines, reusable: true, again: trial('', 4.4) }), trial('tf32', 1)];
    return { locale: 'en', timings: { ...FILMS[TUNED].timings, trials }, ...more };
  };
  const SHORT = ['call = wrap(call)  # Keep this.'];
  const helper = (count: number) => [
    'def wrap(call):',
    ...numbered(count, (at) => `    step_${at} = prepare(call, ${at})  # A comment.`),
    '',
    ...SHORT,
  ];

  test.each([
    ['net(x)', 'net(x)', 'call()'],
    ['y = model(x)', 'model(x)', 'y = call()'],
    ['a, b = f(x, n=1), x == 2  # c = d', '(f(x, n=1), x == 2)', 'a, b = call()'],
    ['total["="] += f(x) >= 1', 'f(x) >= 1', 'total["="] += call()'],
  ])('wrap %s', (code, value, last) => {
    const board = boardOf(TUNED, wonBy(SHORT, { code }));
    expect(diffIn(board)).toEqual([` call = lambda: ${value}`, `+${SHORT[0]}`, ` ${last}`]);
    expect(board.post).toContain(`\ncall = lambda: ${value}\n${SHORT[0]}\n${last}\n`);
  });

  test.each(['a = f(x); g(a)', 'for x in xs: f(x)', 'with a: y = f(x)', 'call(x)'])(
    'give way to the sample for %s, which no lambda can hold',
    (code) => {
      const board = boardOf(TUNED, wonBy(SHORT, { code }));
      expect(diffIn(board).at(-1)).toBe('+    y = model(x).float()');
      expect(board.post).not.toContain('lambda');
    },
  );

  test.each([1, 30])(
    'with a helper of %d lines give way to the sample, in the film and the post',
    (count) => {
      const board = boardOf(TUNED, wonBy(helper(count)));
      expect(board.post).toMatch(/What was tried[^]*typical call:\n```python\nwith torch.autocast/);
      expect([board.post.includes('def wrap'), warningsOf(board)]).toEqual([false, []]);
      expect(saidIn(TUNED, wonBy(helper(count))).join()).toMatch(/^The same job.*The cure, in short/);
    },
  );
});

describe('long code', () => {
  const LONG = `y = model(${numbered(12, (at) => `input_${at}`).join(', ')})`;
  const changeOf = (count: number) => {
    const side = (name: string) =>
      numbered(count, (at) => `x = torch.nn.${name}(self.layer_${at}(x))`).join('\n');
    return { locale: 'en', codeChange: { before: side('relu'), after: side('gelu') } };
  };

  test('of a change shows both sides in the video, and is whole in the post or left out of it', () => {
    const board = boardOf('TF32', changeOf(12));
    expect(
      diffIn(board)
        .map((it) => (it === ' …' ? '…' : it[0]))
        .join(''),
    ).toBe('--…+++++…');
    expect(board.post.match(/^[-+] x = torch\.nn\.\w+\(self\.layer_\d+\(x\)\)$/gm)).toHaveLength(24);
    expect(boardOf('TF32', changeOf(30)).post).toMatch(/^[^`]*too long for this post[^`]*$/);
  });

  test('on a card is wrapped, or left out by whole lines', () => {
    const rowsOf = (code: string) =>
      textsOf(boardOf('linear', { locale: 'en', acts: [{ code }] }).acts[0].scene.listing);
    expect(squeezed(rowsOf(LONG))).toBe(squeezed([LONG]));
    expect(rowsOf(`a = 1\nb = "${'text '.repeat(20)}"`)).toEqual(['a = 1', '# a line too long to show']);
    expect(rowsOf(numbered(12, () => LONG).join('\n')).slice(-2)).toEqual([
      expect.stringMatching(/\)$/),
      '…',
    ]);
  });

  test('in the explainer has a stand-in in the video, and is whole in a post that has room', () => {
    const { acts, post } = boardOf('linear', { locale: 'en', code: LONG });
    expect(textsOf(acts.find((it) => it.kind === 'timer').scene.stage.listing)[1]).toBe('call()');
    expect(post).toContain(LONG);
  });

  test('of a costly line is whole', () => {
    const { timings } = FILMS['a starved loader'];
    const long = JSON.parse(JSON.stringify(timings, (key, value) => (key === 'text' ? LONG : value)));
    const { acts, post } = boardOf('a starved loader', { timings: long });
    const rows = acts.find((it) => it.kind === 'line').scene.filter((it) => it.isCode);
    expect(squeezed(rows.map((it) => it.label.text))).toContain(squeezed([LONG]));
    expect(post).toContain(LONG);
  });
});

test.each(LOCALES)("every sample's comments have words in %s", (locale) => {
  const lines = PRINTED.flatMap(([, cure]) => buildCureDiff(cure, loadWords(locale)));
  expect(lines.filter(({ text }) => /\{\w+\}/.test(text))).toEqual([]);
});
