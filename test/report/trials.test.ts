import { describe, expect, test } from 'vitest';
import { judgeTrials } from '../../src/analysis/trials';
import { formatPage } from '../../src/report/html/page';
import { formatJson } from '../../src/report/json';
import { formatReport } from '../../src/report/terminal';
import { example } from '../recording/documents';
import { fullMeasurement, HOSTILE_NAME, reportOf } from './results';

function pair(speedup: number, relative?: number, rounds = 15) {
  const outputs = relative === undefined ? undefined : { sameShape: true, relative };
  return { beforeMs: Array(rounds).fill(10 * speedup), afterMs: Array(rounds).fill(10), outputs };
}

const trial = (name: string, fields: object) => ({
  cures: [name],
  name,
  lines: [`use(${name})`],
  reusable: true,
  ...fields,
});
const tuned = (...trials: object[]) => reportOf(fullMeasurement(40, {}, { trials }));
const textOf = (...trials: object[]) => formatReport(tuned(...trials), 200);

describe('a trial', () => {
  test.each([
    [pair(1.051, 0), 'faster', 'equal'],
    [pair(1.049, 0), 'no-gain', 'equal'],
    [pair(1 / 1.049, 0), 'no-gain', 'equal'],
    [pair(1 / 1.051, 0), 'slower', 'equal'],
    [pair(2, 0, 7), 'no-gain', 'equal'],
    [pair(2, 0, 8), 'faster', 'equal'],
    [pair(2, 0.0199), 'faster', 'close'],
    [pair(2, 0.0201), 'output-differs', 'differs'],
    [{ ...pair(2), outputs: { sameShape: false } }, 'output-differs', 'differs'],
    [pair(2), 'unverified', 'unverified'],
    [{ ...pair(2), outputs: { sameShape: true, relative: 0, weights: 0.299 } }, 'faster', 'close'],
    [{ ...pair(2), outputs: { sameShape: true, relative: 0, weights: 0.301 } }, 'output-differs', 'differs'],
  ])('number %# is judged by its rounds and its output', (fields, outcome, output) => {
    expect(judgeTrials([trial('a', fields)])).toMatchObject([{ outcome, output, isWinner: false }]);
  });
});

describe('the report of a tuned run', () => {
  const costs = { setupSeconds: 21.4, memoryMiB: { before: 100, after: 400 } };
  const trials = [
    trial('exact', pair(1.5, 0)),
    trial('wrong', pair(9, 0.8)),
    trial('best', { ...pair(5, 0.004), ...costs, again: pair(4, 0.005) }),
    trial('broken', { failed: HOSTILE_NAME }),
    trial('unfit', { skipped: 'it would break a training step' }),
  ];

  test("opens with the fresh pair's figure, the costs and the lines, and then lists every trial", () => {
    const text = textOf(...trials);
    expect(text).toMatch(
      /^Cures tried.*\n +Winner +best: 4\.00× faster.*\n.*at most 0\.5.?%.*\n.*21 s.*300 MiB more/,
    );
    expect(text).toMatch(
      /equal output is exact: 1\.50×[^]*\nuse\(best\)\n[^]*wrong +9\.00×, barred +differs by 80%/,
    );
    expect(text).toMatch(/broken +failed: .*\n +unfit +skipped: it would break/);
  });

  test('is the same on the page and in JSON', () => {
    const page = formatPage(tuned(...trials));
    expect(page).toMatch(/best: 4\.00× faster[^]*<pre[^>]*>use\(best\)[^]*barred[^]*aria-label="Verdict"/);
    expect(page).not.toContain('<script>alert');
    const [{ trials: listed }] = JSON.parse(formatJson(tuned(...trials))).results;
    expect(listed.map((it) => it.outcome)).toEqual([
      'faster',
      'output-differs',
      'faster',
      'failed',
      'skipped',
    ]);
    expect(listed[2]).toMatchObject({ isWinner: true, speedup: expect.closeTo(4), lines: ['use(best)'] });
  });

  test.each([
    [{ ...pair(2), again: pair(2) }, /None: a cure was faster, but its output could not be checked/],
    [{ ...pair(2, 0), again: { ...pair(2, 0.001), checked: 'steps' } }, /first steps of training only/],
    [{ ...pair(2, 0), again: pair(1, 0) }, /Nothing helped: no cure that was tried is clearly faster/],
    [{ ...pair(2, 0), again: { failed: 'it crashed' } }, /Nothing was tried: no cure could run/],
    [{ skipped: 'it is so' }, /Nothing was tried: none of the cures applies/],
    [{ skipped: 'stopped' }, /None yet: the tuning was stopped/],
    [pair(2, 0), /None yet\. a read 2\.00×, but/],
  ])('claims no more than was shown, case %#', (fields, words) => {
    expect(textOf(trial('a', fields))).toMatch(words);
  });
});

test("an older graph's lines, which ignore a new input, are not printed", () => {
  const lines = ['call = lambda: graph.replay() or result'];
  const text = textOf({ ...pair(2, 0), again: pair(2, 0), cures: ['graph'], name: 'CUDA graph', lines });
  expect(text).toMatch(/Tune again[^]*backend="cudagraphs"[^]*clone\(\)/);
  expect(text).not.toContain('or result');
});

test('--tune is not offered again for its own winner', () => {
  const [before, after] = ['tuned', 'tuned.versus'].map(example);
  const offer = 'Measure again with --tune';
  expect(formatReport(reportOf(before, after), 200)).not.toContain(offer);
  expect(formatReport(reportOf({ ...before, trials: undefined }, after), 200)).toContain(offer);
});
