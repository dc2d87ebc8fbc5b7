import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { withTraceCut } from '../../src/measurement/formats/saved-step';
import { widthOf } from '../../src/parts/geometry';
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
  'models/llama_generate': ['21 µs', 'kernel: 3.2 µs', 'call 246 ms', 'call ≈45 ms'],
  // An older file: 6.26 ms and 0.804 ms, over 218.
  'measurements/resnet50-eager-1': ['29 µs', 'kernel: 3.7 µs'],
  'models/starved_loader': ['GPU waits 196 ms', 'works 2.98 ms', 'num_workers=8', 'estimate'],
  'field/two_workers': ['GPU waits 28.0 ms', 'Twice the workers', 'estimate'],
  'measurements/prepare-then-run': ['GPU waits 30.3 ms', 'works 21.5 ms', 'Your code, then the GPU'],
  'models/scheduler_lookup': ['works 2.41 ms', 'One operation on the batch'],
  'models/tutorial_step': ['call 46.6 ms', 'Pinned memory, second stream'],
  'models/lora_step': ['GPU waits 5.24 ms', 'works 44.3 ms', 'The CPU waits for a result'],
};

test.each(Object.entries(LABELS))('%s is drawn with its figures, and all its text fits', (name, labels) => {
  expect(textsOf(whyOf(name).acts[0].scene)).toEqual(expect.arrayContaining(labels));
  for (const locale of ['ru', 'en'])
    for (const shape of SHAPES) expect(warningsOf(whyOf(name, { locale, shape }))).toEqual([]);
});

test('a launch and its kernel are to scale', () => {
  const { scene } = whyOf('models/llama_generate').acts[0];
  const [first, second] = scene.filter((it) => it.color === 'gpu' && it.moves).map((it) => it.moves[0][1]);
  // A block ends 4 px early, to leave a gap.
  expect((second.left - first.left) / (widthOf(first) + 4)).toBeCloseTo(241 / 37.2, 0);
});

test.each(['calls/pageable-readback', 'everyday/offloaded_weights'])('%s has nothing to overlap', (name) => {
  expect(() => whyOf(name)).toThrow(/"why" needs/);
});

const optimizer = read('field/moving_average');
for (const row of optimizer.timeline.operators) row.phase = 'optimizer';
const trace = JSON.parse(gunzipSync(readFileSync('test/fixtures/traces/resnet50-b1.json.gz')).toString());

test.each([
  ['an optimizer', { timings: optimizer }, ['fused=True: one shared kernel', 'estimate']],
  // 7.46 ms over 218 kernels. A trace gives no time for the graph.
  ['a trace', { timings: withTraceCut(trace, 'trace') }, ['34 µs', 'estimate']],
  ['a cured twin', PAIRS['a CUDA graph'], ['Launches now: 1', 'call 0.825 ms']],
])('the launches of %s get a cured half of their own', (_, props, labels) => {
  const board = (more: object) => boardOf('', { ...props, acts: ['why'], ...more });
  expect(textsOf(board({ locale: 'en' }).acts[0].scene)).toEqual(expect.arrayContaining(labels));
  for (const locale of ['ru', 'en'])
    for (const shape of SHAPES) expect(warningsOf(board({ locale, shape }))).toEqual([]);
});
