import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { formatJson } from '../../src/report/json';
import { bytes, durationRange, percent } from '../../src/report/quantities';
import { runsOf } from '../../src/report/report';
import { formatReport, formatRuns } from '../../src/report/terminal';
import { widthOf, wrap } from '../../src/report/text-layout';
import { measurement, recorded, SEEDED, summaryEntry, traceEvent } from '../measurement/documents';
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

describe('several runs', () => {
  it.each([
    [fullMeasurement(20), '2× faster'],
    [fullMeasurement(42), '5% slower'],
    [fullMeasurement(40.1), '1.00×, within noise'],
    [fullMeasurement(20, { fingerprint: 'w2' }), '2× faster; unlike work'],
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
    const sweep = formatRuns(
      runsOf(reportOf(fullMeasurement(10), fullMeasurement(20))).map(({ file, analysis }) => ({
        file,
        analysis,
      })),
    );
    expect(row(sweep, 'Events, median')).toEqual(['10 ms', '20 ms']);
    expect(summary + sweep).not.toContain('Speed-up');
  });

  it('take the first run as the baseline when a trace comes before it', () => {
    const { results } = JSON.parse(
      formatJson(reportOf([traceEvent('kernel', 'k', 0, 5)], fullMeasurement(40), fullMeasurement(10))),
    );
    expect(results).toMatchObject([
      { kind: 'trace', file: 'a.json', profiled: true, kernels: { count: 1, sumMs: 0.005 } },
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
  expect([bytes(0), bytes(999), bytes(999_999), bytes(5.37e8)]).toEqual(['0 B', '999 B', '1 MB', '537 MB']);
  expect([durationRange(1.5, 2), durationRange(0.5, 2)]).toEqual(['1.5–2 ms', '500 µs–2 ms']);
  expect([percent(0.00123), percent(0.888)]).toEqual(['0.12%', '88.8%']);
  expect(['ab', 'e\u0301', '漢', '✅'].map(widthOf)).toEqual([2, 1, 2, 2]);
});

it('wraps any text within the width and loses none of it', () => {
  fc.assert(
    fc.property(fc.stringMatching(/^[a-cя漢 ]{0,80}$/), fc.integer({ min: 2, max: 30 }), (text, width) => {
      const lines = wrap(text, width);
      expect(Math.max(...lines.map(widthOf))).toBeLessThanOrEqual(width);
      expect(lines.join('').replaceAll(' ', '')).toBe(text.replaceAll(' ', ''));
    }),
    SEEDED,
  );
});

it('fits any measurements to the terminal, with no NaN or Infinity', () => {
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
