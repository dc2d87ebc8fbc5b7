import fc from 'fast-check';
import widthOf from 'string-width';
import { describe, expect, it } from 'vitest';
import { judgeTrust } from '../../src/analysis/trust';
import { formatJson } from '../../src/report/json';
import {
  formatByteCount,
  formatDurationRange,
  formatPrecisePercent,
} from '../../src/words/report/quantities';
import { listRunAnalyses, listRunResults } from '../../src/report/report';
import { formatReport } from '../../src/report/terminal';
import { cutToWidth, wrapToWidth } from '../../src/report/text-layout';
import {
  example,
  fixture,
  fixturesIn,
  measurement,
  recorded,
  SEEDED,
  summaryEntry,
  traceEvent,
} from '../recording/documents';
import {
  anyMeasurements,
  fullMeasurement,
  HOSTILE_NAME,
  listLabels,
  listSections,
  listWording,
  reportOf,
} from './results';

const textOf = (...documents) => formatReport(reportOf(...documents), 200);
const row = (text, label) =>
  text
    .split('\n')
    .map((line) => line.trim().split(/ {2,}/))
    .find((cells) => cells[0] === label)
    ?.slice(1);

describe('one run', () => {
  it('shows its statistics, throughput and recorded facts, and omits what is unknown', () => {
    const text = textOf(fullMeasurement());
    expect(row(text, 'median')).toEqual(['50 µs', '40 ms', '40.01 ms']);
    expect(['min', 'p95', 'max', 'spread'].map((label) => row(text, label)[1])).toEqual([
      '39.6 ms',
      '40.36 ms',
      '40.4 ms',
      '1%',
    ]);
    const labels = [
      'TFLOP/s',
      'Kernel time',
      'Batch, events',
      'Upload',
      'TF32 in matmul',
      'SM clock',
      'Slowdown',
      'Load',
    ];
    expect(labels.map((label) => row(text, label)?.[0])).toEqual([
      '50',
      '39 ms',
      '39.5 ms',
      '12 ms',
      'off',
      '1840 MHz (1700–1980)',
      'none',
      undefined,
    ]);
    expect(text).toMatch(/Findings: none$/);
  });

  it('shows the waiting that a file with no timeline recorded', () => {
    const run = fullMeasurement(40, {}, { kernels: { count: 3, sumMs: 39, waitMs: 12.5 } });
    expect(row(textOf(run), 'CPU waiting')).toEqual(['12.5 ms']);
  });

  it('has a row for the rest of the lines only if they cost something', () => {
    const hasRest = (name: string) => / the rest$/m.test(textOf(example(name)).split('\n\n')[1]);
    expect(['confusion', 'gelu'].map(hasRest)).toEqual([true, false]);
  });

  it('ends with its findings', () => {
    expect(textOf(recorded('side-stream'))).toMatch(/Findings\n {2}- missed-work: /);
  });
});

