import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SHAPES } from '../../src/parts/layout';
import { LOCALES } from '../../src/words';
import { CALLS, CASES, FILMS, PAIRS, recordedCall } from '../support/cases';
import { boardOf, footerOf, saidIn, spaced, warningsOf } from './board';

const formats = LOCALES.flatMap((locale) => SHAPES.map((shape) => ({ locale, shape })));

const PLAIN_ACTS = { acts: ['before', 'after', 'samples', 'changes'] };

test('the example pair says how much, why, that it is no noise, and what changed', () => {
  expect(saidIn('a CUDA graph', PLAIN_ACTS)).toEqual([
    'The same job, now 4.4× faster',
    'Before: how the call went / 3.59 ms a call / The GPU is idle 78% of the time',
    'After: the same scale / 4.4× faster / Launches: 1 instead of 227',
    'Could it be noise? / It is not noise / 99% interval: 4.33–4.41×',
    'What changed / Fewer launches / The GPU idles less / Nearly the same GPU work / Same output',
  ]);
  const { schedule, subtitles, post } = boardOf('a CUDA graph', PLAIN_ACTS);
  expect(schedule.durationInFrames).toBe(300);
  expect(spaced(subtitles)).toMatch(/Стало быстрее в 4,4 раза[^]*Запусков: 1 вместо 227/);
  expect(spaced(post)).toMatch(
    /^ResNet-50, batch 1: до и после\n\nБыло 3,59 мс, стало 0,825 мс[^]*227 → 1[^]*@fminxyz\n$/,
  );
});

test.each([
  ['a slowdown', 'wrong', /4\.4× slower.*Launches: 227 instead of 1.*4\.33–4\.41×/],
  ['the same code', 'info', /A tie.*No difference found.*0\.995–1\.016×/],
  ['two percent', 'wrong', /1\.9% slower.*It is not noise.*1\.018–1\.020×/],
  ['TF32', 'right', /differs by 0\.026%.*7\.8× faster \/ GPU work: 2\.73 ms instead of 21\.6 ms/],
  ['another output', 'caution', /^Never mind the time: the output is off by 50%.*Different output/],
  [
    'old files',
    'right',
    /7\.5× faster \/ GPU idle: 3% instead of 87%.*exceeds the spread.*Same kernel count/,
  ],
  ['two processes', 'caution', /Cannot tell.*vary between processes/],
  ['two GPUs', 'info', /A tie.*The call on H100.*And on H200/],
  ['two GPUs, paced by the CPU', 'caution', /the CPU decides.*cannot rank the GPUs/],
  ['unlike work', 'caution', /^Different work: no comparison/],
  ['a shared GPU', 'caution', /It seems 1\.9× faster \/ The catch: shared GPU/],
  ['summaries', 'caution', /It seems 3\.5× faster \/ The catch: the tasks may differ/],
  ['contradictory clocks', 'caution', /cannot be compared/],
])('%s gets true words', (name, tone, words) => {
  expect(saidIn(name).join(' | ')).toMatch(words);
  expect(boardOf(name).cover.tone).toBe(tone);
});

test.each([
  'another output',
  'two processes',
  'two GPUs, paced by the CPU',
  'unlike work',
  'contradictory clocks',
])('%s claims no speed-up anywhere', (name) => {
  const { post, subtitles } = boardOf(name, { locale: 'en' });
  expect([...saidIn(name), post, subtitles].join()).not.toMatch(/[\d×%] (faster|slower)/);
});

test('a faster GPU is named, and the slower one is no fault', () => {
  const slow = (measurement: any) => ({
    ...measurement,
    device: { name: 'NVIDIA A100' },
    samples: Object.fromEntries(
      Object.entries<any>(measurement.samples).map(([clock, all]) => [clock, all.map((ms) => 2 * ms)]),
    ),
  });
  const { timings } = PAIRS['two GPUs'];
  expect(saidIn('two GPUs', { timings: slow(timings), versus: timings })[0]).toBe('On H100 it is 2× faster');
  const { cover } = boardOf('two GPUs', { versus: slow(timings), locale: 'en' });
  expect([cover.hook, cover.tone]).toEqual(['On A100 it is 2× slower', 'info']);
});

