import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { measurementV1 } from '../../src/measurement/formats/measurement-v1';
import { measurementFile } from '../../src/probe/save';
import { fixture } from '../measurement/documents';
import { Folder } from './harness';

const measurement = measurementV1.parse({
  ...fixture('calls/linear'),
  syncs: fixture('calls/amp-training').syncs,
});

test('a name with brackets and line breaks survives the layout', () => {
  const folder = new Folder();
  const named = { ...measurement, workload: { name: 'x[\n  0,\n  1] "$&"' } };
  folder.write('timings.json', measurementFile('timings.json', named).content.toString());
  expect(folder.read()).toEqual(named);
});

test('the manual describes every field that the probe writes', () => {
  const manual = readFileSync(new URL('../../docs/measurement-format.md', import.meta.url), 'utf8');
  const fields = Object.entries(measurement).flatMap(([key, value]) =>
    typeof value === 'object' && !Array.isArray(value)
      ? Object.keys(value).map((inner) => `${key}.${inner}`)
      : key,
  );
  expect(fields.filter((field) => !manual.includes(`\`${field}\``))).toEqual([]);
});
