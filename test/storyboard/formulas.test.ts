import { expect, test } from 'vitest';
import { buildTheme } from '../../src/parts/colors';
import { typesetFormulas } from '../../src/parts/formula/typeset';

const { theme } = buildTheme(undefined);
const typeset = async (formula: string, areSaved = false) =>
  (await typesetFormulas([formula], theme, areSaved)).get(formula)!;

/** The characters that the picture holds, in order, with "⏎" between its lines and "_" for a space. */
async function readDrawing(formula: string, areSaved = false): Promise<string> {
  const svg = decodeURIComponent((await typeset(formula, areSaved)).dataUrl);
  const marks = svg.matchAll(/data-c="(\w+)"|data-mjx-lineno="[1-9]/g);
  return [...marks]
    .map(([, code]) => (code ? String.fromCodePoint(parseInt(code, 16)) : '⏎'))
    .join('')
    .normalize('NFKC')
    .replaceAll(' ', '_');
}

test.each([
  ['i % 8 = 0', 'i%8=0'],
  ['p \\cdot 100 % \\text{ of peak}', 'p⋅100%_of_peak'],
  ['50% \\text{ or 20% or 5\\%}', '50%_or_20%_or_5%'],
  ['r = i % n', 'r=i%n'],
  ['\\begin{cases} a & i % 2 = 0 \\\\\n b & i % 2 = 1 \\end{cases}', '{ai%2=0bi%2=1'],
  ['% the law\na +\n  % its second term\nb', 'a+b'],
  ['\\begin{aligned} % two rows\na &= 1 \\\\ % the first\nb &= 2\\end{aligned}', 'a=1b=2'],
  ['\\frac{a}%\n{b}', 'ab'],

  ['$a$ и $b$', 'a_и_b'],
  ['if $ a $ and $ b $, then 5%', 'if_a_and_b,_then_5%'],
  ['\\(a\\) or \\(b\\)', 'a_or_b'],
  ['$a$ \\to $b$', 'a→b'],
  ['the $n$th', 'the_nth'],
  ['$$a$$ $$b$$', 'a⏎b'],
  ['\\[a\\]\n\\[b\\]', 'a⏎b'],
  ['$a$\nwhere $b$', 'a⏎where_b'],
  ['$\\text{if $x$}$', 'if_x'],
  ['$a$$b$', 'a_b'],
  ['$5 + $10', '$5+$10'],
  ['5$ + 10$', '5$+10$'],
  ['$2 за $x$', '$2_за_x'],
  ['\\text{from $5 to $10}', 'from_$5_to_$10'],
  ['$c = \\$5$', 'c=$5'],
  ['\\frac{$}{h} = \\frac{$}{d}', '$h=$d'],

  ['#layers', '#layers'],
  ['\\newcommand\\sq[1]{#1^2} \\sq{a}', 'a2'],
  ['\\newcommand\\unit[1]{\\text{#1}} \\unit{s}', 's'],
  ['\\alpha and \\beta', 'α_and_β'],
  ['i & 7', 'i&7'],
  ['\\text{Add & Norm #1}', 'Add_&_Norm_#1'],
  ['~5', '∼5'],
  ['\\text{in ~5 ms}', 'in_∼5_ms'],
  ['x ~ N', 'x∼N'],
  ['a~b', 'a_b'],
  ['a != b', 'a=\u0338b'.normalize('NFKC')],
  ['время шага = 5 мс', 'время_шага=5_мс'],
  ['t_{ядро}', 'tядро'],
  ['time per step = 5 ms', 'time_per_step=5_ms'],
  ['x = 1\ny = 2', 'x=1⏎y=2'],
  ['x = 1\r\ny = 2', 'x=1⏎y=2'],
  ['x = 1 \\\\ y = 2', 'x=1⏎y=2'],
  ['x = a\n+ b\n= c', 'x=a+b=c'],
])('%j is drawn as %s', async (typed, drawn) => {
  expect(await readDrawing(typed)).toBe(drawn);
});

test.each([
  ['$\\frac{a}{b}$', '\\frac{a}{b}'],
  ['\\[ x^2 \\]', 'x^2'],
  ['\\log_28', '\\log_2 8'],
  ['2^10 + 10^-3', '2^{10} + 10^{-3}'],
  ['\frac{\theta}{\beta} \nabla \rho', '\\frac{\\theta}{\\beta} \\nabla \\rho'],
  ['a \ne b \to c \neq d \nleq e', 'a \\ne b \\to c \\neq d \\nleq e'],
  ['a\n\times \\left(b\right)', 'a \\times \\left(b\\right)'],
  ['a +\n\tb\t+\tc', 'a + b + c'],
  ['\\begin{aligned}\nu &= 1 \\\\\ne &= 2\\end{aligned}', '\\begin{aligned}u &= 1 \\\\ e &= 2\\end{aligned}'],
  ['\\begin{array}{cc cc}a\\end{array} \\hspace{1 em} b', '\\begin{array}{cccc}a\\end{array}\\hspace{1em}b'],
])('%j is set as %j', async (typed, clean) => {
  expect((await typeset(typed)).dataUrl).toBe((await typeset(clean)).dataUrl);
});

const DOUBTFUL = [
  ['a % the first term\n+ b', /"% the first term" may be a comment or a sign/, 'a+b'],
  ['i\n% 8 = 0', /"% 8 = 0" may be a comment or a sign/, 'i'],
  ['x = 1\nu = 2', /\\nu may be that command, or a new line and "u"/, 'x=1ν=2'],
  ['$x^2', /a \$ opens a formula that is never closed/, '$x2'],
] as const;

test.each([
  ...DOUBTFUL,
  ['a + \norm{v}', /Undefined control sequence \\norm/],
  ['a &= b', /Misplaced &/],
  ['\\(a', /\\\(/],
])('%j is refused with the cause', async (typed, cause) => {
  await expect(typeset(typed)).rejects.toThrow(cause);
});

test.each(DOUBTFUL)('in saved props, %j is drawn as it was, with a warning', async (typed, cause, drawn) => {
  expect(await readDrawing(typed, true)).toBe(drawn);
  expect((await typeset(typed, true)).warnings).toEqual([expect.stringMatching(cause)]);
});