test("either side's caveats stay, and its findings are told to the author", () => {
  const board = boardOf('a shared GPU', { locale: 'en', channel: 'w'.repeat(200) });
  expect(footerOf(board).join()).toMatch(/shared GPU.*wall clock/);
  expect(board.notices.join()).toMatch(/Finding shared-gpu, before.*Finding missed-work, after/);
});

test('both calls stand on one scale, and their lengths follow the clean times', () => {
  const { rows, play } = boardOf('a CUDA graph', PLAIN_ACTS).acts[1].scene;
  const [before, after] = rows.map(
    ({ timeline }) => Math.max(...timeline.bars.map((bar) => bar.box.right)) - play[0],
  );
  expect(before / after).toBeCloseTo(3.59 / 0.825, 0);
  expect((rows[0].finishX - play[0]) / (rows[1].finishX - play[0])).toBeCloseTo(3.59 / 0.825, 1);
});

test('every run is a dot, or is counted as past the edge', () => {
  const [before, after] = boardOf('a CUDA graph', { ...PLAIN_ACTS, locale: 'en' }).acts[2].scene.rows;
  expect([before.swarm.dots.length, before.notes[1].text, after.swarm.dots.length]).toEqual([
    198,
    '2 slower still →',
    200,
  ]);
});

test("the channel's words and names apply, and stay text in the post", () => {
  const words = {
    en: {
      comparison: { topic: '{workload} to {versusName}', outcomes: { faster: { lead: 'Down to {after}:' } } },
    },
  };
  const { cover, post } = boardOf('a CUDA graph', { locale: 'en', words, workloadName: 'net.py:**x**' });
  expect(spaced(cover.hook)).toBe('Down to 0.825 ms: 4.4× faster');
  expect(post).toMatch(/^`net\.py:\*\*x\*\*` to CUDA graph\n/);
});

function expectSound(board: any) {
  expect(warningsOf(board).filter((it) => !it.includes('claims no speed-up'))).toEqual([]);
  expect(JSON.stringify([board.acts, board.cover, board.post])).not.toMatch(
    /null|NaN[^ ]|∞|Infinity|undefined| \?/,
  );
  for (const { kind, scene } of board.acts)
    if (kind === 'samples') expect(scene.ticks.length).toBeGreaterThan(1);
}

test.each(Object.keys({ ...PAIRS, ...FILMS }))('%s fits in every language and shape', (name) => {
  for (const format of formats) expectSound(boardOf(name, format));
});

test('so do any two measurements', { tags: 'slow' }, () => {
  const named = Object.keys(CASES).filter((name) => !/^long names|^100,000|^summary/.test(name));
  const short = (name: string) => ({ ...CASES[name].timings, workload: { name: name.slice(0, 12) } });
  const any = fc.constantFrom(...named).map(short);
  fc.assert(
    fc.property(any, any, fc.constantFrom(...formats), (timings, versus, format) =>
      expectSound(boardOf('linear', { timings, versus, ...format })),
    ),
    { seed: 3, numRuns: 200 },
  );
});

test.each(Object.values(CALLS))('%s against itself is no change', (name) => {
  const timings = recordedCall(name);
  expect(saidIn('linear', { timings, versus: timings })[0]).toBe('Which is faster? A tie');
});

test.each([
  ['a CUDA graph', 'right'],
  ['another output', 'caution'],
])('the runs of %s, whose difference is beyond noise, get the tone "%s"', (name, tone) => {
  expect(boardOf(name, { acts: ['samples'] }).acts[0].captions.tone).toBe(tone);
});

test('no count is called lower where the clocks of one side contradict each other', () => {
  const { timings, versus } = PAIRS['a CUDA graph'] as any;
  const samples = { ...timings.samples, eventMs: timings.samples.wallMs.map((ms: number) => 10 * ms) };
  const listCards = (before: object) =>
    JSON.stringify(boardOf('', { timings: before, versus, acts: ['changes'], locale: 'en' }).acts[0].scene);
  expect(listCards(timings)).toMatch(/fewer/i);
  expect(listCards({ ...timings, samples })).not.toMatch(/fewer/i);
});
