import { expect, test } from 'vitest';
import { computePose, listStillRanges } from '../../src/storyboard/schedule';
import { CASES } from '../support/cases';
import { boardOf, spaced, warningsOf } from './board';

test.each(Object.keys(CASES))('%s: acts keep their frames, and rest for 1.5 s', (name) => {
  const { schedule } = boardOf(name);
  expect(schedule.acts.map(({ to }) => to)).toEqual([60, 132, 222, 300]);
  for (const { rest } of schedule.acts)
    expect(computePose(schedule, rest - 18)).toEqual(computePose(schedule, rest));
});

test('the cover stands for a second, and each change of act starts on its boundary and takes several frames', () => {
  const starts = listStillRanges(boardOf('linear').schedule).map(({ from }) => from);
  expect(starts.slice(0, 2)).toEqual([0, 13]);
  for (const boundary of [60, 132, 222]) {
    expect(starts).not.toContain(boundary - 1);
    for (let frame = boundary; frame < boundary + 6; frame++) expect(starts).toContain(frame);
  }
});

test('a slower pace and a longer hold move the cues and the subtitles, and the loop closes after the hold', () => {
  const [usual, slow] = [boardOf('linear'), boardOf('linear', { slowdown: 1.5, holdSeconds: 4 })];
  expect(slow.schedule).toMatchObject({ durationInFrames: 498, closing: { from: 490, to: 498 } });
  expect(slow.schedule.acts[2]).toMatchObject({ from: 198, to: 333 });
  expect(spaced(usual.subtitles)).toContain(
    '1\n00:00:00,000 --> 00:00:01,083\nТвой таймер врёт в 672 раза\n',
  );
  expect(spaced(usual.subtitles)).toContain(
    '--> 00:00:11,000\nВремя занижено в 672 раза\n0,0647 мс вместо 43,5 мс',
  );
  expect(slow.subtitles).toContain('00:00:27,750 --> 00:00:41,500\nЧек-лист замера\nПрогрей GPU · ');
});

test.each([24, 25, 60])('at %d fps the length stays, and all the new frames move', (videoFps) => {
  const [usual, smooth] = [boardOf('a queue').schedule, boardOf('a queue', { videoFps }).schedule];
  expect(smooth.durationInFrames).toBe(25 * videoFps);
  expect(listStillRanges(smooth).length / listStillRanges(usual).length / (videoFps / 12)).toBeCloseTo(1, 1);
});

test('the default video moves in most of its frames', () => {
  expect(listStillRanges(boardOf('a plain call').schedule).length).toBeGreaterThan(180);
});

test("a lead has its own subtitle between an act's title and its verdict, and gives way to long texts", () => {
  expect(spaced(boardOf('a plain call', { locale: 'en' }).subtitles)).toMatch(
    /Right: cuda\.Event \+ sync\n\n\d+\n.+\nEvents share the queue\n.+\n\n\d+\n.+\nThe GPU stamps them\n/,
  );
  const work = {
    headline: 'The GPU itself stamps both events',
    detail: 'All in all, the GPU took {events} here',
  };
  const wordy = boardOf('a plain call', { locale: 'en', words: { en: { events: { work } } } });
  expect([wordy.acts[2].captions.lead, warningsOf(wordy)]).toEqual([undefined, []]);
});
