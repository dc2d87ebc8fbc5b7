import { expect, test } from 'vitest';
import { ACT_NAMES } from '../../src/storyboard/acts';
import { computePose } from '../../src/storyboard/schedule';
import { loadWords } from '../../src/words';
import { createTextFormatter } from '../../src/words/placeholders';
import { timed } from '../support/cases';
import { boardOf, saidIn, warningsOf } from './board';

const CARD = { title: 'Try it', text: 'One line\nAnd another', code: '  if x:\n  \ty = f(x)\n' };
const OF_A_PAIR = ['call', 'timer', 'events', 'checklist', 'before', 'after', 'samples', 'changes'];

test.each([...OF_A_PAIR, CARD])('%j can open a film, follow any act and close it', (act) => {
  const acts = [act, ...[...OF_A_PAIR, CARD].flatMap((other) => [other, act])];
  const board = boardOf('a CUDA graph', { acts });
  const { schedule } = board;
  expect(warningsOf(board)).toEqual([]);
  expect(JSON.stringify(board.acts)).not.toMatch(/null|NaN|Infinity/);
  expect(schedule.acts).toHaveLength(acts.length);
  expect(computePose(schedule, 12).cues.clear).toBe(0);
  for (const { rest } of schedule.acts)
    expect(computePose(schedule, rest - 17)).toEqual(computePose(schedule, rest));
});

test('an act takes over what the one before leaves, and otherwise has nothing to start from', () => {
  const [events, timer, , again] = boardOf('linear', {
    acts: ['events', 'timer', 'checklist', 'timer'],
  }).acts;
  const { lanes, listing } = events.scene.stage;
  expect(timer.scene.stage.from).toEqual({ lanes, listing, hasQueue: true });
  expect([events.scene.stage.from.listing, again.scene.stage.from]).toEqual([undefined, {}]);
});

test("the author's card keeps its lines, its indents and its time, and is in the subtitles", () => {
  const { acts, schedule, subtitles } = boardOf('linear', { acts: ['call', { ...CARD, seconds: 5 }] });
  expect(acts[1].scene.listing.lines.map((it) => it.code.text)).toEqual(['if x:', '    y = f(x)']);
  expect(acts[1].scene.lines.map((it) => it.text)).toEqual(['One line', 'And another']);
  expect(schedule.durationInFrames).toBe(10 * 12);
  expect(subtitles).toMatch(/00:00:05,000 --> 00:00:10,000\nTry it\nOne line · And another\n$/);
});

test.each([
  [{ acts: ['call', 'after'] }, /The act "after" needs two measurements/],
  [{ film: 'comparison' }, /The film "comparison" needs two measurements/],
  [{ acts: ['timr'] }, new RegExp(`Did you mean "timer"\\? The acts are: ${ACT_NAMES.join(', ')}`)],
  [{ acts: [{ titel: 'x' }] }, /"titel"/],
  [{ acts: [{}] }, /a card needs a title/],
  [{ acts: [{ title: 'x', seconds: 0 }] }, /acts\.0.*seconds/],
])('%j is refused with what it lacks', (props, message) => {
  expect(() => boardOf('linear', props)).toThrow(message);
});

test('a pair can be told as the explainer of its first side', () => {
  expect(saidIn('a CUDA graph', { film: 'explainer' })[0]).toBe('Your GPU sits idle 78% of the time');
});

test('a line is never said with a figure missing', () => {
  const words = { en: { call: { title: 'Idle {idle}' }, labels: { queue: 'line' } } };
  const board = boardOf('linear', { locale: 'en', words, timings: timed(0.06, 40, 40) });
  expect(board.acts[0].captions.title).toBe('What a call does');
  expect(board.acts[0].scene.stage.queue.name.text).toBe('line');
  expect(() => boardOf('linear', { words: { en: { labels: { queue: '{gpu}' } } } })).toThrow('It takes none');
  const warnings = new Set<string>();
  const say = createTextFormatter([loadWords('en'), loadWords('en')], {}, warnings);
  expect([say((it) => it.call.queue.detail), ...warnings]).toEqual([
    '',
    expect.stringMatching(/no {kernels}.*left out/),
  ]);
});
