import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { computeZoomScale, listVisibleTicks } from '../../src/storyboard/acts/timer/zoom';
import { SHAPES } from '../../src/parts/layout';
import { LOCALES } from '../../src/words';
import { CASES, recordedCall, timed } from '../support/cases';
import { boardOf, warningsOf } from './board';

const powerOfTen = (min: number, max: number) =>
  fc.integer({ min: min * 1000, max: max * 1000 }).map((power) => 10 ** (power / 1000));

const anyProps = fc
  .record({
    locale: fc.constantFrom(...LOCALES),
    shape: fc.constantFrom(...SHAPES),
    event: powerOfTen(-3, 5.5),
    ratio: fc.oneof(powerOfTen(-0.3, 0.5), powerOfTen(0, 6), fc.constant(Infinity)),
    beyond: fc.oneof(powerOfTen(-2.5, -1), powerOfTen(-1, 5)),
    kernelShare: fc.option(powerOfTen(-2, 0)),
    firstCallMs: fc.option(powerOfTen(-3, 6), { nil: undefined }),
  })
  .map(({ event, ratio, beyond, kernelShare, firstCallMs, ...props }) => {
    const submit = ratio === Infinity ? 0 : Math.max(0.001, event / ratio, (event + beyond) / 1e6);
    const kernels = kernelShare ? { count: 200, sumMs: event * kernelShare } : undefined;
    return {
      ...props,
      timings: timed(submit, event, Math.max(submit, event) + beyond, { count: 11, kernels, firstCallMs }),
    };
  });

function expectSound(board: any) {
  expect(warningsOf(board)).toEqual([]);
  expect(JSON.stringify([board.acts, board.cover, board.post])).not.toMatch(
    /null|NaN[^ ]|∞|Infinity|undefined/,
  );
  const { zoom, cpuBars, gpuBars } = board.acts[1].scene;
  expect(Math.max(...[...cpuBars, ...gpuBars].map((bar) => bar.box.right))).toBeLessThanOrEqual(zoom.right);
  for (let step = 0; step <= 20; step++) {
    expect(listVisibleTicks(zoom, computeZoomScale(zoom, step / 20)).length).toBeGreaterThanOrEqual(
      step % 20 === 0 ? 2 : 1,
    );
  }
}

test(
  'any clocks fit, in time to be read, with finite geometry and ticks through the zoom',
  { tags: 'slow' },
  () => {
    fc.assert(
      fc.property(anyProps, (props) => expectSound(boardOf('linear', props))),
      { seed: 12, numRuns: 400 },
    );
  },
);

const formats = LOCALES.flatMap((locale) => SHAPES.map((shape) => ({ locale, shape })));

test.each(readdirSync('test/fixtures/calls'))(
  'so does the recording %s, in every language and shape',
  (file) => {
    const timings = recordedCall(file.replace('.json', ''));
    for (const format of formats) expectSound(boardOf('linear', { timings, ...format }));
  },
);

test.each(Object.keys(CASES).filter((name) => !/^long names|^100,000/.test(name)))(
  'and the case %s',
  (name) => {
    for (const format of formats) expectSound(boardOf(name, format));
  },
);

test("a storyboard's size does not follow the measurement's", () => {
  const sizeOf = (props: object) => JSON.stringify(boardOf('a queue', props)).length;
  expect(sizeOf({ timings: recordedCall('crowd') })).toBeLessThan(2 * sizeOf({}));
  expect(sizeOf(CASES['100,000 samples'])).toBeLessThan(2 * sizeOf({}));
});
