import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffCodeLines } from '../../src/parts/code/diff';
import { FILMS, PAIRS, trial } from '../support/cases';
import { boardOf, saidIn, spaced, warningsOf } from './board';

const TUNED = 'every kind of trial';
const namesOf = (name: string, props = {}) => boardOf(name, props).acts.map((it) => it.name);
const diffIn = (board: any) =>
  board.acts.find((it) => it.kind === 'change').scene.diff.rows.map(({ sign, code }) => sign + code.text);
const changed = (before: string, after: string) => ({ codeChange: { before, after } });

test('an older tuned pair tells what was tried, a sample of what won, and what it costs', () => {
  expect(saidIn(TUNED)).toEqual([
    'The same job, now 4.4× faster',
    expect.stringMatching(/^Close up: 4 kernels of 218/),
    'What helped, and what did not / 2 cures of 6 helped / The best: CUDA graph',
    'The cure, in short / One launch for all kernels / The output is the same to the bit',
  ]);
  const board = boardOf(TUNED, { locale: 'en', code: 'net(x)' });
  expect(
    board.acts[1].scene.runners.map(({ row }) => spaced(`${row.name.text}: ${row.figure.text}`)),
  ).toEqual([
    'As it was: 3.59 ms',
    'CUDA graph: 4.4× faster',
    'channels-last: 1.3× faster',
    'tf32: no difference',
    'bf16: 2× slower',
    'channels_last + torch.compile: output is off by 40%',
    'compile: failed to run',
  ]);
  expect(spaced(board.post)).toMatch(
    /• bf16: 2× slower[^]*typical call:\n```python\n[^`]*backend="cudagraphs"[^`]*y = fast\(x\).clone\(\)\n```\n.*21 s/,
  );
  expect(warningsOf(board).join()).toMatch(/--code.*is ignored/);
  expect(board.schedule.durationInFrames).toBeLessThanOrEqual(30 * 12);
});

test("a trial's bar is as long as its time", () => {
  const bars = boardOf(TUNED).acts[1].scene.runners.map(({ row }) => row.lane.filled);
  const [asItWas, graph, , , bf16] = bars;
  // The graph is 4.4 times as fast, and bf16 takes twice as long.
  expect(graph / asItWas).toBeCloseTo(0.227, 2);
  expect(bf16 / asItWas).toBeCloseTo(2, 2);
});

test('trials with no winner can be shown, and those of another pair are not', () => {
  const { timings } = FILMS[TUNED];
  const idle = { timings: { ...timings, trials: [trial('tf32', 1)] }, acts: ['trials'] };
  expect(saidIn('linear', idle)[1]).toMatch(/Nothing helped/);
  expect(namesOf(TUNED, { versus: PAIRS['old files'].versus })).not.toContain('The trials');
});

test('a recorded switch is the change, either way round, unless more than it differs', () => {
  const { timings, versus } = FILMS.TF32;
  const line = 'torch.set_float32_matmul_precision("high")';
  expect(diffIn(boardOf('TF32'))).toEqual([`+${line}`, ' model(x)']);
  expect(boardOf('TF32').post).toContain(`\`\`\`diff\n+ ${line}\n`);
  expect(diffIn(boardOf('TF32', { timings: versus, versus: timings }))).toEqual([`-${line}`, ' model(x)']);
  expect(saidIn('TF32', { timings: versus, versus: timings }).join()).not.toMatch(/Tensor cores/);
  expect(namesOf('TF32', { versus: { ...versus, device: { name: 'A100' } } })).not.toContain('The change');
});

test('beside a change, noise gets an act only for a close call, and the cards only with news', () => {
  const lastOf = (name: string, more = {}) => namesOf(name, { ...changed('a', 'b'), ...more }).at(-1);
  // Turned round, the pair has no cause that is gone, so nothing is drawn in place of the cards.
  const { timings, versus } = { ...PAIRS, ...FILMS }['a CUDA graph'];
  expect([
    lastOf('TF32'),
    lastOf('two percent'),
    lastOf('a CUDA graph', { timings: versus, versus: timings }),
  ]).toEqual(['The call after', 'The runs', 'What changed']);
  expect(namesOf('a CUDA graph', changed('', ''))).toEqual(namesOf('a CUDA graph'));
});

test("the author's lines are broken where Python allows, and far context gives way first", () => {
  expect(diffIn(boardOf("the author's change")).join('\n')).toMatch(
    /^-head.*\n\+head.*,\n\+ {4}\S[^…]*\)\n logits/,
  );
  const long = Array.from({ length: 30 }, (_, row) => `x${row} = f()`).join('\r\n');
  const board = boardOf('TF32', changed(long, long.replace('x15 = f', 'x15 = g')));
  expect([diffIn(board).slice(3, 5), warningsOf(board)]).toEqual([['-x15 = f()', '+x15 = g()'], []]);
  expect(warningsOf(boardOf('TF32', changed('', long))).join()).toMatch(/takes 30 lines/);
});

test('a diff holds both versions, and a change of indent alone is a change', () => {
  const lines = fc.array(fc.constantFrom('a', 'b', 'c', ''), { maxLength: 6 });
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      const without = (sign: string) =>
        diffCodeLines(before, after).flatMap((it) => (it.sign === sign ? [] : it.text));
      expect([without('+'), without('-')]).toEqual([before, after]);
    }),
    { seed: 1 },
  );
  const signsOf = (before: string[], after: string[]) => diffCodeLines(before, after).map((it) => it.sign);
  expect(signsOf(['f()'], ['with x:', '  f()'])).toEqual(['+', ' ']);
  expect(signsOf(['if x:', '  f()'], ['if x:', 'f()'])).toEqual([' ', '-', '+']);
});

test('the sides go by their functions, by their files where they must, or by the names given', () => {
  const { timings, versus } = FILMS.TF32;
  const headings = (props: object) =>
    boardOf('TF32', { locale: 'en', acts: ['after'], ...props }).acts[0].scene.rows.map((it) => it.name.text);
  const named = (side: object, name: string) => ({ ...side, workload: { name } });
  expect(headings({})).toEqual(['Before · matmul', 'After · tf32_matmul']);
  expect(headings({ workloadName: 'GEMM' })).toEqual(['Before', 'After']);
  const tuned = { timings: named(timings, 'matmul'), versus: named(versus, 'matmul, TF32') };
  expect(headings({ ...tuned, workloadName: 'GEMM' })).toEqual(['Before · GEMM', 'After · TF32']);
  expect(headings({ versusName: 'TF32' })[1]).toBe('After · TF32');
  expect(headings({ timings: named(timings, 'a.py:make'), versus: named(versus, 'b.py:make') })).toEqual([
    'Before · a.py:make',
    'After · b.py:make',
  ]);
});

test.each([
  [{ acts: ['trials'] }, /"trials" needs .*--tune/],
  [{ acts: ['change'] }, /"change" needs .*codeChange/],
  [changed('f()', ' f() '), /are the same code/],
  [{ codeChange: { before: '', aftr: '' } }, /Did you mean "after"/],
])('%j is refused with what it lacks', (props, message) => {
  expect(() => boardOf('a CUDA graph', props)).toThrow(message);
});