describe('the verdict', () => {
  it('opens the report, with its labels in a column', () => {
    const [opening] = formatReport(reportOf(fixture('calls/prepare-then-run')), 1000).split('\n\n');
    expect(opening.replaceAll('\u00a0', ' ')).toMatchSnapshot();
  });

  it.each([
    [
      'calls/side-stream',
      { lesson: { kind: 'missed-work' }, grade: 'no', cure: 'wait-stream' },
      ['Call', 'Trust', 'Try'],
    ],
    ['calls/tiny', { lesson: { kind: 'too-short' } }, ['Call']],
    ['calls/fits-in-l2-cold', { run: { conditions: { cache: 'cold' } } }, ['Call']],
    [
      'calls/gc-pauses',
      { slowTail: { meanMs: expect.closeTo(18.8, 1) }, grade: 'with-care' },
      ['Call', 'Trust'],
    ],
    ['calls/linear', { timer: 'too-low', grade: 'roughly', cure: 'tf32' }, ['Timer', 'Trust', 'Try']],
    ['measurements/linear', { diagnosis: { pace: 'unknown', cures: [] } }, ['Try']],
  ])('of %s', (name, facts, labels) => {
    const results = reportOf(fixture(name));
    const [analysis] = listRunAnalyses(results);
    const { grade } = judgeTrust(analysis);
    expect({ ...analysis, grade, cure: analysis.diagnosis.cures[0]?.code }).toMatchObject(facts);
    expect(listWording(listSections(results)[0], labels)).toMatchSnapshot();
  });

  it.each(['trainer', 'plain_loop', 'inference_loop'])('of the script %s speaks of steps', (name) => {
    const [section] = listSections(reportOf(fixture(`scripts/${name}`)));
    expect(listLabels(section).slice(0, 2)).toEqual(['Step', 'Script']);
    expect(listWording(section).join('\n')).not.toMatch(/\b(an?|the|one|every) call\b/i);
  });

  it('has a time, an answer on trust and a next step for every recording', () => {
    for (const { name } of ['calls', 'measurements', 'recorded'].flatMap((it) => fixturesIn(it))) {
      const lines = listWording(listSections(reportOf(fixture(name)))[0], ['Call', 'Trust', 'Try']);
      expect(lines.join('\n'), name).toMatch(/^Call: \d(?=[^]*\nTrust: \w)(?=[^]*\nTry: \w)/);
    }
  });

  it("of a comparison carries either side's grave findings", () => {
    const results = reportOf(fixture('recorded/shared-gpu'), fixture('recorded/hidden-sync'));
    expect(listRunResults(results)[1].comparison).toMatchObject({
      speedup: expect.closeTo(1.83),
      doubts: ['shared-gpu'],
    });
    expect(listWording(listSections(results)[0], ['Change', 'Doubt'])).toMatchSnapshot();
  });

  it('offers --versus where recordings made apart cannot tell', () => {
    const results = reportOf(recorded('resnet50-eager-1'), recorded('resnet50-eager-2'));
    expect(listRunResults(results)[1].comparison).toMatchObject({ unknownBecause: 'recorded-apart' });
    expect(listWording(listSections(results)[0], ['Change', 'Try'])).toMatchSnapshot();
  });

  it('tells two sizes as a sweep, and not as unlike work', () => {
    const results = reportOf(fixture('recorded/sweep.1024'), fixture('recorded/sweep.2048'));
    const [section] = listSections(results);
    expect(section).toMatchObject({
      heading: expect.stringMatching(/: 2 sizes$/),
      curve: { choice: { size: 1024 } },
    });
    expect(listLabels(section)[0]).toBe('Choose');
    expect(formatReport(results)).not.toMatch(/unlike|slower/);
  });
});

it('gives the reason for a missing fourth clock, the shares of kernels, and no "match" for NaN', () => {
  expect(row(textOf(fixture('calls/sync-midway')), 'GPU alone')).toEqual([
    'not timed: the call has a sync inside',
  ]);
  expect(row(textOf(fixture('calls/inplace-overflow')), 'Output')).toEqual(['holds NaN']);
  const shares = textOf(fixture('calls/resnet50-b1'))
    .match(/[\d.]+(?=% +\d+× {2})/g)!
    .map(Number);
  expect([shares.length, shares.reduce((a, b) => a + b)]).toEqual([6, expect.closeTo(100, 0)]);
});

