import { expect, test } from 'vitest';
import { expectCause, FIELD, MODELS } from '../support/expected-causes';
import { fixture } from '../recording/documents';
import { analyzed } from '../recording/made-up';

const model = (name: string) => analyzed(fixture(`models/${name}`));

test.each([
  ...Object.entries(MODELS).map(([name, expected]) => [`models/${name}`, expected] as const),
  ...Object.entries(FIELD).map(([name, expected]) => [`field/${name}`, expected] as const),
])('%s gets its true cause, and a cure for it', (name, expected) => {
  expectCause(analyzed(fixture(name)), expected, name);
});

test('the work is grouped by operator, and a training step by phase', () => {
  const { operators } = model('llama_eager_attention');
  expect(operators.slice(0, 2).map((it) => it.name)).toEqual(['copies and casts', 'softmax']);
  expect(operators.find((it) => it.name === 'matmul')!.share).toBeCloseTo(0.16, 1);
  const phases = model('tutorial_step').stepPhases!;
  expect(phases.map(({ name, share }) => `${name} ${Math.round(share * 100)}`)).toEqual([
    'copy 35',
    'forward 20',
    'backward 44',
    'optimizer 0',
  ]);
});

test("a wait that costs little, or is a library's, blames no line", () => {
  expect(model('predict').diagnosis).toMatchObject({ line: undefined, cheapSyncShare: expect.closeTo(0.03) });
  expect(model('no_kv_cache').diagnosis.line).toBeUndefined();
  expect(model('no_kv_cache').lesson).toMatchObject({ cause: 'hidden-sync' });
});

test('one cause is not given a second cure', () => {
  for (const name of ['models/scheduler_lookup', 'field/photos_of_any_size'])
    expect(analyzed(fixture(name)).diagnosis.cures).toHaveLength(1);
  expect(model('scheduler_lookup').diagnosis.line!.waits).toBe(512);
  expect(model('compile_slower').breakdown!.graphMs).toBeUndefined();
});
