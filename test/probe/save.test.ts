import { expect, test } from 'vitest';
import { measurementSchema } from '../../src/recording/schema/measurement';
import { makeMeasurementFile } from '../../src/probe/file-contents';
import { fixture } from '../recording/documents';
import { Folder } from './harness';

const measurement = measurementSchema.parse({
  ...fixture('calls/linear'),
  syncs: fixture('calls/amp-training').syncs,
});

test('a name with brackets and line breaks survives the layout', () => {
  const folder = new Folder();
  const named = { ...measurement, workload: { name: 'x[\n  0,\n  1] "$&"' } };
  folder.write('timings.json', makeMeasurementFile('timings.json', named).content.toString());
  expect(folder.read()).toEqual(named);
});
