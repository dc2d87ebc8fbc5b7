import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { boxWidth } from '../../src/parts/geometry';
import { SHAPES } from '../../src/parts/layout';
import { boardOf, spaced, warningsOf } from './board';

const read = (path: string) => JSON.parse(readFileSync(`${path}.json`, 'utf8'));
const recording = (name: string) => read(`test/fixtures/${name}`);
const whyOf = (timings: object, more: object = {}) =>
  boardOf('linear', { timings, film: 'profile', acts: ['why'], locale: 'en', ...more });
const labelsOf = (board: any): string[] =>
  board.acts[0].scene.flatMap((it) => (it.label ? spaced(it.label.text) : []));

const SHOWN = {
  // A tensor is 16384 × 8192 × 4 bytes. Four passes move three, five move two, and a fused one two.
  'everyday/gelu_by_hand': ['9 kernels', '11.8 GB', '≥ 1.07 GB'],
  // Many chains between products: the shapes do not show what fusing would leave.
  'everyday/recompile_limit': ['fewer trips'],
  // Eight passes of 14 kernels each.
  'everyday/unfused_adamw': ['112 kernels', 'fused=True'],
  'field/autocast_decoder': ['no copies'],
  'models/resnet_nchw': ['to NHWC', 'channels_last'],
  'everyday/linear_fp32': ['44.1 ms', '≈ 5.53 ms', '≈ 2.82 ms', 'plain cores', 'tensor cores'],
  'everyday/spectrogram_features': ['8 bytes a number', 'times are a diagram, not to scale'],
  'field/spectrogram_features': ['8 bytes a number', '4 bytes a number'],
  '../../examples/tuned': ['67.0 ms', 'TF32', 'bf16'],
  'cases/doubles_from_numpy': ['5.30 ms', 'TF32', 'after .float()', '≈ 0.454 ms'],
  // This file holds no peaks.
  'released/6311218/tuned': ['plain cores', 'tensor cores', 'times are a diagram, not to scale'],
};

test.each(Object.entries(SHOWN))('%s is drawn with its own figures, and fits', (name, shown) => {
  const timings = recording(name);
  expect(labelsOf(whyOf(timings))).toEqual(expect.arrayContaining(shown));
  for (const shape of SHAPES)
    for (const locale of ['en', 'ru']) {
      const board = whyOf(timings, { shape, locale });
      expect(warningsOf(board)).toEqual([]);
      expect(labelsOf(board)).toHaveLength(labelsOf(whyOf(timings)).length);
    }
});

test('a card with no TF32 is offered fp16', () => {
  const timings = { ...recording('everyday/linear_fp32'), device: { name: 'Tesla T4', capability: '7.5' } };
  expect(labelsOf(whyOf(timings)).filter((it) => /^(fp|bf|TF)\d/.test(it))).toEqual(['fp32', 'fp16']);
});

test('a comparison shows the format that the cure took, and the gain that was measured', () => {
  const board = whyOf(read('examples/tuned'), { film: 'comparison', versus: read('examples/tuned.versus') });
  // The products took 55.4 ms, and then 4.1.
  expect(labelsOf(board)).toEqual(expect.arrayContaining(['bf16', '13× faster']));
  expect(labelsOf(board)).not.toContain('TF32');
});

test('the faster format has the shorter bar, as the faster code has in the acts that follow', () => {
  const { scene } = boardOf('a tuned BERT').acts[0];
  const [slow, fast] = ['gpu', 'event'].map((color) =>
    boxWidth(scene.find((it) => it.moves && it.color === color).moves.at(-1)[1]),
  );
  expect(slow / fast).toBeCloseTo(13.4, 0);
});

test.each(['cases/doubles_from_numpy', 'everyday/linear_fp32'])(
  'the cause of %s shows the time that its cure then promises',
  (name) => {
    const board = whyOf(recording(name), { acts: ['why', 'cure'] });
    const promised = spaced(board.acts[1].scene.bars[1].row.figure.text);
    expect(labelsOf(board)).toContain(promised);
  },
);

test('convolutions in fp64 are told that cuDNN takes TF32', () => {
  expect(whyOf(recording('cases/doubles_from_numpy')).post).toContain('cuDNN runs fp32 convolutions in TF32');
});

test('the kernels of a chain stand in the order in which they ran', () => {
  // 0.5 * x * (1 + tanh(0.79788456 * (x + 0.044715 * x * x * x)))
  expect(labelsOf(whyOf(read('examples/gelu'))).join(' ')).toContain('× × × × + × th + ×');
});
