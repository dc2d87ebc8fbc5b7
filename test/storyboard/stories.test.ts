// Which acts the diagnosis picks for a real recording.
import { expect, test } from 'vitest';
import { example, fixture } from '../recording/documents';
import { boardOf, spaced } from './board';

const profile = (name: string) => ({ film: 'profile', timings: fixture(name) });
const pair = (before: string, after: string) => ({ timings: example(before), versus: example(after) });

test.each([
  ['convolutions in fp64', profile('cases/doubles_from_numpy'), 'why cure', 'считает в TF32'],
  ['a chain of passes', profile('everyday/gelu_by_hand'), 'why cure', 'поход в память'],
  ['far work', profile('everyday/conv3d_patches'), 'limit cure', '3% от предела'],
  ['a costly layer', profile('everyday/all_logits'), 'layers limit cure', 'logits_to_keep=1'],
  ['one product', profile('models/odd_vocab'), 'why cure', 'по 8'],
  ['launches', profile('models/llama_generate'), 'line why cure', 'На запуск кернела'],
  ['a loader', profile('models/starved_loader'), 'line why cure', 'параллельно'],
  ['a copy', profile('models/tutorial_step'), 'line why cure', 'одновременно со счётом'],
  ['a winner', pair('tuned', 'tuned.versus'), 'why trials change', 'ензорн'],
  ['a graph', pair('cuda_graph', 'cuda_graph.versus'), 'before why after', 'На запуск кернела'],
  [
    'padding, recorded apart',
    {
      ...profile('everyday/odd_vocab'),
      film: 'comparison',
      versus: profile('everyday/odd_vocab_fixed').timings,
    },
    'why after',
    'по 8',
  ],
  [
    'variants',
    { series: ['by_hand', 'flash'].map((it) => example(`attention.${it}`)) },
    'ranking why change',
    'плитками',
  ],
])('%s is told in 15 to 30 seconds, with its lesson in the post', (_, props, kinds, lesson) => {
  const { acts, schedule, post } = boardOf('linear', props);
  expect(acts.map((it) => it.kind).join(' ')).toBe(kinds);
  expect(Math.abs(schedule.durationInFrames / 12 - 22.5)).toBeLessThanOrEqual(7.5);
  expect(spaced(post)).toContain(lesson);
});

test('a cover shows the format that the faster side took, also in a file with no types', () => {
  const texts = boardOf('TF32', { locale: 'en' }).cover.picture.flatMap((it) => it.label?.text ?? []);
  expect(spaced(texts.join())).toMatch(
    /^21.8 ms → 2.79 ms,fp32,32 bits,plain cores,TF32,19 bits,tensor cores$/,
  );
});

test('no mechanism is claimed where the fast side still has the cause, shows nothing, or is another GPU', () => {
  const { timings, versus } = pair('tuned', 'tuned.versus');
  const afters = [
    { ...versus, timeline: timings.timeline },
    { ...versus, timeline: undefined },
    { ...versus, device: { name: 'A100' } },
  ];
  const kinds = afters.flatMap((it) =>
    boardOf('linear', { timings, versus: it }).acts.map((act) => act.kind),
  );
  expect(kinds).not.toContain('why');
});
