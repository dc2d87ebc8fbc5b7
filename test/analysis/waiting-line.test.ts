import { expect, test } from 'vitest';
import { fixture } from '../recording/documents';
import { analyzed, waiting } from '../recording/made-up';

test('a line is charged only its own part of the waiting', () => {
  // The file's syncs: line 81 waits for 19.86 ms, and line 84 for 11.46.
  expect(analyzed(fixture('models/tutorial_step')).breakdown?.hiddenSync).toMatchObject({
    waitMs: expect.closeTo(31.2, 1),
    site: { line: 81 },
    siteWaitMs: expect.closeTo(19.86, 2),
  });
});

test.each([
  [1.9, undefined],
  [2.2, 2.2],
])('of 6 ms of waiting, a line that waits for %f ms is charged %s', (waitMs, charged) => {
  const sync = analyzed(waiting({}, { waitMs })).breakdown?.hiddenSync;
  expect([sync?.waitMs, sync?.site?.line, sync?.siteWaitMs]).toEqual([6, charged && 7, charged]);
});

test('a line is never charged more than all the waiting', () => {
  // The probe timed the line at 10.07 ms, launches included.
  const { breakdown, diagnosis } = analyzed(fixture('fresh/handwritten_nms'));
  expect(breakdown?.hiddenSync?.site?.waitMs).toBeCloseTo(4.72);
  expect(diagnosis.line?.share).toBeCloseTo(4.72 / 18.76);
});
