import { describe, expect, test } from 'vitest';
import { judgeTrials, judgeTuningOutcome } from '../../src/analysis/trials';
import { formatPage } from '../../src/report/html/page';
import { formatJson } from '../../src/report/json';
import { listRunAnalyses } from '../../src/report/report';
import { formatReport } from '../../src/report/terminal';
import { example } from '../recording/documents';
import { fullMeasurement, HOSTILE_NAME, listLabels, listSections, listWording, reportOf } from './results';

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
    const results = tuned(...trials);
    expect(listRunAnalyses(results)[0].trials).toMatchObject([
      { isBestExact: true, speedup: expect.closeTo(1.5) },
      { outcome: 'output-differs', error: 0.8 },
      { isWinner: true, speedup: expect.closeTo(4), error: 0.005, ...costs },
      { outcome: 'failed' },
      { outcome: 'skipped' },
    ]);
    const [answer, code, timed, untimed] = formatReport(results, 200).split('\n\n');
    expect(code).toBe('use(best)');
    expect([answer, timed, untimed].join('\n\n').replaceAll('\u00a0', ' ')).toMatchSnapshot();
  });

  test('is the same on the page and in JSON', () => {
    const page = formatPage(tuned(...trials));
    expect(page).toMatch(/best: 4\.00× faster[^]*<pre[^>]*>use\(best\)[^]*ruled out[^]*aria-label="Verdict"/);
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
    ['an unchecked output', { ...pair(2), again: pair(2) }, 'unverified'],
    ['a check of training steps', { ...pair(2, 0), again: { ...pair(2, 0.001), checked: 'steps' } }, 'won'],
    ['a gain that did not repeat', { ...pair(2, 0), again: pair(1, 0) }, 'none-helped'],
    ['a crash', { ...pair(2, 0), again: { failed: 'it crashed' } }, 'none-ran'],
    ['no cure that applies', { skipped: 'it is so' }, 'none-applies'],
    ['a stop before the trial', { skipped: 'stopped' }, 'stopped'],
    ['a stop before the fresh pair', pair(2, 0), 'stopped'],
  ])('claims no more than was shown after %s', (_, fields, outcome) => {
    const results = tuned(trial('a', fields));
    expect(judgeTuningOutcome(listRunAnalyses(results)[0].trials!)).toBe(outcome);
    expect(listWording(listSections(results)[0], ['Winner', 'Output'])).toMatchSnapshot();
  });
});

test("an older graph's lines, which ignore a new input, are not printed", () => {
  const lines = ['call = lambda: graph.replay() or result'];
  const fields = { ...pair(2, 0), again: pair(2, 0), cures: ['graph'], name: 'CUDA graph', lines };
  const [section] = listSections(tuned(fields));
  expect(listWording(section, ['Paste'])).toMatchSnapshot();
  expect(textOf(fields)).toMatch(/backend="cudagraphs"[^]*clone\(\)/);
  expect(textOf(fields)).not.toContain('or result');
});

test('--tune is not offered again for its own winner', () => {
  const [before, after] = ['tuned', 'tuned.versus'].map(example);
  const listAllLabels = (...documents) => listSections(reportOf(...documents)).flatMap(listLabels);
  expect(listAllLabels(before, after)).not.toContain('Tune');
  expect(listAllLabels({ ...before, trials: undefined }, after)).toContain('Tune');
});
