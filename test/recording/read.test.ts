import { describe, expect, it } from 'vitest';
import { chooseRun, decodeDocument, isRecordingDocument } from '../../src/recording/read';
import { measurement, read, summaryEntry, traceEvent } from './documents';

const entries = [summaryEntry(10), summaryEntry(40, { width: 3840, height: 2160 })];
const lines = entries.map((entry) => JSON.stringify(entry)).join('\r\n');
const trace = { traceEvents: [traceEvent('kernel', 'k', 1, 2)] };
const namesOf = async (results) => (await read({ results })).map((run) => run.workload.name);

describe('a summary', () => {
  it('gives statistics and invents no samples', async () => {
    const extras = {
      batch_cuda_ms_per_frame: 9.9,
      output_matches_synchronous_reference: false,
      output_sha256: 'ab',
    };
    const [run] = await read(summaryEntry(10, extras));
    expect(run.eventMs).toEqual({ min: 9.9, median: 10, p95: 10.2, max: 11 });
    expect(run).toMatchObject({
      source: 'summary',
      workload: { size: 2_073_600 }, // The pixels of a Full HD frame.
      sampleCount: 50,
      warmupRuns: 10,
      submitMs: { median: 0.1 },
      wallMs: { median: 10.02 },
      batch: { eventMs: 9.9 },
      output: { check: 'differs', sha256: 'ab' },
    });
  });

  it('reads alike as one object, as a list and as lines', async () => {
    const runs = await read({ scope: 'all', results: entries });
    expect(runs.map((run) => run.eventMs.median)).toEqual([10, 40]);
    expect(await read(entries)).toEqual(runs);
    expect(await read(`${lines}\r\n\r\n`)).toEqual(runs);
  });

  it('names entries by what tells them apart', async () => {
    expect(await namesOf(entries)).toEqual(['1920×1080', '3840×2160']);
    expect(await namesOf([summaryEntry(), summaryEntry(9, { debanding_off: 1, remark: 'x' })])).toEqual([
      '1920×1080, debanding_off=0',
      '1920×1080, debanding_off=1',
    ]);
    expect(await namesOf([1, 8].map((batch) => summaryEntry(9, { width: null, batch })))).toEqual([
      'batch=1',
      'batch=8',
    ]);
    expect(await namesOf([summaryEntry(9, { width: null })])).toEqual(['#1']);
  });

  it('names the entry and the field of a fault', async () => {
    const bad = summaryEntry(10, { host_submit: { min_ms: 5, median_ms: 1, p95_ms: 6, max_ms: 7 } });
    await expect(read({ results: [entries[0], bad] })).rejects.toThrow(
      /results\[1\]\.host_submit .* must ascend/,
    );
    await expect(read(`${lines}\n{"host_submit": 1}`)).rejects.toThrow(
      '(entry 3) is not valid: host_submit is 1',
    );
    await expect(read(lines.slice(0, -20))).rejects.toThrow('cut off at line 2');
  });
});

describe('chooseRun', () => {
  it('takes a decoded document after a trip through JSON', async () => {
    const document = JSON.parse(JSON.stringify(await decodeDocument(Buffer.from(lines), 'f')));
    expect(chooseRun(document, 'f', { entry: 2 }).eventMs.median).toBe(40);
  });

  it.each([undefined, 0, 3, 1.5])('lists the choices for entry %s', (entry) => {
    expect(() => chooseRun(entries, 'f', { entry })).toThrow(
      /--entry or the "entry" prop:\n {2}1: 1920×1080, 10\sms\n {2}2: 3840×2160, 40\sms$/,
    );
  });

  it('needs no entry where there is one run', () => {
    expect(chooseRun({ results: [entries[0]] }, 'f').eventMs.median).toBe(10);
    expect(() => chooseRun(measurement(), 'f', { entry: 2 })).toThrow('holds one measurement only');
  });

  it('supplies a GPU name only where the file has none', () => {
    expect(chooseRun(entries[0], 'f').device.name).toBeUndefined();
    expect(chooseRun(entries[0], 'f', { gpuName: 'RTX 4090' }).device.name).toBe('RTX 4090');
    expect(chooseRun(measurement(), 'f', { gpuName: 'RTX 4090' }).device.name).toBe('Test GPU');
  });

  it('refuses a trace, and says why', () => {
    expect(() => chooseRun(trace, 'f')).toThrow('holds no CUDA event timing');
  });
});

it('looksLikeTimings tells the formats, valid or not, from props', () => {
  const timings = [
    measurement(),
    { version: 2 },
    { samples: 1 },
    { results: entries },
    entries,
    entries[0],
    trace,
  ];
  expect(timings.filter((it) => !isRecordingDocument(it))).toEqual([]);
  const others = [
    { locale: 'en', timings: measurement(), entry: 1 },
    { locle: 'en' },
    {},
    [],
    null,
    'a.json',
  ];
  expect(others.filter(isRecordingDocument)).toEqual([]);
});
