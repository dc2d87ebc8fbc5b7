// Sentences that were once false. Each expected figure comes from the recording.
import { describe, expect, test } from 'vitest';
import { formatReport } from '../../src/report/terminal';
import { fixture } from '../recording/documents';
import { ADD, analyzed, FAST_PRODUCT, gpuBound, product, starved, withSlowRuns } from '../recording/made-up';
import { reportOf } from '../report/results';
import { boardOf, spaced } from './board';

const reported = (timings: unknown) => spaced(formatReport(reportOf(timings), 10_000));
function profiled(timings: unknown): string {
  const { subtitles, post } = boardOf('linear', { timings, film: 'profile', locale: 'en' });
  return spaced(subtitles + post);
}
const both = (timings: unknown) => [reported(timings), profiled(timings)];

describe('what --tune measured overrules an estimate', () => {
  const tuned = fixture('released/6311218/tuned');
  const withTrials = (change: (trial: any) => object) => ({
    ...tuned,
    trials: tuned.trials.map((it) => (it.skipped ? it : { ...it, again: undefined, ...change(it) })),
  });

  test("the winner's gain is told as measured", () => {
    const [report, film] = both(tuned);
    expect(report).toMatch(/Try +Use autocast bf16 \+ torch\.compile: --tune measured 6\.98 times/);
    expect(film).toMatch(/Measured: 7× faster[^]*torch\.compile\(model\)[^]*bfloat16/);
    expect(report + film).not.toMatch(/At best|estimate|Only a measurement/);
  });

  test.each([
    ['gained nothing', (it) => ({ afterMs: it.beforeMs })],
    ['changed the output', () => ({ outputs: { sameShape: true, relative: 0.3 } })],
  ])('a cure that %s is not advised', (_, change) => {
    for (const text of both(withTrials(change))) {
      expect(text).toMatch(/No cure that .*tried helped/);
      expect(text).not.toMatch(/Allow TF32|would speed it up|set_float32/);
    }
  });

  test('a cure that could not run keeps its estimate', () => {
    expect(reported(withTrials(() => ({ failed: 'it could not start' })))).toMatch(/Try +Allow TF32/);
  });

  test("the winner's own file is not told to tune", () => {
    const winner = { ...fixture('calls/linear'), pair: { id: 'a', side: 'after' } };
    expect([fixture('calls/linear'), winner].map((it) => reported(it).includes('--tune'))).toEqual([
      true,
      false,
    ]);
  });
});

test('a line that is the whole call is not blamed, and one that is a part of it is', () => {
  const line = { file: 'run.py', line: 3, text: 'model.generate(x)', inside: 'Norm.forward', share: 1 };
  const lineOf = (more: object) =>
    analyzed(starved({ cpuLines: { usual: [{ ...line, ...more }] } })).diagnosis.line;
  expect(lineOf({})).toMatchObject({ line: 3, isCause: false });
  expect(lineOf({ share: 0.89 })).toMatchObject({ line: 3, isCause: true });
  expect(lineOf({ callers: [{ file: 'run.py', line: 9 }] })).toMatchObject({ line: 3, isCause: true });
});

test.each(['shared-gpu', 'launch-blocking', 'race'])(
  'the cover of %s does not call a busy GPU idle',
  (name) => {
    expect(profiled(fixture(`recorded/${name}`))).toMatch(/^1\n.*\nIn this call the GPU sets the pace\n/);
  },
);

test.each(['predict', 'no_kv_cache'])(
  'a wait that is worth next to nothing is not why %s is slow',
  (name) => {
    const report = reported(fixture(`models/${name}`));
    expect(report).not.toMatch(/Why +The CPU waits/);
    expect(report).toMatch(/hidden-sync: .* at most/);
  },
);

test('a figure is the same in the report and in the film', () => {
  // 46.6 ms less a wait of 20.0 leaves 26.6, and forward is 20.4%, which closes the gap to 100.
  const [report, film] = both(fixture('models/tutorial_step'));
  expect(report).toMatch(/forward 8\.37 ms \(21%\)[^]*1\.7 times/);
  const props = {
    timings: fixture('models/tutorial_step'),
    film: 'profile',
    locale: 'en',
    acts: ['operators'],
  };
  const [, forward] = boardOf('linear', props).acts[0].scene.rows;
  expect([film, forward.name.text, forward.figure.text]).toEqual([
    expect.stringContaining('1.7× faster'),
    'forward',
    '21%',
  ]);
});

test('a line is charged only with its own wait', () => {
  expect(reported(fixture('models/tutorial_step'))).toMatch(
    /for 31\.2 ms of 46\.6 ms.* 19\.9 ms .*models\.py:81/,
  );
});

test('a GPU that waits for the workers of a loader says so, and its phases are not called the whole step', () => {
  expect(profiled(fixture('field/two_workers'))).toMatch(/The GPU sits idle[^]*The workers cannot keep up/);
  const step = fixture('models/starved_loader');
  for (const row of step.timeline.operators.slice(0, 3)) row.phase = 'backward';
  const { subtitles } = boardOf('linear', {
    timings: step,
    film: 'profile',
    locale: 'en',
    acts: ['operators'],
  });
  expect(subtitles).toContain('Where the GPU’s time goes');
});

test.each([
  [4100, ['unaligned']],
  [4104, []],
])('a side of %d is judged by multiples of 8', (side, causes) => {
  const timings = gpuBound([product('some_gemm', 'c10::Half', [4096, 1024, side], 10)]);
  expect(analyzed(timings).diagnosis.waste.map((it) => it.cause)).toEqual(causes);
});

test.each([
  ['dynamo', 'torch.compile'],
  ['triton', 'Triton'],
  ['jax', 'JAX'],
])('runs that stall under %s are blamed on %s', (under, compiler) => {
  expect(reported(withSlowRuns({ under }))).toContain(`${compiler} compiles`);
});

test('work with two faults is counted once', () => {
  const scores = { shapes: [[32, 1024, 1024]], types: ['double'] };
  const timings = gpuBound([
    { ...FAST_PRODUCT, operator: 'aten::bmm', count: 2, ms: 5, ...scores },
    { ...ADD, operator: 'aten::_softmax', ms: 5, ...scores },
  ]);
  expect(analyzed(timings).diagnosis.waste.map((it) => [it.cause, it.share])).toEqual([['fp64', 1]]);
});

test('a sync that is worth 6% does not open a film whose cure is to compile', () => {
  const film = profiled(fixture('calls/amp-training'));
  expect(film).toMatch(/The GPU sets the pace[^]*torch\.compile/);
  expect(film).not.toMatch(/sync/i);
});
