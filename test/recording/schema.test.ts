// A field that is added to a schema must reach every place that shows a recording, or fail one of these tests.
import { expect, test } from 'vitest';
import * as z from 'zod';
import { chooseRun } from '../../src/recording/read';
import { measurementSchema } from '../../src/recording/schema/measurement';
import { summaryEntrySchema } from '../../src/recording/schema/summary';
import { savedStepSchema } from '../../src/recording/schema/trace-step';
import { text } from '../../src/recording/schema/values';
import { listStringKinds } from '../../src/recording/sharing/declared-fields';
import { maskBySchema, maskDocument } from '../../src/recording/sharing/mask-recordings';
import { createMaskingRules } from '../../src/recording/sharing/mask-strings';
import { NameMasker } from '../../src/recording/sharing/name-masker';
import { readTraceStep } from '../../src/recording/trace/saved-step';
import { formatJson } from '../../src/report/json';
import { reportOf } from '../report/results';

/** A valid value with every field that the schema has. An index is 0, and any other number is 1. */
function fillIn(schema: any): any {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable) return fillIn(schema.unwrap());
  if (schema instanceof z.ZodArray) return [fillIn(schema.element)];
  if (schema instanceof z.ZodObject)
    return Object.fromEntries(Object.entries(schema.shape).map(([key, field]) => [key, fillIn(field)]));
  const candidates = [0, 1, true, 'word', '2026-01-01T00:00:00Z', ...(schema.options ?? schema.values ?? [])];
  const value = candidates.find((candidate) => schema.safeParse(candidate).success);
  return value === 0 && !schema.isInt ? 1 : value;
}

/** Such as "cpuLines.usual.file". A list adds nothing to a path. */
function listPaths(value: unknown, path = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => listPaths(item, path));
  if (typeof value !== 'object' || value === null) return value === undefined ? [] : [path];
  const fields = Object.entries(value);
  return [path, ...fields.flatMap(([key, field]) => listPaths(field, path ? `${path}.${key}` : key))];
}

/** The paths of `file` that `result` lacks. Of an object that is lost whole, only its own path is listed. */
function listLostPaths(file: unknown, result: unknown): string[] {
  const kept = new Set(listPaths(result));
  return listPaths(file).filter((path) => !kept.has(path) && kept.has(path.replace(/\.?\w+$/, '')));
}

const measurement = fillIn(measurementSchema);
const savedStep = fillIn(savedStepSchema);

/** These become the timeline's call, or are indices that the reader follows. */
const RESOLVED_BY_READER = ['timeline.returnUs', 'timeline.operators.total', 'timeline.work.total'];

test('every field of a measurement reaches the Run', () => {
  const run = chooseRun(measurement, 'full.json');
  // Each list in `samples` becomes a clock of the Run.
  const result = { ...run, samples: run };
  const advice = 'Copy the field in src/recording/read-measurement.ts, or in read-timeline.ts beside it';
  expect(listLostPaths(measurement, result), advice).toEqual(RESOLVED_BY_READER);
});

test('every field of a saved step reaches the Step', () => {
  const lost = listLostPaths(savedStep.traceStep, readTraceStep(savedStep, 'props.json'));
  expect(lost, 'Copy the field in src/recording/read-timeline.ts').toEqual(RESOLVED_BY_READER);
});

test('every field reaches the props file, except for private text', () => {
  const advice = 'Choose another kind for the string, or list it here if it must not be shared';
  expect(listLostPaths(measurement, maskDocument(measurement)), advice).toEqual([
    // This caller reads the same as its line, so the video does not show it.
    'cpuLines.usual.callers.text',
    'cpuLines.slow.callers.text',
    'trials.failed',
    'trials.again.failed',
  ]);
  expect(listLostPaths(savedStep, maskDocument(savedStep)), advice).toEqual([]);
});

test('every field of a measurement reaches report --json, except for those that it sums up', () => {
  const [result] = JSON.parse(formatJson(reportOf(measurement))).results;
  const advice =
    'Add the field in src/report/json.ts and docs/report.md, or list it here if the JSON sums it up';
  expect(listLostPaths(measurement, result), advice).toEqual([
    'samples',
    'telemetry.atMs',
    'telemetry.slowdownMask',
    'lineCosts',
    // The JSON holds the judgement of a trial, and this trial was skipped.
    ...['failure', 'failed', 'beforeMs', 'afterMs', 'outputs', 'checked', 'skipped', 'reusable', 'again'].map(
      (key) => `trials.${key}`,
    ),
    'timeline',
  ]);
});

test.each(Object.entries({ measurementSchema, savedStepSchema, summaryEntrySchema }))(
  'every string of %s declares its kind',
  (name, schema) => {
    expect(() => listStringKinds(schema, name)).not.toThrow();
  },
);

test.each([
  ['a bare string', z.string().optional()],
  ['a list of bare strings', z.array(z.string())],
  ['a record, whose keys are text', z.record(z.string(), z.number())],
  ['a union', z.union([z.number(), z.string()])],
  ['an unknown value', z.unknown()],
])('%s in a schema is refused, with its path and the remedy', (_, field) => {
  const schema = z.object({ rows: z.array(z.object({ field })) });
  expect(() => listStringKinds(schema, 'New')).toThrow(/^New\.rows\.field .* text\(kind\)/);
});

test("a string is masked by its declared kind, whatever its key and its neighbours' keys", () => {
  const row = z.object({
    name: text('keyword'),
    total: z.number(),
    file: text('public'),
    note: text('code line'),
  });
  const fields = { name: 'step: 1', total: 2, file: 'a/b', note: 'f("secret")' };
  const rules = createMaskingRules(new NameMasker());
  expect(maskBySchema(row, { ...fields, unknown: 'secret' }, rules)).toEqual({ ...fields, note: 'f("…")' });
});
