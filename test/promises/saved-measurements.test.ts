import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { chooseRun } from '../../src/recording/read';
import { fixturesIn } from '../recording/documents';

// Written by the probes of released commits, and never to be edited.
const RELEASED = [
  ...fixturesIn('measurements'),
  ...fixturesIn('recorded'),
  ...fixturesIn('released', 'timings'),
  ...fixturesIn('calls'),
  ...[
    fixturesIn('released/6db7b04', 'pair'),
    ...['tuned', 'layers'].map((it) => fixturesIn('released/41d3d3b', it)),
    ...['tuned', 'sweep'].map((it) => fixturesIn('released/6311218', it)),
  ]
    .flat()
    .filter(({ stem }) => !stem.endsWith('props')),
];

test.each(RELEASED)('$name opens whole', ({ name, path }) => {
  const saved = JSON.parse(readFileSync(path, 'utf8'));
  const { samples, measuredAt, timeline, ...facts } = saved;
  const run = chooseRun(saved, name);
  expect(run).toMatchObject(facts);
  expect(Date.parse(run.measuredAt!)).toBe(Date.parse(measuredAt));
  for (const clock of Object.keys(samples)) expect(run[clock].samples).toEqual(samples[clock]);
  expect(run.timeline?.totals).toEqual(timeline?.totals);
  expect(run.timeline?.work.length).toBe(timeline?.work.startUs.length);
});
