import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { measurementV1 } from '../../src/measurement/formats/measurement-v1';
import { checkWritable, saveDatedCopy, saveMeasurement } from '../../src/probe/save';
import { Folder } from './harness';

const recorded = readFileSync(new URL('../fixtures/recorded/default.json', import.meta.url), 'utf8');
const measurement = measurementV1.parse(JSON.parse(recorded));

test('a name with brackets and line breaks survives the layout', () => {
  const folder = new Folder();
  const named = { ...measurement, workload: { name: 'x[\n  0,\n  1] "$&"' } };
  saveMeasurement(join(folder.path, 'timings.json'), named);
  expect(folder.read()).toEqual(named);
});

test('two copies from the same second are both kept', () => {
  const { path } = new Folder();
  saveDatedCopy(path, 'timings.json', measurement);
  saveDatedCopy(path, 'timings.json', measurement);
  expect(readdirSync(path)).toHaveLength(2);
});

test('the check for a writable output leaves nothing', () => {
  const { path } = new Folder();
  checkWritable(join(path, 'new/folder/timings.json'));
  expect(readdirSync(path)).toEqual([]);
});

test('the manual describes every field that the probe writes', () => {
  const manual = readFileSync(new URL('../../docs/measurement-format.md', import.meta.url), 'utf8');
  const fields = Object.entries(measurement).flatMap(([key, value]) =>
    typeof value === 'object' ? Object.keys(value).map((inner) => `${key}.${inner}`) : key,
  );
  expect(fields.filter((field) => !manual.includes(`\`${field}\``))).toEqual([]);
});
