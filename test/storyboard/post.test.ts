import { describe, expect, test } from 'vitest';
import { postOf } from '../../src/films/explainer/post';
import { LOCALES } from '../../src/storyboard/words';
import { CASES } from '../support/cases';
import { boardOf, spaced } from './board';

describe.each(LOCALES)('in %s', (locale) => {
  test.each(Object.keys(CASES))('the post for %s is whole within 1,024 characters', (name) => {
    const { script } = boardOf(name, { locale });
    const { text } = postOf(script);
    expect(text.length).toBeLessThanOrEqual(1024);
    for (const part of [
      script.story.post,
      script.figures.wall,
      ...script.method,
      '\n7. ',
      'start.elapsed_time(end)',
    ]) {
      expect(text).toContain(part);
    }
  });
});

test("the post gives the three clocks, their provenance and the author's line of code", () => {
  const text = spaced(postOf(boardOf('side-stream', { locale: 'en', code: 'net(images)' }).script).text);
  expect(text).toContain(
    'Timer, no sync: 0.0513 ms\\nTimer with sync: 21.3 ms\\nBetween the events: 0.0602 ms',
  );
  expect(text).toMatch(/NVIDIA H100.*median of 50 runs · 2026-12-25/);
  expect(text).toContain(
    'synchronize()\\nstart.record()\\nnet(images)\\nend.record()\\ntorch.cuda.synchronize()',
  );
});

test('a post that had to be shortened, or cannot be, says so', () => {
  const { script } = boardOf('long names, driver, every caveat');
  expect(postOf(script).warning).toContain('shortened');
  const wordy = { ...script, story: { ...script.story, post: 'слово '.repeat(200) } };
  expect(postOf(wordy).warning).toContain('Telegram takes 1024');
});
