import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { isFields } from '../measurement/formats/fields';
import type { Measurement } from '../measurement/formats/measurement-v1';
import { writeFileAtomically } from '../system/write-file';

/** Indented, but with each series on one line, and each entry of a list of objects on one. */
function layOut(value: unknown, indent = ''): string {
  const inner = `${indent}  `;
  const block = (lines: string[]) => `\n${inner}${lines.join(`,\n${inner}`)}\n${indent}`;
  if (Array.isArray(value)) {
    const items = value.map((it) => JSON.stringify(it));
    return `[${isFields(value[0]) ? block(items) : items.join(', ')}]`;
  }
  if (!isFields(value)) return JSON.stringify(value);
  const known = Object.entries(value).filter(([, it]) => it !== undefined);
  return `{${block(known.map(([key, it]) => `"${key}": ${layOut(it, inner)}`))}}`;
}

export function saveMeasurement(path: string, measurement: Measurement): void {
  writeFileAtomically(path, `${layOut(measurement)}\n`);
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
