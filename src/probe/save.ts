import { gzipSync } from 'node:zlib';
import { isFields } from '../measurement/formats/fields';
import type { Measurement } from '../measurement/formats/measurement-v1';
import type { NewFile } from '../system/history';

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

export function measurementFile(path: string, measurement: Measurement): NewFile {
  return { path, content: Buffer.from(`${layOut(measurement)}\n`) };
}

export function traceFile(path: string, trace: Uint8Array): NewFile {
  return { path, content: path.endsWith('.gz') ? gzipSync(trace) : trace };
}
