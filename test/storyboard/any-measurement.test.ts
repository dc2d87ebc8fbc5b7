import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ORIGIN, PLOT_WIDTH } from '../../src/storyboard/layout';
import { CAPTION_LIMIT, postOf } from '../../src/films/explainer/post';
import { ticksAt, xAt, zoomedScale } from '../../src/storyboard/scale';
import { LOCALES } from '../../src/storyboard/words';
import { timed } from '../support/cases';
import { boardOf } from './board';

const powerOfTen = (min: number, max: number) =>
  fc.integer({ min: min * 1000, max: max * 1000 }).map((power) => 10 ** (power / 1000));

const boards = fc
  .record({
    locale: fc.constantFrom(...LOCALES),
    event: powerOfTen(-3, 5.5),
    ratio: fc.oneof(powerOfTen(-0.3, 0.5), powerOfTen(0, 6), fc.constant(Infinity)),
    beyond: fc.oneof(powerOfTen(-2.5, -1), powerOfTen(-1, 5)),
    kernelShare: fc.option(powerOfTen(-2, 0)),
    firstCallMs: fc.option(powerOfTen(-3, 6), { nil: undefined }),
  })
  .map(({ locale, event, ratio, beyond, kernelShare, firstCallMs }) => {
    const submit = ratio === Infinity ? 0 : Math.max(0.001, event / ratio, (event + beyond) / 1e6);
    const kernels = kernelShare ? { count: 200, sumMs: event * kernelShare } : undefined;
    return {
      locale,
      timings: timed(submit, event, Math.max(submit, event) + beyond, { count: 11, kernels, firstCallMs }),
    };
  });

test('any measurement fits, in time to be read, with finite geometry and ticks through the zoom', () => {
  const property = fc.property(boards, (props) => {
    const { notices, script, scales, ...scenes } = boardOf('linear', props);
    expect(notices.filter((it) => it.startsWith('Warning'))).toEqual([]);
    expect(JSON.stringify([scenes, scales])).not.toMatch(/null|NaN|∞|Infinity|undefined/);
    expect(xAt(script.times.wall, scales.whole)).toBeLessThanOrEqual(ORIGIN + PLOT_WIDTH + 1e-6);
    for (let step = 0; step <= 20; step++) {
      const ticks = ticksAt(scales, zoomedScale(scales, step / 20));
      expect(ticks.length).toBeGreaterThanOrEqual(step % 20 === 0 ? 2 : 1);
    }
    expect(postOf(script).warning).toBeUndefined();
    expect(postOf(script).text.length).toBeLessThanOrEqual(CAPTION_LIMIT);
  });
  fc.assert(property, { seed: 12, numRuns: 600 });
});
