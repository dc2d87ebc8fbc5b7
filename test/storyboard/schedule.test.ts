import { expect, test } from 'vitest';
import { subtitlesOf } from '../../src/storyboard/subtitles';
import { poseAt, stillsOf } from '../../src/storyboard/schedule';
import { CASES } from '../support/cases';
import { boardOf, spaced } from './board';

test.each(Object.keys(CASES))('%s: acts keep their frames, and rest for their last 1.5 s', (name) => {
  const { timeline } = boardOf(name);
  expect(Object.values(timeline.acts).map(({ to }) => to)).toEqual([84, 168, 252, 300]);
  for (const { to } of Object.values(timeline.acts))
    expect(poseAt(timeline, to - 19)).toEqual(poseAt(timeline, to - 1));
  expect(poseAt(timeline, 264)).toEqual(poseAt(timeline, 299));
});

test('each change of act starts on its boundary and takes several frames', () => {
  const starts = stillsOf(boardOf('linear').timeline).map(({ from }) => from);
  for (const boundary of [84, 168, 252]) {
    expect(starts).not.toContain(boundary - 1);
    for (let frame = boundary; frame < boundary + 6; frame++) expect(starts).toContain(frame);
  }
});

test('the GPU starts while the CPU is still launching, and runs back to back', () => {
  const { call3, kernel1, kernel2, kernel3 } = boardOf('linear').timeline.cues.launch;
  expect(kernel1.from).toBeLessThan(call3.from);
  expect([kernel2.from, kernel3.from]).toEqual([kernel1.to, kernel2.to]);
});

test('a slower pace and a longer hold move the cues and the subtitles', () => {
  const [usual, slow] = [boardOf('linear'), boardOf('linear', { slowdown: 1.5, holdSeconds: 4 })];
  expect(slow.timeline.durationInFrames).toBe(498);
  expect(slow.timeline.acts.events).toEqual({ from: 252, to: 378 });
  expect(stillsOf(slow.timeline).at(-1)).toEqual({ from: 395, to: 498 });
  expect(spaced(subtitlesOf(usual))).toContain(
    '4\\n00:00:11,667 --> 00:00:14,000\\nЗанижено в 672 раза: 0,0647 мс',
  );
  expect(subtitlesOf(slow)).toContain('4\n00:00:17,500 --> 00:00:21,000\nЗанижено');
  expect(subtitlesOf(slow)).toContain('7\n00:00:31,500 --> 00:00:41,500\nЧеклист');
});
