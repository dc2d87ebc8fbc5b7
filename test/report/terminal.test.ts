import fc from 'fast-check';
import widthOf from 'string-width';
import { describe, expect, it } from 'vitest';
import { formatJson } from '../../src/report/json';
import {
  formatByteCount,
  formatDurationRange,
  formatPrecisePercent,
} from '../../src/words/report/quantities';
import { formatReport } from '../../src/report/terminal';
import { cutToWidth, wrapToWidth } from '../../src/report/text-layout';
import {
  fixture,
  fixturesIn,
  measurement,
  recorded,
  SEEDED,
  summaryEntry,
  traceEvent,
} from '../recording/documents';
import { anyMeasurements, fullMeasurement, HOSTILE_NAME, reportOf } from './results';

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

  it('ends with its findings', () => {
    expect(textOf(recorded('side-stream'))).toMatch(/Findings\n {2}- missed-work: /);
  });
});

describe('the verdict', () => {
  const opening = (...documents) =>
    formatReport(reportOf(...documents), 1000)
      .split('\n\n')[0]
      .replaceAll('\u00a0', ' ');

  it('opens with its answers', () => {
    expect(opening(fixture('calls/prepare-then-run')).split('\n')).toEqual([
      'a.json',
      '  Call    51.7 ms (median of 50 runs, warm cache).',
      '  Timer   A timer with no sync shows 30.3 ms: 1.71 times too low.',
      '  GPU     Busy for 21.4 ms, idle for 30.2 ms (59%).',
      "  Work    The GPU's time goes to matmul 100%.",
      '  CPU     30.2 ms on other work; free for the rest.',
      '  Why     The GPU is idle for 59% of the time, while the CPU spends 30.2 ms on other work than launching.',
      '  Why     The GPU spends 100% of its time on fp32 products, which do not use the tensor cores.',
      '  Trust   Yes.',
      expect.stringMatching(/^ {2}Try +Allow TF32 .* It acts on 41% of the call\.$/),
      expect.stringMatching(/^ {2}Tune .*--tune/),
    ]);
  });

  it.each([
    ['calls/side-stream', /Call +21\.5 ms on the wall clock[^]*Trust +Not as it stands[^]*wait_stream/],
    ['calls/tiny', /Call +1\.82 µs on the GPU alone, and 15\.1 µs with its launch/],
    ['calls/fits-in-l2-cold', /cold cache/],
    ['calls/gc-pauses', /but 18\.8 ms on average[^]*Trust +With care/],
    ['calls/linear', /175 times too low[^]*power limit[^]*TF32/],
    ['measurements/linear', /Try +This file has only the three clocks/],
  ])('of %s', (name, words) => {
    expect(opening(fixture(name))).toMatch(words);
  });

  it('has a time, an answer on trust and a next step for every recording', () => {
    for (const { name } of ['calls', 'measurements', 'recorded'].flatMap((it) => fixturesIn(it))) {
      expect(opening(fixture(name)), name).toMatch(/\n {2}Call +\d[^]*\n {2}Trust +\w[^]*\n {2}Try +\w/);
    }
  });

  it("of a comparison carries either side's grave findings", () => {
    const text = opening(fixture('recorded/shared-gpu'), fixture('recorded/hidden-sync'));
    expect(text).toMatch(
      /Change +39\.1 ms to 21\.4 ms: 1\.83× faster;.* shared-gpu\.[^]*Doubt +matmul 8192 on a shared GPU: 1 other process/,
    );
  });

  it('offers --versus where recordings made apart cannot tell', () => {
    expect(opening(recorded('resnet50-eager-1'), recorded('resnet50-eager-2'))).toMatch(
      /cannot tell[^]*Try +.*--versus/,
    );
  });

  it('tells two sizes as a sweep, and not as unlike work', () => {
    const text = textOf(fixture('recorded/sweep.1024'), fixture('recorded/sweep.2048'));
    expect(text).toMatch(/^.*: 2 sizes\n +Choose +size 1024: /);
    expect(text).not.toMatch(/unlike|slower/);
  });
});

it('gives the reason for a missing fourth clock, the shares of kernels, and no "match" for NaN', () => {
  expect(row(textOf(fixture('calls/sync-midway')), 'GPU alone')).toEqual([
    'not timed: the call waits for the GPU inside',
  ]);
  expect(row(textOf(fixture('calls/inplace-overflow')), 'Output')).toEqual(['holds NaN']);
  const shares = textOf(fixture('calls/resnet50-b1'))
    .match(/[\d.]+(?=% +\d+× {2})/g)!
    .map(Number);
  expect([shares.length, shares.reduce((a, b) => a + b)]).toEqual([6, expect.closeTo(100, 0)]);
});

describe('several runs', () => {
  it.each([
    [fullMeasurement(20), '2× faster'],
    [fullMeasurement(42), '5% slower'],
    [fullMeasurement(40.1), '1.00×, within noise'],
    [fullMeasurement(20, { fingerprint: 'w2' }), '2× faster'],
    [fullMeasurement(20, { fingerprint: 'w2' }, { output: undefined }), '2× faster; work unverified'],
    [fullMeasurement(20, { fingerprint: 'w2' }, { device: { name: 'Other GPU' } }), '2× faster; unlike work'],
    [fullMeasurement(20, { inputFingerprint: 'i2' }), '2× faster; unlike work'],
    [fullMeasurement(20, {}, { source: 'driver' }), '2× faster; unlike work'],
    [fullMeasurement(20, {}, { output: { check: 'matches', sha256: 'o2' } }), '2× faster; output differs'],
    [fullMeasurement(20, { fingerprint: undefined }), '2× faster; work unverified'],
    [
      fullMeasurement(20, {}, { samples: measurement([20]).samples }),
      '2× faster, too few samples to tell from noise',
    ],
  ])('are never ranked silently (%#)', (other, speedup) => {
    expect(row(textOf(fullMeasurement(40), other), 'Speed-up')).toEqual(['baseline', speedup]);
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
