import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { measurementSchema } from '../../src/recording/schema/measurement';
import { convertResultToJson } from '../../src/report/json';
import { example, fixture, traceEvent } from '../recording/documents';
import { gpuBound, patches, PEAKS, withSlowRuns } from '../recording/made-up';
import { listSections, listWording, reportOf } from './results';

const namesIn = (cell: string) => [...cell.matchAll(/`([\w.]+)`/g)].map(([, name]) => name);
const sections = readFileSync('docs/report.md', 'utf8').split('## JSON')[1].split('### ');
const rows = Object.entries({ all: 'Every result', runs: 'A measurement', traces: 'A trace' }).flatMap(
  ([where, heading]) => {
    const items = sections.find((it) => it.startsWith(heading))!.matchAll(/^- ([^:(\n]+)(?:\((.+?)\))?/gm);
    return [...items].flatMap(([, paths, fields = '']) =>
      namesIn(paths).map((path) => ({ path, where, fields: namesIn(fields) })),
    );
  },
);

const launch = traceEvent('cuda_runtime', 'cudaLaunchKernel', 0, 1, { correlation: 1 });
const trace = [launch, traceEvent('kernel', 'k', 2, 5, { correlation: 1 })];
const layered = gpuBound([patches(10)], {
  peaks: PEAKS,
  layers: ['embed', 'mix'].map((name) => ({ name, count: 1, sumUs: 5000 })),
});
const runs = [
  example('tuned'),
  example('tuned.versus'),
  fixture('models/tutorial_step'),
  fixture('scripts/plain_loop'),
  withSlowRuns(),
  layered,
];
const results: any[] = reportOf(...runs, trace).map(convertResultToJson);
const resultsIn = (where: string) => results.filter(({ kind }) => where === 'all' || where === `${kind}s`);

test.each([
  [
    'runs',
    Object.keys(measurementSchema.shape).filter(
      (name) => !['samples', 'timeline', 'lineCosts'].includes(name),
    ),
  ],
  ['traces', []],
])('the manual lists exactly the fields of %s', (where, ofFile) => {
  const listed = rows.filter((it) => ['all', where].includes(it.where) && !it.path.includes('.'));
  expect(new Set(resultsIn(where).flatMap(Object.keys))).toEqual(
    new Set([...ofFile, ...listed.map((it) => it.path)]),
  );
});

test.each(rows)('the manual lists exactly the fields in $path', ({ path, where, fields }) => {
  const values = path
    .split('.')
    .reduce((found, key) => found.flatMap((it) => it[key] ?? []), resultsIn(where));
  const keys = values.flatMap((it) => (typeof it === 'object' ? Object.keys(it) : []));
  expect(new Set(keys)).toEqual(new Set(fields));
});

test('outputs that differ by under a millionth get one figure', () => {
  const outputs = { sameShape: true, absolute: 2e-9, relative: 5e-7 };
  const pair = runs.slice(0, 2).map((run) => ({ ...run, trials: undefined, pair: { ...run.pair, outputs } }));
  const results = reportOf(...pair);
  expect(convertResultToJson(results[1])).toMatchObject({ comparison: { likeness: { output: 'same' } } });
  expect(listWording(listSections(results)[0], ['Note'])).toMatchInlineSnapshot(`
    [
      "Note: The outputs differ by at most 0.00005% of the largest value, which rounding explains.",
    ]
  `);
});
