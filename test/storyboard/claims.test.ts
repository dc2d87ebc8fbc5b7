// What a comparison or a series says, held against figures read straight from the files.
import { expect, test } from 'vitest';
import { inlineFiles } from '../../src/props/inline-files';
import { parseProps } from '../../src/props/parse-props';
import { buildStoryboard } from '../../src/storyboard/storyboard';
import { fixture, measurement } from '../recording/documents';
import { FILMS, PAIRS, propsOf, trial } from '../support/cases';
import { boardOf, saidIn, spaced, warningsOf } from './board';

const pairIn = (name: string) => ({ timings: fixture(name), versus: fixture(`${name}.versus`) });
const BERT = pairIn('released/6311218/tuned');
const batch = (size: number) => fixture(`sweep/resnet50-batch.${size}`);

test('the ends of a sweep are called no longer only where they are known not to be', () => {
  expect(saidIn('a sweep', { series: [1, 8].map(batch) })[2]).toContain('The call: 5.49 ms and 9.07 ms');
  const sized = (size: number) => measurement(Array(30).fill(10), { workload: { name: 'net', size } });
  expect(saidIn('a sweep', { series: [1, 8].map(sized) })[2]).toContain('takes no longer');
});

test('a size that is given twice is one point of the curve', () => {
  const board = boardOf('a sweep', { series: [1, 8, 8, 64].map(batch) });
  expect(board.post.match(/(?<=• батч )\d+/g)).toEqual(['1', '8', '64']);
});

const CODE_CHANGE = { codeChange: { before: 'f()', after: 'g()' } };

test.each([
  ['linear', CODE_CHANGE, ['codeChange']],
  ['linear', { versusName: 'new' }, ['versusName']],
  ['a trace', CODE_CHANGE, []],
  ['a sweep', { versus: batch(1), ...CODE_CHANGE }, ['versus', 'codeChange']],
  ['a CUDA graph', { film: 'explainer' }, ['versus']],
  ['a CUDA graph', { film: 'profile', ...CODE_CHANGE }, ['versus']],
  ['a CUDA graph', { film: 'explainer', acts: ['after'], ...CODE_CHANGE }, ['codeChange']],
  ['a CUDA graph', { film: 'explainer', acts: ['change'], ...CODE_CHANGE }, []],
  ['a CUDA graph', CODE_CHANGE, []],
  ['a CUDA graph', { acts: ['call'], code: 'net(x)' }, []],
])('a prop that the film does not show is named (%#)', (name, props, ignored) => {
  const named = warningsOf(boardOf(name, props))
    .join()
    .match(/(?<=")\w+(?=" prop is ignored)/g);
  expect(named ?? []).toEqual(ignored);
});

const GRAPH = PAIRS['a CUDA graph'];
const ODD_SIZE = pairIn('models/odd_vocab');

// The odd size's pair runs one bf16 product on both sides, and the graph's pair the same 218 fp32 kernels.
test.each([
  ['compile', ODD_SIZE, false],
  ['compile', BERT, false],
  ['compile', { ...ODD_SIZE, timings: { ...ODD_SIZE.timings, kernels: { count: 9, sumMs: 4.3 } } }, true],
  ['bf16', BERT, true],
  ['bf16', ODD_SIZE, false],
  ['fp16', BERT, false],
  ['tf32', FILMS.TF32, true],
  ['tf32', GRAPH, false],
  ['graph', GRAPH, true],
  ['graph', BERT, false],
  ['reduce-overhead', BERT, false],
  ['channels-last', GRAPH, false],
  ['no-grad', GRAPH, false],
])('how %s works is told only where the recordings show it (%#)', (cure, { timings, versus }, isShown) => {
  const trials = [trial(cure, 4, { again: trial('', 4) })];
  const [, said] = saidIn('linear', { timings: { ...timings, trials }, versus, acts: ['change'] });
  expect(said).toMatch(/^The cure, in short/);
  expect(!/ms instead of/.test(said)).toBe(isShown);
});

test("the GPU's work has one figure in the profile and the comparison, and memory is named for what it counts", () => {
  expect(saidIn('linear', { timings: BERT.timings, film: 'profile', acts: ['call'] })[1]).toContain(
    'works for 65.8 ms',
  );
  const board = boardOf('linear', { ...BERT, locale: 'en', acts: ['after'] });
  expect(spaced(board.acts[0].captions.detail)).toBe('GPU work: 8.12 ms instead of 65.8 ms');
  expect(spaced(boardOf('linear', { ...ODD_SIZE, locale: 'en' }).post)).toContain(
    'A call allocates as much: 393 MiB',
  );
});

test('trials that were stopped are not said to have failed to help', () => {
  const trials = [trial('tf32', 1), { cures: ['compile'], name: 'compile', skipped: 'stopped' }];
  const said = saidIn('linear', { timings: { ...GRAPH.timings, trials }, acts: ['trials'] })[1];
  expect(said).toContain('The trials were stopped');
});

test('a second measurement is named as ignored though the series drops it unread', async () => {
  const given = parseProps(propsOf('a sweep', { versus: 'after.json' }));
  const { props, names } = await inlineFiles(given, () => Promise.reject(new Error('No file is needed.')));
  expect(warningsOf(buildStoryboard(props, names)).join()).toContain('"versus" prop is ignored');
});
