// Turns a new measurement or trace into the bytes of its file.
import { gzipSync } from 'node:zlib';
import { isJsonObject } from '../common/json-values';
import type { Measurement } from '../recording/schema/measurement';
import type { NewFile } from '../system/history';

/** Indents objects, but keeps a list of numbers on one line, and each object in a list on a line of its own. */
function formatCompactJson(value: unknown, indent = ''): string {
  const inner = `${indent}  `;
  const block = (lines: string[]) => `\n${inner}${lines.join(`,\n${inner}`)}\n${indent}`;
  if (Array.isArray(value)) {
    const items = value.map((it) => JSON.stringify(it));
    return `[${isJsonObject(value[0]) ? block(items) : items.join(', ')}]`;
  }
  if (!isJsonObject(value)) return JSON.stringify(value);
  const known = Object.entries(value).filter(([, it]) => it !== undefined);
  return `{${block(known.map(([key, it]) => `"${key}": ${formatCompactJson(it, inner)}`))}}`;
}

export function makeMeasurementFile(path: string, measurement: Measurement): NewFile {
  return { path, content: Buffer.from(`${formatCompactJson(measurement)}\n`) };
}

export function makeTraceFile(path: string, trace: Uint8Array): NewFile {
  return { path, content: path.endsWith('.gz') ? gzipSync(trace) : trace };
}
