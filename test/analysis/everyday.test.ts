// Real recordings of everyday workloads. The counts come from other tools, by gpu/count_work.py.
import { sum } from 'd3-array';
import { expect, test } from 'vitest';
import { computeOperatorCost } from '../../src/analysis/operator-costs';
import { formatReport } from '../../src/report/terminal';
import { spaced } from '../storyboard/board';
import { reportOf } from '../report/results';
import { EVERYDAY, expectCause } from '../support/expected-causes';
import { fixture } from '../recording/documents';
import { analyzed } from '../recording/made-up';
import { kernel, label, operator, traceOf } from '../recording/made-up-trace';

const diagnoseTrace = (document: unknown) => reportOf(document)[0].analysis.diagnosis;
const reported = (document: unknown) => spaced(formatReport(reportOf(document), 10_000));

test.each(Object.entries(EVERYDAY))('%s gets its cause and its cure', (name, expected) => {
  expectCause(analyzed(fixture(`everyday/${name}`)), expected, name);
});

test.each([
  ['conv3d_patches', /Why .* 82% of its time on convolution at 3% .* 32768×3×2×16×16 .* layer embed/],
  ['all_logits', /Try .* logits_to_keep=1[^]*Layer +lm_head 36%[^]*70% of the card's limit/],
  ['gelu_by_hand', /These 9 kernels move 11\.8 GB/],
  ['checkpointing_on', /forward pass again.* GiB are free/],
  ['offloaded_weights', /own weights are uploaded in every call/],
  ['recompile_limit', /Part of the call is compiled, but this work is not/],
  ['healthy_video', /Nothing is plainly wasted: the call runs at (9\d|100)%/],
  ['healthy_decode', /Limit .* bound by memory/],
  ['attention_fallback', /fell back to plain math.* these have 512.*\n +Try .*\n +Trust +Yes/],
  ['sorted_vocabulary', /Try +This file shows no cure[^]*sort 86%/],
])('the verdict on %s says %s', (name, said) => {
  expect(reported(fixture(`everyday/${name}`))).toMatch(said);
});

// torch.utils.flop_counter ignores is_causal, so its count of this attention is halved.
test.each([
  ['conv3d_patches', 115_964_116_992 + 695_784_701_952],
  ['healthy_video', 5_682_241_732_608],
  ['offloaded_weights', 3_623_878_656_000],
  ['all_logits', 3_889_092_886_528 + 103_079_215_104 / 2],
  ['unfused_adamw', 3_362_959_392_768 + (42_949_672_960 + 107_374_182_400) / 2],
  ['checkpointing_on', 9_947_144_257_536 + (412_316_860_416 + 515_396_075_520) / 2],
])("the arithmetic of %s is PyTorch's own count", (name, flops) => {
  const { operators } = analyzed(fixture(`everyday/${name}`));
  expect(sum(operators, (it) => it.flops) / flops).toBeCloseTo(1, 6);
});

// Nsight Compute stops counting while the last writes are still in the cache.
const X = [16384, 8192];
test.each([
  ['add', [X, X], ['float', 'float'], 1_592_103_424],
  ['gelu', [X], ['float'], 1_046_824_960],
  ['copy_', [X, X], ['c10::Half', 'float'], 784_752_640],
  ['sum', [X], ['float'], 537_022_464],
  ['_softmax', [X], ['float'], 1_051_450_368],
  [
    'mm',
    [
      [2 ** 21, 128],
      [128, 128],
    ],
    ['c10::BFloat16', 'c10::BFloat16'],
    1_016_340_736,
  ],
])('the bytes of %s are within 6% of what Nsight Compute saw', (name, shapes, types, seen) => {
  const { bytes } = computeOperatorCost({ operator: `aten::${name}`, shapes, types } as any)!;
  expect(Math.abs(bytes / seen - 1)).toBeLessThan(0.06);
});

test('in a trace, large work is far from the limit only where like work shows it', () => {
  const product = (side: number, us: number) =>
    operator(
      'aten::mm',
      { 'Input Dims': Array(2).fill([side, side]), 'Input type': Array(2).fill('c10::Half') },
      kernel('nvjet_tst_256x128', us),
    );
  // A side of 4096 is an eighth of the arithmetic, and here takes twice as long.
  const [fast, slow] = [label('body', product(8192, 1500)), label('head', product(4096, 3000))];
  expect(reported(traceOf(fast, slow))).toMatch(
    /Why .* at 6% of the speed that similar work reaches .* 4096×4096, in the layer head[^]*Layer +head 67%/,
  );
  expect(diagnoseTrace(traceOf(slow)).waste).toEqual([]);
});

test('a trace of an optimizer that updates one tensor at a time is told to fuse it, if its class can', () => {
  const updates = Array.from({ length: 300 }, () => ({
    ...operator('aten::mul_', {}, kernel('mul', 1)),
    us: 15,
  }));
  const listCures = (optimizer: string) =>
    diagnoseTrace(traceOf(label(`Optimizer.step#${optimizer}.step`, ...updates))).cures.map(
      ({ code }) => code,
    );
  expect(listCures('SGD')[0]).toBe('fused-optimizer');
  for (const optimizer of ['Own', 'RMSprop', 'NAdam', 'Adafactor', 'Muon'])
    expect(listCures(optimizer)).not.toContain('fused-optimizer');
});

test.each([
  [
    'scores only the last position',
    {
      shapes: [
        [16, 1024],
        [1024, 151936],
      ],
    },
  ],
  ['is trained', { phase: 'backward' }],
])('a head that %s is not told to keep fewer logits', (_, change) => {
  const timings = fixture('everyday/all_logits');
  const [head, ...rest] = timings.timeline.operators;
  const timeline = { ...timings.timeline, operators: [{ ...head, ...change }, ...rest] };
  const { cures } = analyzed({ ...timings, timeline }).diagnosis;
  expect(cures.map((it) => it.code)).not.toContain('last-logits');
});