describe('several runs', () => {
  it('are never ranked silently', () => {
    const faster = (work: string) => ({ verdict: 'faster', speedup: expect.closeTo(2), work });
    const cases: [name: string, other: object, comparison: object][] = [
      ['half the time', fullMeasurement(20), faster('same')],
      ['a little slower', fullMeasurement(42), { verdict: 'slower', speedup: expect.closeTo(1 / 1.05) }],
      ['nearly equal', fullMeasurement(40.1), { verdict: 'within-noise' }],
      ['other code', fullMeasurement(20, { fingerprint: 'w2' }), faster('same')],
      [
        'other code, no output',
        fullMeasurement(20, { fingerprint: 'w2' }, { output: undefined }),
        faster('unverified'),
      ],
      [
        'other code and GPU',
        fullMeasurement(20, { fingerprint: 'w2' }, { device: { name: 'Other GPU' } }),
        faster('unlike'),
      ],
      ['other input', fullMeasurement(20, { inputFingerprint: 'i2' }), faster('unlike')],
      ['other probe', fullMeasurement(20, {}, { source: 'driver' }), faster('unlike')],
      [
        'other output',
        fullMeasurement(20, {}, { output: { check: 'matches', sha256: 'o2' } }),
        faster('output-differs'),
      ],
      ['no fingerprint', fullMeasurement(20, { fingerprint: undefined }), faster('unverified')],
      [
        'one sample',
        fullMeasurement(20, {}, { samples: measurement([20]).samples }),
        { unknownBecause: 'few-samples' },
      ],
    ];
    const wording = cases.map(([name, other, comparison]) => {
      const results = reportOf(fullMeasurement(40), other);
      expect(listRunResults(results)[1].comparison, name).toMatchObject(comparison);
      return `${name}: ${row(formatReport(results, 200), 'Speed-up').join(' | ')}`;
    });
    expect(wording).toMatchSnapshot();
  });

  it('say unknown where only one has a fact', () => {
    const text = textOf(fullMeasurement(), measurement());
    expect(row(text, 'Driver')).toEqual(['580.1', 'unknown']);
    expect(row(text, 'workload')).toEqual(['unknown; the names differ']);
  });

  it('are listed and not ranked when they are one summary or one sweep', () => {
    const summary = formatReport(
      reportOf({ results: [1, 2, 3, 4, 5, 6, 7].map((ms) => summaryEntry(ms)) }),
      80,
    );
    expect(summary.match(/(?<=Events, median.*)\d ms/g)).toEqual(
      [1, 2, 3, 4, 5, 6, 7].map((ms) => `${ms} ms`),
    );
    const sweep = formatReport(reportOf([fullMeasurement(10), fullMeasurement(20)]));
    expect(row(sweep, 'Events, median')).toEqual(['10 ms', '20 ms']);
    expect(summary + sweep).not.toContain('Speed-up');
  });

  it('take the first run as the baseline when a trace comes before it', () => {
    const { results } = JSON.parse(
      formatJson(reportOf([traceEvent('kernel', 'k', 0, 5)], fullMeasurement(40), fullMeasurement(10))),
    );
    expect(results).toMatchObject([
      { kind: 'trace', file: 'a.json', kernels: { count: 1, sumMs: 0.005 } },
      { kind: 'run', isBaseline: true, telemetry: { readings: 3, powerW: { median: 500 } } },
      { kind: 'run', comparison: { speedup: 4, verdict: 'faster' } },
    ]);
  });
});

it('keeps names from acting on the terminal, in text and in JSON', () => {
  const run = fullMeasurement(40, { name: HOSTILE_NAME }, { software: { cuda: HOSTILE_NAME } });
  const results = reportOf(run, run, [traceEvent('kernel', HOSTILE_NAME, 0, 5)]).map((it) => ({
    ...it,
    file: HOSTILE_NAME,
  }));
  for (const output of [formatReport(results), formatJson(results)]) {
    expect(output).toContain('<script>');
    expect(output.replaceAll('\n', '')).not.toMatch(/[\p{Control}\p{Bidi_Control}]/u);
  }
  expect(JSON.parse(formatJson(results)).results[0].workload.name).toBe(HOSTILE_NAME);
});

it('writes quantities in units that fit', () => {
  expect([
    formatByteCount(0),
    formatByteCount(999),
    formatByteCount(999_999),
    formatByteCount(5.37e8),
  ]).toEqual(['0 B', '999 B', '1 MB', '537 MB']);
  expect([formatDurationRange(1.5, 2), formatDurationRange(0.5, 2)]).toEqual(['1.5–2 ms', '500 µs–2 ms']);
  expect([formatPrecisePercent(0.00123), formatPrecisePercent(0.888)]).toEqual(['0.12%', '88.8%']);
  expect(['abcd', 'abcde', '漢漢漢'].map((text) => cutToWidth(4, text))).toEqual(['abcd', 'abc…', '漢…']);
});

it('wraps any text within the width and loses none of it', () => {
  fc.assert(
    fc.property(fc.stringMatching(/^[a-cя漢 ]{0,80}$/), fc.integer({ min: 2, max: 30 }), (text, width) => {
      const lines = wrapToWidth(text, width);
      expect(Math.max(...lines.map(widthOf))).toBeLessThanOrEqual(width);
      expect(lines.join('').replaceAll(' ', '')).toBe(text.replaceAll(' ', ''));
    }),
    SEEDED,
  );
});

it('fits any measurements to the terminal, with no NaN or Infinity', { tags: 'slow' }, () => {
  fc.assert(
    fc.property(anyMeasurements, fc.integer({ min: 60, max: 200 }), (documents, width) => {
      const results = reportOf(...documents);
      const text = formatReport(results, width);
      expect(text + formatJson(results)).not.toMatch(/NaN|Infinity|∞|undefined|null/);
      expect(Math.max(...text.split('\n').map(widthOf))).toBeLessThanOrEqual(width);
    }),
    { ...SEEDED, numRuns: 60 },
  );
});
