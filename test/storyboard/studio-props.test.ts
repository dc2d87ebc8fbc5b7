import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ACTS } from '../../src/storyboard/acts';
import { mergeProps } from '../../src/props/merge-props';
import type { Props } from '../../src/props/props';
import { FILMS } from '../../src/storyboard/films';
import { buildStoryboard } from '../../src/storyboard/storyboard';
import { migrateActRows } from '../../src/saved-props/act-rows';
import { resolveProps } from '../../src/saved-props/resolve-props';
import { listShownLines } from '../../src/studio/shown-lines';
import { removeFlagNames } from '../../src/video/messages';
import { DEFAULT_PROPS, fixture, propsOf, SUMMARY } from '../support/cases';

const boardOf = (props: object, names = {}) =>
  buildStoryboard({ ...DEFAULT_PROPS, locale: 'en', timings: fixture('linear'), ...props } as Props, names);

test('the rows that an earlier Studio saved become acts', () => {
  const card = { title: 'T', text: 'a', code: 'b', image: 'c.png', formula: 'x^2', post: false, seconds: 2 };
  const rows = { acts: [{ act: 'call' }, { act: 'card', ...card }] };
  expect(migrateActRows(rows)).toEqual({ acts: ['call', card] });
});

test("a card's blank fields are dropped, and so is a card with nothing to show", () => {
  const blank = { act: 'card', title: ' ', text: '', image: '', code: undefined };
  const acts = [
    { ...blank, post: true, seconds: 3 },
    { ...blank, formula: 'x' },
  ];
  expect(migrateActRows({ acts })).toStrictEqual({ acts: [{ formula: 'x' }] });
});

test.each<[Partial<Props>, Partial<Props>, Partial<Props>]>([
  [{ series: ['x', 'y'], film: 'series' }, { timings: 'b' }, { timings: 'b' }],
  [{ series: ['x', 'y'], film: 'series' }, { versus: 'b' }, { timings: 'a', versus: 'b' }],
  [{ film: 'profile' }, { versus: 'b' }, { timings: 'a', versus: 'b' }],
  [{ film: 'explainer' }, { series: ['x', 'y'] }, { timings: 'a', series: ['x', 'y'] }],
  [{ film: 'comparison', versus: 'x' }, { timings: 'b' }, { timings: 'b' }],
  [{ film: 'profile' }, { timings: 'b' }, { timings: 'b', film: 'profile' }],
  [{ film: 'series' }, { versus: 'b', film: 'profile' }, { timings: 'a', versus: 'b', film: 'profile' }],
  [{ series: ['x', 'y'] }, { channel: '@b' }, { timings: 'a', series: ['x', 'y'], channel: '@b' }],
])('saved %j and given %j make %j', (saved, given, made) => {
  expect(mergeProps({ timings: 'a', ...saved }, given)).toStrictEqual(made);
});

test('a props file that names no measurement keeps its film for any', () => {
  expect(mergeProps({ film: 'profile' }, { timings: 'a', versus: 'b' })).toMatchObject({ film: 'profile' });
});

test('no message in Studio advises a flag of render', () => {
  const needs = [...Object.values(ACTS), ...Object.values(FILMS)].map((it) => it.needs);
  const { notices } = boardOf({ series: [fixture('linear'), fixture('tiny')], code: 'f()', versusName: 'B' });
  expect(notices.map(removeFlagNames)).toContain(
    'Warning: This film does not show the timed line, so the "code" prop is ignored.',
  );
  const others = [boardOf({ timings: SUMMARY, entry: 1 }), boardOf(propsOf('small launches'))];
  const all = [...needs, ...notices, ...others.flatMap((it) => it.notices)].join();
  expect(all).toMatch(/--gpu-name[^]*--film/);
  expect(removeFlagNames(all)).not.toMatch(
    /(?<!measure )--(series|versus|code|film|entry|gpu-name|tune|size)/,
  );
  expect(() => boardOf({ timings: SUMMARY })).toThrow(
    expect.toSatisfy(({ message }) =>
      removeFlagNames(message).includes('Choose a number with the "entry" prop:'),
    ),
  );
});

test("the keys that Studio lists are those of the picture, and the post's stand apart", () => {
  const { cover, acts, footer, post, lines } = boardOf({});
  const keysIn = (shown: unknown) => listShownLines(shown, lines).map((line) => line.split(':')[0]);
  const ofVideo = keysIn([cover, acts, footer]);
  expect(ofVideo).toEqual(expect.arrayContaining(['topic', 'call.title', 'readings.timerNoSync']));
  for (const key of ['comments.longCall', 'post.whyEvents']) {
    expect(lines).toHaveProperty([key]);
    expect(ofVideo).not.toContain(key);
  }
  expect(keysIn(post)).toContain('post.whyEvents');
});

test("a series' findings name their file", () => {
  const { notices } = boardOf(
    {
      series: [fixture('linear'), JSON.parse(readFileSync('test/fixtures/recorded/shared-gpu.json', 'utf8'))],
    },
    { series: ['a.json', 'b.json'] },
  );
  expect(notices.join('\n')).toMatch(/Finding shared-gpu, .*\(b\.json\):/);
});

test('the props that a render saved take nothing from Studio, and any others do', async () => {
  const timings = fixture('linear');
  const saved = { ...DEFAULT_PROPS, timings, acts: ['timer'], shape: 'wide' };
  const over = async (given: Partial<Props>) =>
    (await resolveProps({ saved, given, isFromForm: false }, () => expect.unreachable())).props;
  expect(await over({ timings })).toMatchObject({ acts: ['timer'], shape: 'wide' });
  expect(await over({ ...DEFAULT_PROPS, timings })).toEqual({ ...DEFAULT_PROPS, timings: expect.anything() });
});

const [linear, tiny] = [fixture('linear'), fixture('tiny')];
const tuned = {
  timings: fixture('../released/41d3d3b/tuned'),
  versus: fixture('../released/41d3d3b/tuned.versus'),
};
const outro = { title: 'Next week' };

test.each<[string, object, Partial<Props>, unknown]>([
  ['a new measurement', { acts: ['timer', outro] }, { timings: tiny }, ['timer', outro]],
  ['a new pair', { ...tuned, acts: ['after'] }, { timings: linear, versus: tiny }, ['after']],
  ['a pair with no trials', { ...tuned, acts: ['trials'] }, { timings: linear, versus: tiny }, undefined],
  ['one file after a pair', { ...tuned, acts: ['after'] }, { timings: tiny }, undefined],
  ['a pair after one file', { acts: ['timer'] }, { timings: linear, versus: tiny }, undefined],
  ['a series', { acts: ['timer'] }, { series: [linear, tiny] }, undefined],
  ['another film', { acts: ['timer'] }, { film: 'profile' }, undefined],
  ['a measurement to come', { ...tuned, acts: ['trials', outro] }, { timings: {} }, [outro]],
  ['acts that are given', { acts: ['timer'] }, { timings: tiny, acts: ['trials'] }, ['trials']],
])('saved acts with %s', async (_, props, given, acts) => {
  const saved = { ...DEFAULT_PROPS, timings: linear, ...props };
  const resolved = await resolveProps({ saved, given, isFromForm: false }, () => expect.unreachable());
  expect(resolved.props.acts).toEqual(acts);
});
