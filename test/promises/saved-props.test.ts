import { expect, test } from 'vitest';
import { readGivenProps, loadCommandProps } from '../../src/cli/command-props';
import { typesetCardFormulas, buildStoryboard } from '../../src/storyboard/storyboard';
import { parseProps, parseSomeProps } from '../../src/props/parse-props';
import { judgeTrials } from '../../src/analysis/trials';
import { loadWords } from '../../src/words';
import { fixture, fixturePath } from '../recording/documents';

// Written by released commits, and never to be edited.
const stored = (name: string, commit = '6311218') => fixturePath(`released/${commit}/${name}.json`);

async function filmOf(options: object) {
  const { props, names } = await loadCommandProps(options, await readGivenProps(options));
  return buildStoryboard(props, names, await typesetCardFormulas(props));
}

test("a profile keeps its author's words, card, colours and logo", async () => {
  const options = { props: stored('profile.props') };
  const { props, names } = await loadCommandProps(options, await readGivenProps(options));
  // Without its trials the run is told to try TF32, which the author has worded.
  const film = buildStoryboard({ ...props, timings: { ...props.timings, trials: undefined } }, names);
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

test('a card keeps its picture, its formula and its place in the post', async () => {
  const film = await filmOf({ props: stored('card.props', '41d3d3b') });
  expect(film.acts.map((it) => it.kind)).toEqual(['before', 'after', 'card']);
  const drawn = { dataUrl: expect.stringMatching(/^data:image\/svg/) };
  expect(film.acts[2].scene).toMatchObject({ image: drawn, formula: drawn });
  expect(film.post).toMatch(/Amdahl's law[^]*Removing the idle time gave/);
});

test("Studio's file keeps its files, its name for the work, its acts and its card", async () => {
  const film = await filmOf({ props: stored('gpu-timing-studio', '41d3d3b') });
  expect(film.acts.map((it) => it.kind)).toEqual(['after', 'change', 'card']);
  expect(film.post).toMatch(/My MLP[^]*My card[^]*@my_channel/);
});

test('a hand-made graph keeps its measured gain, and its lines are no longer handed out', async () => {
  const [timings, versus] = [stored('tuned', '41d3d3b'), stored('tuned.versus', '41d3d3b')];
  const { post } = await filmOf({ timings, versus, locale: 'en' });
  expect(post).toMatch(/6\.\d× faster[^]*backend="cudagraphs"/);
  const { trials } = fixture('released/41d3d3b/tuned');
  expect(trials).toMatchObject([
    { reusable: true, lines: expect.arrayContaining(['def as_cuda_graph(forward):']) },
  ]);
  expect(judgeTrials(trials)).toMatchObject([{ isWinner: true, reusable: false }]);
});

test('a saved card shows a placeholder with no figure as typed, and says so', () => {
  const props = { ...fixture('released/41d3d3b/card.props'), acts: [{ title: 'At {share}' }] };
  const { notices, acts } = buildStoryboard(parseProps(props), { areSaved: true });
  expect(JSON.stringify(acts)).toContain('At {share}');
  expect(notices.join()).toContain('"{share}" is shown as typed');
});

test('a list of acts still plays where its cure is no longer advised', () => {
  const props = { ...fixture('released/41d3d3b/card.props'), versus: undefined, film: 'profile' };
  const film = (acts: string[]) =>
    buildStoryboard(parseProps({ ...props, timings: fixture('fresh/grid_on_cpu'), acts }), {
      areSaved: true,
    });
  expect(film(['call', 'cure']).acts.map((it) => it.kind)).toEqual(['call']);
  expect(film(['call', 'cure']).notices.join()).toContain('The act "cure" is left out');
  expect(film(['cure']).acts.map((it) => it.kind)).toContain('call');
});

const textsIn = (tree: any): string[] =>
  typeof tree === 'string' ? [tree] : Object.values(tree).flatMap(textsIn);
const withPathsAsTexts = (tree: any, path = ''): any =>
  typeof tree === 'string'
    ? path
    : Object.fromEntries(
        Object.entries(tree).map(([key, it]) => [key, withPathsAsTexts(it, `${path}/${key}`)]),
      );

test.each(['6db7b04', '6311218', '41d3d3b'])('no text or colour that %s printed is lost', (commit) => {
  const { words, colors } = fixture(`released/${commit}/words`);
  expect(parseSomeProps({ words, colors }).colors).toEqual(colors);
  // Each text is its own old key, so that every one can be followed.
  const marked = withPathsAsTexts(words);
  expect(new Set(textsIn(parseSomeProps({ words: marked }).words))).toEqual(new Set(textsIn(marked)));
});

test("a text under an old key goes where that key's built-in text went", () => {
  const old = fixture('released/6311218/words').words.en;
  const today = loadWords('en');
  const migrated: any = parseSomeProps({ words: { en: old } }).words!.en;
  const moved = Object.keys(migrated.cures).filter(
    (key) => key in today.cures && migrated.cures[key].tip !== today.cures[key].tip,
  );
  // The first shared its text with another cure, and the others are worded otherwise today.
  expect(moved).toEqual(['check-inputs', 'upload-once', 'pad']);
  expect(today.caveats).toMatchObject(migrated.caveats);
});

test('a text under a new key wins over one under the old', () => {
  const cures = { compile: { tip: 'new' }, fullQueue: { tip: 'old' } };
  expect(parseSomeProps({ words: { en: { cures } } }).words).toEqual({
    en: { cures: { compile: { tip: 'new' } } },
  });
});

test('an old key is renamed only in the group that lost it', () => {
  const labels = { atLeast: 'mine' };
  expect(parseSomeProps({ words: { en: { why: { bits: { labels }, trips: { labels } } } } }).words).toEqual({
    en: { why: { bits: { labels: { roughly: 'mine' } }, trips: { labels } } },
  });
});
