// Shows how the time and memory of `report` grow with its input, and how soon it refuses what is too large.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync, gzipSync } from 'node:zlib';
import { median } from '../../src/recording/statistics';
import { ExpectedError } from '../../src/common/errors';
import { decodeDocument, readRecordings } from '../../src/recording/read';
import { formatPage } from '../../src/report/html/page';
import { buildReport } from '../../src/report/report';
import { formatReport } from '../../src/report/terminal';
import { exitOnSignals, withCleanup } from '../../src/system/cleanup';
import { PACKAGE_ROOT } from '../../src/system/package-root';
import { readInputFile } from '../../src/system/read-file';
import { MAX_FILE_BYTES } from '../../src/recording/file/limits';
import { makeGzipOfSpaces } from './large-inputs';

const ROUNDS = 3;
const MB = 1e6;

interface Cost {
  ms: number;
  memoryMB: number;
  refused: boolean;
}

interface Series {
  name: string;
  unit: string;
  sizes: number[];
  write: (path: string, size: number) => void;
  refused?: boolean;
}

function fixture(path: string): Buffer {
  return readFileSync(join(PACKAGE_ROOT, 'test', 'fixtures', path));
}

function measurementOf(count: number): string {
  const recorded = JSON.parse(fixture('measurements/linear.json').toString()) as {
    samples: Record<string, number[]>;
  };
  const samples = Object.entries(recorded.samples).map(([clock, values]): [string, number[]] => [
    clock,
    Array.from({ length: count }, (_, run) =>
      Number(((values[run % values.length] ?? 0) + run * 1e-9).toFixed(6)),
    ),
  ]);
  return JSON.stringify({ ...recorded, samples: Object.fromEntries(samples) });
}

function summaryLinesOf(count: number): string {
  const clock = { min_ms: 1, median_ms: 2, p95_ms: 3, max_ms: 4 };
  const entry = { height: 1080, host_submit: clock, cuda_event_span: clock, wall_completion: clock };
  return Array.from({ length: count }, (_, index) => JSON.stringify({ width: index + 1, ...entry })).join(
    '\n',
  );
}

/** A real trace's events over and over, each copy later than the last and with its own launches. */
function traceOf(megabytes: number, ending = ']}'): string {
  const text = gunzipSync(fixture('traces/resnet50-b256.json.gz')).toString();
  const events = JSON.stringify((JSON.parse(text) as { traceEvents: unknown }).traceEvents, null, 1).slice(
    1,
    -1,
  );
  const copies = Array.from({ length: Math.ceil((megabytes * MB) / events.length) }, (_, copy) =>
    events.replace(
      /("(?:ts|correlation)": )([\d.]+)/g,
      (_, key: string, value: string) => `${key}${Number(value) + copy * 1e6}`,
    ),
  );
  return `{"traceEvents": [${copies.join(',')}${ending}`;
}

const saving =
  (content: (size: number) => string | Buffer): Series['write'] =>
  (path, size) =>
    writeFileSync(path, content(size));

const SERIES: Series[] = [
  {
    name: 'measurement',
    unit: 'samples',
    sizes: [100, 1000, 100_000, 1_000_000],
    write: saving(measurementOf),
  },
  { name: 'summary lines', unit: 'entries', sizes: [10, 100, 1000], write: saving(summaryLinesOf) },
  { name: 'trace', unit: 'MB', sizes: [20, 200], write: saving((size) => traceOf(size)) },
  { name: 'trace, gzipped', unit: 'MB', sizes: [20, 200], write: saving((size) => gzipSync(traceOf(size))) },
  {
    name: 'trace, to be mended',
    unit: 'MB',
    sizes: [20, 200],
    write: saving((size) => traceOf(size, ',]}')),
  },
  {
    name: 'gzip over the limit',
    unit: 'MB',
    sizes: [1000, 10_000],
    write: saving(makeGzipOfSpaces),
    refused: true,
  },
  {
    name: 'file over the limit',
    unit: 'MB',
    sizes: [MAX_FILE_BYTES / MB + 1],
    write: (path, size) => {
      writeFileSync(path, '');
      truncateSync(path, size * MB);
    },
    refused: true,
  },
];

/** Runs in a process of its own, so that the peak of memory is this file's alone. */
async function reportOn(file: string): Promise<Cost> {
  const idle = process.memoryUsage.rss();
  const start = performance.now();
  let refused = false;
  try {
    const recordings = readRecordings(await decodeDocument(await readInputFile(file), file), file);
    const results = buildReport([{ file, recordings }]);
    formatReport(results);
    formatPage(results);
  } catch (error) {
    if (!(error instanceof ExpectedError)) throw error;
    refused = true;
  }
  const memoryMB = Math.max(0, process.resourceUsage().maxRSS * 1024 - idle) / MB;
  return { ms: performance.now() - start, memoryMB, refused };
}

function inChild(...args: string[]): string {
  const script = fileURLToPath(import.meta.url);
  return execFileSync(process.execPath, [...process.execArgv, script, ...args], { encoding: 'utf8' });
}

function benchmark({ name, unit, sizes, refused = false }: Series, folder: string): void {
  const files = sizes.map((size) => ({ size, path: join(folder, String(size)), costs: [] as Cost[] }));
  for (const { path, size } of files) inChild('write', path, name, String(size));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { path, costs } of files) costs.push(JSON.parse(inChild('read', path)) as Cost);
  }
  let previous: { size: number; ms: number; memoryMB: number } | undefined;
  for (const { size, path, costs } of files) {
    if (costs.some((it) => it.refused !== refused))
      throw new Error(`${name} of ${size}: wrongly read or refused`);
    const ms = median(costs.map((it) => it.ms));
    const memoryMB = median(costs.map((it) => it.memoryMB));
    const memoryRatio =
      previous && previous.memoryMB > 10 ? `, memory ×${(memoryMB / previous.memoryMB).toFixed(1)}` : '';
    const growth = previous
      ? `size ×${size / previous.size}: time ×${(ms / previous.ms).toFixed(1)}${memoryRatio}`
      : '';
    const cells = [
      `${size} ${unit}`,
      `${(statSync(path).size / MB).toFixed(1)} MB`,
      `${ms.toFixed(0)} ms`,
      `${memoryMB.toFixed(0)} MB`,
    ];
    printRow(name, cells, growth);
    previous = { size, ms, memoryMB };
    rmSync(path);
  }
}

function printRow(name: string, cells: string[], growth: string): void {
  console.log(`${name.padEnd(20)}${cells.map((cell) => cell.padStart(16)).join('')}  ${growth}`);
}

// On Linux a child's peak of memory starts from its parent's, so the files are written by children too.
const [task, path = '', seriesName, size] = process.argv.slice(2);
if (task === 'read') console.log(JSON.stringify(await reportOn(path)));
else if (task === 'write') SERIES.find((it) => it.name === seriesName)?.write(path, Number(size));
else {
  exitOnSignals();
  const folder = mkdtempSync(join(tmpdir(), 'bench-readers-'));
  await withCleanup(
    () => rmSync(folder, { recursive: true, force: true }),
    () => {
      printRow(
        'input',
        ['size', 'on disk', 'time', 'added memory'],
        `(medians of ${ROUNDS} alternating rounds)`,
      );
      for (const series of SERIES) benchmark(series, folder);
      return Promise.resolve();
    },
  );
}
