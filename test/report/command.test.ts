import { spawnSync } from 'node:child_process';
import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { MAX_FILE_BYTES } from '../../src/recording/file/limits';
import { readInputFile } from '../../src/system/read-file';
import { fixturePath, summaryEntry } from '../recording/documents';
import { COMMAND } from '../support/command';

const folder = mkdtempSync(join(tmpdir(), 'report-'));
afterAll(() => rmSync(folder, { recursive: true }));

const linear = fixturePath('measurements/linear.json');
const report = (...args) =>
  spawnSync(process.execPath, [COMMAND, 'report', ...args], {
    cwd: folder,
    encoding: 'utf8',
  });

it('prints every result as JSON in the order given, and writes the page', () => {
  writeFileSync(
    join(folder, 'моя сводка.txt'),
    `\ufeff${JSON.stringify([summaryEntry(1), summaryEntry(2)])}`,
    'utf16le',
  );
  const trace = fixturePath('traces/linear.json.gz');
  const { status, stdout } = report(
    linear,
    'моя сводка.txt',
    trace,
    '--json',
    '--gpu-name',
    'RTX 4090',
    '--html',
    'new/page.html',
  );
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    version: 1,
    results: [
      {
        kind: 'run',
        file: linear,
        eventMs: { min: 42.603104, median: expect.closeTo(43.465151), max: 47.247807 },
        findings: [],
      },
      { kind: 'run', file: 'моя сводка.txt', entry: 1, device: { name: 'RTX 4090' } },
      { kind: 'run', entry: 2, eventMs: { median: 2 } },
      { kind: 'trace', kernels: { count: 3, sumMs: expect.closeTo(124.635) } },
    ],
  });
  expect(readFileSync(join(folder, 'new/page.html'), 'utf8')).toContain('моя сводка.txt, entry 2');
});

it('exits with 0 when there are findings', () => {
  expect(report(fixturePath('measurements/tiny.json'))).toMatchObject({
    status: 0,
    stderr: '',
    stdout: expect.stringContaining('too-short: '),
  });
});

it('exits with 1 for a folder, and leaves an earlier page as it was', () => {
  mkdirSync(join(folder, 'runs'));
  writeFileSync(join(folder, 'old.html'), 'earlier');
  expect(report(linear, 'runs', '--html', 'old.html')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: 'Error: Cannot read runs: it is a folder, not a file.\n',
  });
  expect(readFileSync(join(folder, 'old.html'), 'utf8')).toBe('earlier');
});

it('does not write the page over a measurement when its name is forgotten', () => {
  copyFileSync(linear, join(folder, 'a.json'));
  expect(report('--html', 'a.json', linear).status).toBe(2);
  expect(readFileSync(join(folder, 'a.json'))).toEqual(readFileSync(linear));
});

it('refuses a file over the limit by its size', async () => {
  const path = join(folder, 'huge.json');
  writeFileSync(path, '');
  truncateSync(path, MAX_FILE_BYTES + 1);
  await expect(readInputFile(path)).rejects.toThrow('huge.json is more than the limit of 500 MB');
});

it.each([
  ['m.html', /m\.html is an input of this command/],
  ['site.html', /site\.html exists and is not a report's page/],
])('does not write the page over %s', (name, message) => {
  copyFileSync(linear, join(folder, 'm.html'));
  writeFileSync(join(folder, 'site.html'), '<!doctype html><title>Mine</title>');
  const before = readFileSync(join(folder, name));
  expect(report('m.html', '--html', name)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(message),
  });
  expect(readFileSync(join(folder, name))).toEqual(before);
});

it.each([
  ['pairs/two-percent', 'pairs/two-percent.versus', '1', 3, /^Failed: .* over 1% slower/],
  ['pairs/two-percent', 'pairs/two-percent.versus', '5', 0, /^$/],
  ['pairs/same-code', 'pairs/same-code.versus', '1', 0, /^$/],
  ['cases/summary-two-sizes', 'cases/summary-two-sizes', '5', 0, /^$/],
  ['measurements/resnet50-eager-1', 'measurements/resnet50-eager-2', '5', 0, /noise-unknown.*--versus/],
])('%s against %s with --fail-slower %s exits with %d', (baseline, other, percent, status, message) => {
  const files = [baseline, other].map((name) => fixturePath(`${name}.json`));
  expect(report(...files, '--fail-slower', percent)).toMatchObject({
    status,
    stderr: expect.stringMatching(message),
  });
});

it.runIf(process.platform === 'linux').each([
  ['report "$2" "$3" --fail-slower 1 | true', 3, /^Failed: .*\n$/],
  ['words > /dev/full', 1, /^Error: .*the disk is full.*\n$/],
])('ends with no stack trace under `%s`', (command, status, message) => {
  const pair = ['', '.versus'].map((side) => fixturePath(`pairs/two-percent${side}.json`));
  const script = ['-o', 'pipefail', '-c', `"$0" "$1" ${command}`, process.execPath, COMMAND, ...pair];
  expect(spawnSync('bash', script, { encoding: 'utf8' })).toMatchObject({
    status,
    stderr: expect.stringMatching(message),
  });
});

it('says what an archive of traces is', () => {
  spawnSync('tar', ['czf', join(folder, 'traces.tar.gz'), '-C', fixturePath('traces'), 'linear.json.gz']);
  expect(report('traces.tar.gz').stderr).toMatch(/traces\.tar\.gz is a binary file.*archive, unpack it/);
});
