import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { makeGzipOfSpaces } from '../../scripts/bench/large-inputs';
import { ExpectedError } from '../../src/common/errors';
import { parseJson } from '../../src/recording/file/parse-json';
import { MAX_FILE_BYTES, MAX_OBJECTS } from '../../src/recording/file/limits';
import { measurement, read, SEEDED, summaryEntry, traceEvent } from './documents';

const clean = measurement();
const pretty = JSON.stringify(clean, null, 2);
const changed = (fields) => JSON.stringify({ ...clean, ...fields });
const withSamples = (samples) => changed({ samples: { ...clean.samples, ...samples } });
const utf16 = (text) => Buffer.from(text, 'utf16le');

describe('a file as people save it', () => {
  it('is read with the right figures when clean', async () => {
    expect(await read(pretty)).toMatchObject([
      {
        kind: 'run',
        measuredAt: '2026-03-01T12:00:00.000Z',
        workload: { name: 'Свёртка é' },
        sampleCount: 4,
        eventMs: { min: 10, median: 11.5, max: 14, samples: [10, 11, 12, 14] },
      },
    ]);
  });

  it.each(
    Object.entries({
      'a UTF-8 BOM': `\ufeff${pretty}`,
      "PowerShell's UTF-16": utf16(`\ufeff${pretty.replaceAll('\n', '\r\n')}`),
      'big-endian UTF-16': utf16(`\ufeff${pretty}`).swap16(),
      gzip: gzipSync(utf16(`\ufeff${pretty}`)),
      'CR line ends and tabs': JSON.stringify(clean, null, '\t').replaceAll('\n', '\r'),
      'another key order': JSON.stringify(Object.fromEntries(Object.entries(clean).reverse())),
      'unknown fields': changed({ note: { a: [1] }, results: [1], device: { ...clean.device, rack: 4 } }),
      'NaN in an unknown field': pretty.replace('{', '{"loss": NaN, "best": -Infinity,'),
      'null for an absent field': changed({ firstCallMs: null, device: { ...clean.device, driver: null } }),
      'a date with an offset': changed({ measuredAt: '2026-03-01T17:30:00+05:30' }),
      "Python's str() of a date": changed({ measuredAt: '2026-03-01 15:00:00.000000+03:00' }),
      'an offset without a colon': changed({ measuredAt: '2026-03-01T07:00-0500' }),
      'decomposed accents': pretty.normalize('NFD'),
      'no-break spaces from a web page': pretty.replaceAll(' ', '\u00a0'),
      'a Markdown fence': `\`\`\`json\n${pretty}\n\`\`\`\n`,
      comments: `// exported\n${pretty.replace('"torch",', '"torch", /* the probe */ // here')}`,
      'trailing commas': pretty.replace(/(?<=\S)(\s*[\]}])/g, ',$1'),
      'JSON inside a string': JSON.stringify(pretty),
      'brackets in comments': pretty.replace('"torch",', '"torch", // }\n /* ] */'),
      'a list of one': `[${pretty}]`,
    }),
  )('gives the same run with %s', async (_, content) => {
    expect(await read(content)).toEqual(await read(pretty));
  });

  it.each([
    [String.raw`C:\models\net`, String.raw`C:\models\net`],
    [String.raw`\u041c\u043e C:\dir`, String.raw`Мо C:\dir`],
    ['C:\\dir\\', 'C:\\dir\\'],
  ])('keeps the Windows path %s, which was written unescaped', async (written, name) => {
    const [run] = await read(pretty.replace('Свёртка é', written));
    expect(run.workload.name).toBe(name);
  });
});

describe('a bad file', () => {
  const inCodePage = Buffer.from(pretty.replace('Свёртка é', '\xd1\xe2'), 'latin1');

  it.each([
    ['', 'is empty'],
    ['\ufeff \r\n', 'is empty'],
    [Buffer.alloc(64), 'only zero bytes'],
    [pretty.slice(0, pretty.indexOf('11,') + 1), 'is cut off at line 20, column 8, in samples.eventMs'],
    [pretty.slice(0, pretty.indexOf('Test') + 2), 'is cut off at line 6, column 13, in device.name'],
    [gzipSync(pretty).subarray(0, 50), 'gzip file that is cut off'],
    ['{"a": 1 "b": 2}', 'not valid JSON at line 1, column 9: expected a comma, found'],
    [String.raw`{"a": "C:\dir", "b": NaN /* c */ "d"}`, 'at line 1, column 34: expected a comma'],
    ['{"a": [{"b": 1} {"b": 2}]}', 'at line 1, column 17, in a: expected a comma'],
    [`${JSON.stringify(clean)}\n{"version": 1,`, 'is cut off at line 2, column 15'],
    [`${pretty}\nDone`, 'cannot read "Done"'],
    ["{'version': 1}", 'json.dump'],
    ['{“version”: 1}', 'curled the quotes'],
    ['<!DOCTYPE html>', 'web page'],
    ['PK\x03\x04', 'If it is an archive, unpack it'],
    [utf16(pretty), 'save it as UTF-8'],
    [utf16(pretty).swap16(), 'save it as UTF-8'],
    ['SQLite format 3\0', 'such as Nsight Systems exports'],
    ['NVIDIA Tegra Profiler Report 1', 'is an Nsight Systems report'],
    ['NVR\0', 'is an Nsight Compute report'],
    ['['.repeat(100_000), 'levels of nesting'],
    [inCodePage, 'not valid UTF-8 or UTF-16 at line 9, column 14'],
    [withSamples({ wallMs: [1] }), 'submitMs has 4, eventMs has 4, wallMs has 1'],
    [changed({ telemetry: { atMs: [0, 1], powerW: [5] } }), 'atMs has 2, powerW has 1'],
    [withSamples({ eventMs: [1, -2, 3, 4] }), 'samples.eventMs[1] is -2, but cannot be negative'],
    [pretty.replace('11,', 'NaN,'), 'samples.eventMs[1] is NaN, but must be a finite number'],
    [pretty.replace('11,', '1e999,'), 'samples.eventMs[1] is Infinity'],
    [pretty.replace('11,', 'null,'), 'samples.eventMs[1] is null'],
    [pretty.replace('11,', '"11",'), 'samples.eventMs[1] is the text "11"'],
    [withSamples({ submitMs: [], eventMs: [], wallMs: [] }), 'samples.submitMs is empty'],
    [changed({ device: {} }), 'device.name is missing'],
    [changed({ source: 'jax' }), 'source is the text "jax", but must be "torch" or "driver"'],
    [
      changed({ measuredAt: '2026-03-01T12:00:00' }),
      'measuredAt is the text "2026-03-01T12:00:00", but must',
    ],
    ['{"version": 2, "results": [{"ms": 1}]}', 'format version 2'],
    ['{"name": "app", "version": "1.0.0"}', 'it has the keys name, version'],
    ['42', 'is not a measurement, a summary or a profiler trace'],
    ['[]', 'empty list'],
    ['{"version": 1, "results": [{"kind": "run", "findings": []}]}', 'the output of report --json'],
  ])('is refused with its name and cause (%#)', async (content, cause) => {
    const error = await read(content).catch((it) => it);
    expect(error).toBeInstanceOf(ExpectedError);
    expect(error.message).toMatch(/^in\.json /);
    expect(error.message).toContain(cause);
  });

  it('cannot reach the terminal through the message', async () => {
    const error = await read('\x1b[2J\x07').catch((it) => it);
    expect(error.message).toMatch(/^in\.json is not valid JSON\P{Control}+$/u);
  });
});

