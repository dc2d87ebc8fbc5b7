import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { chooseRun } from '../../src/measurement/formats/read';
import { fixturesIn } from '../measurement/documents';

// Written by the probes of commit e16131c or before, and never to be edited.
const RELEASED = [
  ...fixturesIn('measurements'),
  ...fixturesIn('recorded'),
  ...fixturesIn('released', 'timings'),
];

test.each(RELEASED)('$name opens whole', ({ name, path }) => {
  const { samples, measuredAt, ...facts } = JSON.parse(readFileSync(path, 'utf8'));
  const run = chooseRun({ samples, measuredAt, ...facts }, name);
  expect(run).toMatchObject(facts);
  expect(Date.parse(run.measuredAt!)).toBe(Date.parse(measuredAt));
  const { submitMs, eventMs, wallMs } = run;
  expect({ submitMs: submitMs.samples, eventMs: eventMs.samples, wallMs: wallMs.samples }).toEqual(samples);
});
