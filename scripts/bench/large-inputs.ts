// Makes the large inputs that must not slow a command down.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { constants, deflateRawSync, gzipSync } from 'node:zlib';
import { range } from 'd3-array';
import { type Measurement, measurementSchema } from '../../src/recording/schema/measurement';
import { MAX_SAMPLES } from '../../src/recording/file/limits';
import { PACKAGE_ROOT } from '../../src/system/package-root';

const KERNELS = 5000;

export const readMeasurement = (path: string) =>
  measurementSchema.parse(JSON.parse(readFileSync(join(PACKAGE_ROOT, path), 'utf8')));

function withAllSamples(): Measurement {
  const { samples, ...rest } = readMeasurement('public/timings.json');
  const grown = (series: number[]) => range(MAX_SAMPLES).map((run) => series[run % series.length] ?? 0);
  const { submitMs, eventMs, wallMs } = samples;
  return {
    ...rest,
    samples: { ...samples, submitMs: grown(submitMs), eventMs: grown(eventMs), wallMs: grown(wallMs) },
  };
}

/** The probe would join some of these rows. Here each kernel of a real queued call is cut into rows of its own. */
function withManyKernels(): Measurement {
  const { timeline, ...rest } = readMeasurement('test/fixtures/calls/resnet50-b256.json');
  if (!timeline) throw new Error('The recording has no timeline.');
  const { work } = timeline;
  const pieces = Math.ceil(KERNELS / work.startUs.length);
  const cut = <Cell>(column: Cell[], cell: (whole: Cell, row: number, piece: number) => Cell = (it) => it) =>
    column.flatMap((whole, row) => range(pieces).map((piece) => cell(whole, row, piece)));
  const lengthOf = (row: number) => (work.durationUs[row] ?? 0) / pieces;
  const rows = {
    startUs: cut(work.startUs, (start, row, piece) => start + piece * lengthOf(row)),
    durationUs: cut(work.durationUs, (_, row) => lengthOf(row)),
    total: cut(work.total),
    stream: cut(work.stream),
    launchUs: cut(work.launchUs),
  };
  return { ...rest, timeline: { ...timeline, work: rows } };
}

export const LARGE_INPUTS = { '5000 kernels': withManyKernels, 'a million samples': withAllSamples };

/** The start of a gzip file. A flushed block can be repeated, so one megabyte is packed only once. */
export function makeGzipOfSpaces(megabytes: number): Buffer {
  const block = deflateRawSync(Buffer.alloc(1e6, ' '), { finishFlush: constants.Z_FULL_FLUSH });
  const header = gzipSync('').subarray(0, 10);
  return Buffer.concat([header, ...Array<Buffer>(megabytes).fill(block)]);
}
