import { expect, test } from 'vitest';
import { EVERYDAY, expectCause, THREADS, TRACED_FIELD } from '../support/expected-causes';
import { EXPECTED_FINDINGS, mainFindings } from '../support/expected-findings';
import { recordMany, workload, WORKLOADS } from './recording';

/** The recording that each should be judged like, and the function in workloads.py. */
const CALLS = {
  'prepare-then-run': 'host_work_first',
  'left-on-cpu': 'on_the_cpu',
  'gc-pauses': 'collects_garbage',
  'forgot-no-grad': 'autograd_left_on',
  'amp-training': 'scaled_training',
  'explicit-sync': 'explicit_sync',
  'empties-cache': 'empties_cache',
  'upload-then-run': 'upload_then_run',
  'pinned-upload': 'pinned_upload',
  'joined-stream': 'joined_stream',
  'half-joined-stream': 'half_joined_stream',
  'masked-scores': 'masked_scores',
  'with-hook': 'with_hook',
  tiny: 'tiny_add',
  decoding: 'decoding',
  compiled: 'compiled',
  fp4: 'fp4',
};

/** The stored recordings lack the costs of lines and the card's peaks, so a new one shows more. */
const EXPECTED_ANEW: Record<string, unknown> = {
  ...EXPECTED_FINDINGS,
  decoding: ['python-loop', 'gpu-idle launches'],
  // The first convolution has three channels, and runs about as far from the limit as the threshold.
  'forgot-no-grad': expect.toBeOneOf([
    EXPECTED_FINDINGS['forgot-no-grad'],
    [...EXPECTED_FINDINGS['forgot-no-grad'], 'far-from-limit'],
  ]),
};

test('each call gets its one cause, and a healthy one gets none', async () => {
  const runs = Object.entries(CALLS).map(([name, make]) => [
    name,
    workload(make, name, '--warmup-time', '0.3'),
  ]);
  const analyzed = await recordMany(Object.fromEntries(runs));
  for (const name of Object.keys(CALLS))
    expect.soft(mainFindings(analyzed(name)), name).toEqual(EXPECTED_ANEW[name]);
  expect(analyzed('amp-training').breakdown!.hiddenSync!.site).toMatchObject({
    file: 'workloads.py',
    inside: 'GradScaler.step',
    call: 'item',
  });
  expect(analyzed('decoding').run.syncs).toMatchObject([{ call: 'item', count: 32 }]);
  expect(analyzed('half-joined-stream').run.gpuAlone).toEqual({ leftOut: 'missed-work' });
  expect(analyzed('tiny').run.gpuMs!.median).toBeLessThan(0.005);
});

test.each([
  ['field_workloads.py', TRACED_FIELD],
  ['thread_workloads.py', THREADS],
])('each workload of %s gets its cause, its cure and its line', async (name, answers) => {
  const file = WORKLOADS.replace('workloads.py', name);
  const runs = Object.keys(answers).map((it) => [it, ['--workload', `${file}:${it}`]]);
  const analyzed = await recordMany(Object.fromEntries(runs));
  for (const [it, expected] of Object.entries(answers)) expectCause(analyzed(it), expected, it);
});

test('100,000 kernels in a call', async () => {
  const analyzed = await recordMany({
    crowd: workload('crowd', '100,000 tiny launches', '--samples', '3', '--warmup', '0'),
  });
  const { run, work } = analyzed('crowd');
  expect([work!.kernels.count, run.gpuAlone]).toEqual([100_000, { leftOut: 'full-queue' }]);
});

test('each everyday workload that has a recording is judged as that is', async () => {
  const file = WORKLOADS.replace('workloads.py', 'everyday_workloads.py');
  const names = Object.keys(EVERYDAY).slice(-5);
  const analyzed = await recordMany(
    Object.fromEntries(names.map((it) => [it, ['--workload', `${file}:${it}`]])),
  );
  for (const name of names) expectCause(analyzed(name), EVERYDAY[name], name);
});
