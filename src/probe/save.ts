import { existsSync, mkdtempSync, rmdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { ExpectedError } from '../common/errors';
import type { Measurement } from '../measurement/formats/measurement-v1';
import { fileError } from '../system/file-errors';
import { writeFileAtomically } from '../system/write-file';

/** Indented, but with each series on one line. Line breaks cannot occur inside JSON strings, so none is touched. */
function layOut(measurement: Measurement): string {
  const oneLine = (_: string, items: string) => `[${items.trim().replace(/\n +/g, ' ')}]`;
  return `${JSON.stringify(measurement, null, 2).replace(/\[\n([^\]]*)\]/g, oneLine)}\n`;
}

export function saveMeasurement(path: string, measurement: Measurement): void {
  writeFileAtomically(path, layOut(measurement));
}

/** Keeps a copy under the measurement's date, never in place of an earlier one. */
export function saveDatedCopy(folder: string, original: string, measurement: Measurement): void {
  const date = measurement.measuredAt.replaceAll(':', '-');
  let path = join(folder, `${date}.${basename(original)}`);
  for (let copy = 2; existsSync(path); copy++) path = join(folder, `${date}-${copy}.${basename(original)}`);
  saveMeasurement(path, measurement);
}

export function saveTrace(path: string, trace: Uint8Array): void {
  writeFileAtomically(path, path.endsWith('.gz') ? gzipSync(trace) : trace);
}

/** Fails now where writing would fail after the measurement. Leaves nothing, not even the missing folders. */
export function checkWritable(path: string): void {
  let folder = dirname(path);
  while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  let existing;
  try {
    existing = statSync(path, { throwIfNoEntry: false });
    rmdirSync(mkdtempSync(join(folder, '.write-test-')));
  } catch (error) {
    throw fileError('write', path, error);
  }
  if (existing && !existing.isFile()) {
    throw new ExpectedError(
      `Cannot write ${path}: it is ${existing.isDirectory() ? 'a folder' : 'a device'}, not a file.`,
    );
  }
}
