import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { decodeDocument, readRecordings } from '../../src/recording/read';

export const SEEDED = { seed: 8192, numRuns: 200 };

export function fixturePath(path: string): string {
  return fileURLToPath(new URL(`../fixtures/${path}`, import.meta.url));
}

export function fixturesIn(folder: string, startingWith = '') {
  const files = readdirSync(fixturePath(folder)).filter((file) => file.startsWith(startingWith));
  return files.map((file) => {
    const stem = file.replace(/\.json(\.gz)?$/, '');
    return { stem, name: `${folder}/${stem}`, path: fixturePath(`${folder}/${file}`) };
  });
}

export function fixture(name: string) {
  return JSON.parse(readFileSync(fixturePath(`${name}.json`), 'utf8'));
}

export const example = (name: string) => fixture(`../../examples/${name}`);

export const recorded = (name: string) => fixture(`measurements/${name}`);

/** An asynchronous workload with these event times. */
export function measurement(eventMs = [10, 11, 12, 14], fields = {}): any {
  return {
    version: 1,
    source: 'torch',
    measuredAt: '2026-03-01T12:00:00Z',
    device: { name: 'Test GPU' },
    workload: { name: 'Свёртка é' },
    samples: { submitMs: eventMs.map(() => 0.05), eventMs, wallMs: eventMs.map((ms) => ms + 0.01) },
    ...fields,
  };
}

export function summaryEntry(medianMs = 10, fields = {}): any {
  const clock = (ms) => ({ min_ms: ms * 0.99, median_ms: ms, p95_ms: ms * 1.02, max_ms: ms * 1.1 });
  return {
    width: 1920,
    height: 1080,
    debanding_off: 0,
    samples: 50,
    warmup: 10,
    cuda_event_span: clock(medianMs),
    wall_completion: clock(medianMs + 0.02),
    host_submit: clock(0.1),
    ...fields,
  };
}

export function traceEvent(cat: string, name: string, ts: unknown, dur: unknown, args = {}): any {
  return { ph: 'X', cat, name, pid: 0, tid: 7, ts, dur, args };
}

/** Reads bytes or text as they are, and anything else as JSON. */
export async function read(content: unknown, gpuName?: string): Promise<any[]> {
  const text = () => (typeof content === 'string' ? content : JSON.stringify(content));
  const bytes = content instanceof Uint8Array ? content : Buffer.from(text());
  return readRecordings(await decodeDocument(bytes, 'in.json'), 'in.json', gpuName);
}
