import { expect, test } from 'vitest';
import { fixture } from '../recording/documents';
import {
  analyzed,
  FAST_PRODUCT,
  FP32_PRODUCT,
  gpuBound,
  hostBound,
  PEAKS,
  product,
  waiting,
} from '../recording/made-up';
import { NEEDING } from '../support/cures';

test.each<[string, unknown, mainFact: string, workFact: string]>([
  ['a model on the CPU', NEEDING['move-to-gpu'], 'no-gpu-work', 'little'],
  ['slow runs', NEEDING['find-stall'], 'slow-tail', 'plain'],
  ['anomaly detection', NEEDING['anomaly-off'], 'anomaly', 'plain'],
  ['offloaded weights', NEEDING['keep-weights'], 'work', 'weights'],
  ['a DataLoader', NEEDING['loader-workers'], 'loader', 'plain'],
  ['a busy line', hostBound({}), 'line', 'plain'],
  ['other work on the CPU, with no line', hostBound(), 'idle', 'plain'],
  ['many launches', NEEDING['cuda-graph'], 'launches', 'plain'],
  ['a read-back', waiting(), 'sync', 'plain'],
  ['a pageable upload', NEEDING['pin-memory'], 'work', 'pageable'],
  ['fp32 products', NEEDING.tf32, 'work', 'fp32'],
  ['a healthy training step', fixture('everyday/healthy_training'), 'work', 'step'],
  ['a file with only totals', fixture('recorded/default'), 'gpu', 'plain'],
])('the main fact of %s', (_, document, mainFact, kind) => {
  expect(analyzed(document).diagnosis).toMatchObject({ mainFact, workFact: { kind } });
});

test('the roofline points to half precision only where its peak is 1.5 times as high', () => {
  // The 137 GFLOP of this product take 2.75 ms at the card's peak for fp32.
  const atPeak = product(FP32_PRODUCT.symbol, 'float', [4096, 4096, 4096], 3);
  const findHalfPeak = (halfTflops: number) =>
    analyzed(gpuBound([atPeak], { ms: 3, peaks: { ...PEAKS, halfTflops } })).diagnosis.roofline!
      .halfPeakTflops;
  expect([74, 76].map(findHalfPeak)).toEqual([undefined, 76]);
});

test('the roofline leaves out an operation with under half a percent of the time', () => {
  const square = (side: number, ms: number) =>
    product(FAST_PRODUCT.symbol, 'c10::Half', [side, side, side], ms);
  const countOthers = (ms: number) =>
    analyzed(gpuBound([square(16384, 10 - ms), square(1024, ms)], { peaks: PEAKS })).diagnosis.roofline!
      .others.length;
  expect([0.049, 0.051].map(countOthers)).toEqual([0, 1]);
});
