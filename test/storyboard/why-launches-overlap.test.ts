import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { reduceTraceToStep } from '../../src/recording/trace/saved-step';
import { boxWidth } from '../../src/parts/geometry';
import { SHAPES } from '../../src/parts/layout';
import { PAIRS } from '../support/cases';
import { boardOf, spaced, warningsOf } from './board';

const read = (name: string) => JSON.parse(readFileSync(`test/fixtures/${name}.json`, 'utf8'));
const whyOf = (name: string, props: object = {}) =>
  boardOf('', { timings: read(name), film: 'profile', acts: ['why'], locale: 'en', ...props });
const textsOf = (marks: any[]) => marks.flatMap((it) => (it.label ? spaced(it.label.text) : []));

/** The labels that each recording's own figures give. */
const LABELS = {
  // 241 ms of launching and 37.2 ms of work, over 11,464 kernels.
  'models/llama_generate': ['21 µs', 'kernel: 3.2 µs', 'call 246 ms', 'call ≈44.8 ms'],
  'models/starved_loader': ['GPU waits 196 ms', 'GPU works 2.98 ms', 'num_workers=8', 'estimate'],
  'field/two_workers': ['GPU waits 28.0 ms', 'Twice the workers', 'estimate'],
  'models/scheduler_lookup': ['GPU works 2.41 ms', 'One operation on the batch'],
  // The three parts add up to the call.
  'models/tutorial_step': [
    'call 46.6 ms',
    'copy 14.5 ms',
    'compute 26.6 ms',
    'pauses 5.49 ms',
    'Pinned memory, second stream',
  ],
  'models/lora_step': ['GPU waits 5.24 ms', 'GPU works 44.3 ms', 'The CPU waits for a result'],
};

test.each(Object.entries(LABELS))('%s is drawn with its figures, and all its text fits', (name, labels) => {
  expect(textsOf(whyOf(name).acts[0].scene)).toEqual(expect.arrayContaining(labels));
  for (const locale of ['ru', 'en'])
    for (const shape of SHAPES) expect(warningsOf(whyOf(name, { locale, shape }))).toEqual([]);
});

test.each([
  ['models/llama_generate', ['CPU: a launch', '21 µs', 'GPU: its kernel', '3.2 µs', '× 11,464']],
  ['models/tutorial_step', ['copy', '14.5 ms', 'compute', '26.6 ms']],
])('the cover of %s is a picture of its own fact, where no line is known', (name, labels) => {
  const timings = { ...read(name), cpuLines: undefined, lineCosts: undefined };
  expect(textsOf(whyOf(name, { timings }).cover.picture)).toEqual(labels);
});

test("a step's film and post give its copy as one share", () => {
  const { cover, acts, post } = whyOf('models/tutorial_step', { acts: undefined });
  const said = JSON.stringify([cover.hook, acts.slice(0, -1), post.replace(/^• (?!copying).*/gm, '')]);
  expect([...new Set(said.match(/\d+%/g))]).toEqual(['35%']);
});

test("a cured loop's rounds merge into one block, as long as its estimate", () => {
  const { scene } = whyOf('models/scheduler_lookup').acts[0];
  const ends = scene
    .filter((it) => it.color === 'gpu' && it.moves?.[0][0][0] === 'slide')
    .map((it) => it.moves[0][1]);
  const track = scene.findLast((it) => it.color === 'panel');
  expect(ends).toEqual(Array(4).fill(ends[0]));
  expect((boxWidth(ends[0]) + 4) / boxWidth(track.box)).toBeCloseTo(2.41 / 15.3, 2);
});

test('a launch and its kernel are to scale', () => {
  const { scene } = whyOf('models/llama_generate').acts[0];
  const [first, second] = scene.filter((it) => it.color === 'gpu' && it.moves).map((it) => it.moves[0][1]);
  // A block ends 4 px early, to leave a gap.
  expect((second.left - first.left) / (boxWidth(first) + 4)).toBeCloseTo(241 / 37.2, 0);
});

test.each(['calls/pageable-readback', 'everyday/offloaded_weights'])('%s has nothing to overlap', (name) => {
  expect(() => whyOf(name)).toThrow(/"why" needs/);
});

const optimizer = read('field/moving_average');
optimizer.execution.fusableOptimizer = 'AdamW';
for (const row of optimizer.timeline.operators) row.phase = 'optimizer';
const trace = JSON.parse(gunzipSync(readFileSync('test/fixtures/traces/resnet50-b1.json.gz')).toString());

test.each([
  ['an optimizer', { timings: optimizer }, ['fused=True: one shared kernel', 'estimate']],
  // 7.46 ms over 218 kernels. A trace gives no time for the graph.
  ['a trace', { timings: reduceTraceToStep(trace, 'trace') }, ['34 µs', 'estimate']],
  ['a cured twin', PAIRS['a CUDA graph'], ['Launches now: 1', 'call 0.825 ms']],
])('the launches of %s get a cured half of their own', (_, props, labels) => {
  const board = (more: object) => boardOf('', { ...props, acts: ['why'], ...more });
  expect(textsOf(board({ locale: 'en' }).acts[0].scene)).toEqual(expect.arrayContaining(labels));
  for (const locale of ['ru', 'en'])
    for (const shape of SHAPES) expect(warningsOf(board({ locale, shape }))).toEqual([]);
});