describe('the limits', () => {
  it('stop a small gzip that unpacks to gigabytes', { tags: 'slow' }, async () => {
    await expect(read(makeGzipOfSpaces(4000))).rejects.toThrow('unpacks to more than the limit of 500 MB');
  });

  it('refuse millions of empty objects before parsing them', { tags: 'slow' }, async () => {
    await expect(read(`[${'{},'.repeat(MAX_OBJECTS)}{}]`)).rejects.toThrow(/more than .*15/);
  });

  it('refuse too many bytes, samples or entries', async () => {
    await expect(read(new Uint8Array(MAX_FILE_BYTES + 1))).rejects.toThrow('limit of 500 MB');
    await expect(read(withSamples({ eventMs: Array(1_000_001).fill(1) }))).rejects.toThrow(
      'limit of 1000000',
    );
    await expect(read(Array(1001).fill(summaryEntry()))).rejects.toThrow('limit of 1000 entries');
  });

  it('name only the first few of very many faults', { tags: 'slow' }, async () => {
    await expect(read(measurement(Array(150_000).fill(-1)))).rejects.toThrow(/and 299997 more\.$/);
  });
});

describe('for any input', () => {
  const readsOrRefuses = async (content) => {
    const outcome = await read(content).catch((error) => error);
    expect(outcome instanceof ExpectedError || outcome.length > 0, String(outcome)).toBe(true);
  };
  const samples = [
    pretty,
    JSON.stringify({ results: [summaryEntry()] }),
    JSON.stringify([traceEvent('kernel', 'k', 1, 2)]),
  ];

  it('the repairs leave valid JSON as it is', () => {
    fc.assert(
      fc.property(fc.jsonValue({ stringUnit: 'binary' }), fc.nat(4), (value, indent) => {
        const text = JSON.stringify([value], null, indent);
        expect(parseJson(`// forces the repairs\n${text}\n${text}`, 'f')).toEqual([
          JSON.parse(text),
          JSON.parse(text),
        ]);
      }),
      SEEDED,
    );
  });

  it('samples and names survive every encoding', async () => {
    const times = fc.array(fc.double({ min: 0, max: 1e7, noNaN: true }), { minLength: 1 });
    const marked = (text) => utf16(`\ufeff${text}`);
    const encode = fc.constantFrom(Buffer.from, marked, gzipSync, (text) => marked(text).swap16());
    await fc.assert(
      fc.asyncProperty(
        times,
        fc.stringMatching(/^[a-zа-я漢\ufffd"\\<]{1,20}$/),
        encode,
        async (eventMs, name, save) => {
          const [run] = await read(save(JSON.stringify(measurement(eventMs, { workload: { name } }))));
          expect([run.eventMs.samples, run.workload.name]).toEqual([eventMs, name]);
        },
      ),
      SEEDED,
    );
  });

  it('a file cut anywhere is called cut off', async () => {
    for (let length = 1; length < pretty.length; length++) {
      await expect(read(pretty.slice(0, length))).rejects.toThrow('is cut off at line');
    }
  });

  it('random bytes and random JSON never crash the reader', async () => {
    await fc.assert(fc.asyncProperty(fc.oneof(fc.uint8Array(), fc.json()), readsOrRefuses), SEEDED);
  });

  it('a damaged file never crashes the reader', async () => {
    const insert = fc.oneof(
      fc.string({ maxLength: 2 }),
      fc.constantFrom('null', '[]', '-', ',', '/*', '\\', 'nan'),
    );
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...samples),
        fc.nat(),
        fc.nat(6),
        insert,
        (text, place, cut, inserted) => {
          const at = place % text.length;
          return readsOrRefuses(text.slice(0, at) + inserted + text.slice(at + cut));
        },
      ),
      { ...SEEDED, numRuns: 2000 },
    );
  });
});
