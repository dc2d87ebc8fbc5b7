import { expect, test } from 'vitest';
import { givenProps, inlinedProps } from '../../src/cli/render-files';
import { storyboardOf } from '../../src/films/storyboard';
import { fixturePath } from '../measurement/documents';

// Written by commit 6311218, and never to be edited.
const stored = (name: string) => fixturePath(`released/6311218/${name}.json`);

async function filmOf(options: object) {
  const { props, names } = await inlinedProps(options, await givenProps(options));
  return storyboardOf(props, names);
}

test("a profile keeps its author's words, card, colours and logo", async () => {
  const film = await filmOf({ props: stored('profile.props') });
  expect(film.subtitles).toMatch(/My cure for BERT[^]*My tip on TF32[^]*Next week\nWhen bf16 does not help/);
  expect(film.post).toMatch(/My sentence on TF32\.[^]*@my_channel/);
  expect(film.theme.background).toBe('#fbf8f1');
  expect(film.logo?.dataUrl).toMatch(/^data:image\/svg/);
});

test('a tuned pair keeps its winner, in its props file and in its two files', async () => {
  const film = await filmOf({ props: stored('tuned.props') });
  expect(film.subtitles).toMatch(/Мои пробы[^]*autocast bf16 \+ torch\.compile[^]*Дальше — про память/);
  const fromFiles = await filmOf({ timings: stored('tuned'), versus: stored('tuned.versus') });
  for (const { post } of [film, fromFiles]) expect(post).toMatch(/Было 66,7\sмс, стало 9,56\sмс/);
});

test('a sweep stays one curve, in its props file and in its files', async () => {
  const series = [1, 32, 256].map((size) => stored(`sweep.${size}`));
  for (const options of [{ props: stored('sweep.props') }, { series }])
    expect((await filmOf(options)).acts.map((it) => it.kind)).toContain('curve');
});

test("a trace's saved step still makes its profile", async () => {
  expect((await filmOf({ props: stored('trace.props') })).post).toMatch(/backward/);
});

test('every key of words is taken', async () => {
  const film = await filmOf({ props: stored('words') });
  expect(film.schedule.durationInFrames).toBe(300);
});
