import fc from 'fast-check';
import { readRecordings } from '../../src/recording/read';
import { buildReport } from '../../src/report/report';
import type { Result } from '../../src/report/result';
import { buildSections, type Section } from '../../src/report/sections';
import { measurement } from '../recording/documents';

export const HOSTILE_NAME = '</title><script>alert(1)</script>"\'&\x1b[2J\u202e\x9b\nx';

export function reportOf(...documents: unknown[]) {
  return buildReport(
    documents.map((document, index) => {
      const file = `${'abcdefgh'[index]}.json`;
      return { file, recordings: readRecordings(document, file) };
    }),
  );
}

/** Lists the sections that open a report, in the terminal's order. */
export function listSections(results: Result[]): Section[] {
  const { trials, series, verdicts } = buildSections(results);
  return [...trials, ...series, ...verdicts];
}

export const listLabels = ({ lines }: Section) => lines.map(({ label }) => label);

/** Lists a section's lines for a snapshot. With `labels`, it keeps only those lines. */
export const listWording = ({ lines }: Section, labels?: string[]) =>
  lines
    .filter(({ label }) => labels?.includes(label) ?? true)
    .map(({ label, text }) => `${label}: ${text}`.replaceAll('\u00a0', ' '));

/** A measurement with all that a probe can record. */
export function fullMeasurement(medianMs = 40, workload = {}, fields = {}) {
  return measurement(
    Array.from({ length: 21 }, (_, index) => medianMs * (0.99 + ((index * 8) % 21) / 1000)),
    {
      device: { name: 'Test GPU', driver: '580.1', powerLimitW: 700 },
      workload: { name: 'Linear', flops: 2e12, fingerprint: 'w1', inputFingerprint: 'i1', ...workload },
      firstCallMs: 250,
      software: { cuda: '13.0', torch: '2.11.0', tf32Matmul: false },
      batch: { calls: 20, eventMs: medianMs - 0.5 },
      phases: { uploadMs: 12 },
      kernels: { count: 3, sumMs: medianMs - 1 },
      output: { check: 'matches', sha256: 'o1' },
      telemetry: {
        atMs: [0, 100, 200],
        smClockMHz: [1980, null, 1700],
        powerW: [300, 500, 650],
        loadPercent: [null, null, null],
        slowdownMask: [0, 0, 0],
      },
      ...fields,
    },
  );
}

const time = fc.oneof(fc.constantFrom(0, 1), fc.double({ min: 1e-4, max: 1e6, noNaN: true }));

/** One to four valid measurements with any times and sizes, zeros and equal values included. */
export const anyMeasurements = fc.array(
  fc
    .record({ runs: fc.array(fc.tuple(time, time, time), { minLength: 1 }), size: fc.nat(), reading: time })
    .map(({ runs, size, reading }) => {
      const [submitMs, eventMs, wallMs] = [0, 1, 2].map((clock) => runs.map((run) => run[clock]));
      const telemetry = { atMs: [reading], powerW: [reading] };
      return fullMeasurement(40, { size }, { samples: { submitMs, eventMs, wallMs }, telemetry });
    }),
  { minLength: 1, maxLength: 4 },
);
