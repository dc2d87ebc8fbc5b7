import { readFileSync } from 'node:fs';
import { sum } from 'd3-array';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inlineFiles } from '../../src/props/inline-files';
import { roundToWholePercents } from '../../src/common/units';
import { analyzeStep } from '../../src/analysis/step-analysis';
import { analyzeTrace } from '../../src/analysis/trace-analysis';
import { readTrace } from '../../src/recording/trace/read-trace';
import { decodeDocument } from '../../src/recording/read';
import { readTraceStep } from '../../src/recording/trace/saved-step';
import { formatPropsFile } from '../../src/render/props-file';
import { SHAPES } from '../../src/parts/layout';
import { LOCALES } from '../../src/words';
import { example, fixture, fixturesIn, SEEDED, traceEvent } from '../recording/documents';
import { DEFAULT_PROPS } from '../support/cases';
import { NEEDING } from '../support/cures';
import { boardOf, footerOf, saidIn, spaced, warningsOf } from './board';
import { describeFindingFact } from '../../src/words/report/findings';

const profileOf = (timings: unknown, more = {}) =>
  boardOf('linear', { timings, film: 'profile', locale: 'en', ...more });
const namesOf = (board: any) => board.acts.map((it) => it.name.replace('The ', ''));
const codeOf = (act: any) => act.scene.diff.rows.map((it) => `${it.sign}${it.code.text}`).join('\n');

test('tells the pace, the work, the line and the cure', () => {
  expect(saidIn('a starved loader', { acts: ['call', 'operators', 'line', 'cure'] })).toEqual([
    'The GPU sits idle 99% of the time',
    'One call, start to end / The GPU is idle 99% of the time / It waits for the DataLoader',
    'Where the GPU’s time goes / All this takes just 2.98 ms / Faster kernels would gain little',
    'Your code, line by line / Each batch is held up here / This line takes 85% of the CPU’s time',
    'What to do / Give the loader workers / An estimate: 87% of the time is at stake',
  ]);
  expect(boardOf('a starved loader').post).toMatch(
    /```python\nsmall = photo\.resize[^]*Например:\n```python[^]*num_workers/,
  );
});

test.each([
  ['eager attention', ['copies and casts 31%', 'softmax 22%', 'additions 18%', 'all the rest 29%']],
  ['a tutorial step', ['copying 35%', 'forward 21%', 'backward 44%', 'optimizer <1%']],
])('the lane of %s gathers into bars, each with its share of the strips', (name, bars) => {
  const { rows, strips } = boardOf(name, { locale: 'en', acts: ['operators'] }).acts[0].scene;
  expect(rows.map((it) => `${it.name.text} ${it.figure.text}`)).toEqual(bars);
  const whole = sum(rows, (it: any) => it.lane.filled);
  for (const [group, { lane }] of rows.entries())
    expect(strips.filter((it) => it.group === group).length / strips.length).toBeCloseTo(
      lane.filled / whole,
      1.5,
    );
});

test('the cure is drawn as an estimate, and names the size that it found', () => {
  const cure = boardOf('far from the limit', { locale: 'en' }).acts.at(-1);
  expect([cure.scene.isEstimate, spaced(cure.scene.bars[1].row.figure.text)]).toEqual([true, '≈ 1.65 ms']);
  expect(codeOf(boardOf('an odd size').acts.at(-1))).toMatch(
    /# 50257 → 50304\n[^]*wide = F\.pad\(w, \(0, -n % 64[^]*for x in batches[^]*\[\.\.\., :n\]$/,
  );
});

test.each([
  // One pass over 1.07 GB at 3,008 GB/s takes 0.357 ms, and the GPU idles for 0.03.
  ['everyday/gelu_by_hand', ['Now 3.88 ms', 'Could become ≈ 0.387 ms']],
  // The file does not say how many cores are free. The loader takes 87% of the call, though the GPU idles for 99%.
  ['models/starved_loader', ['Spent on this now 174 ms']],
  // This file holds no peaks, so what remains is unknown.
  ['models/odd_vocab', [expect.stringMatching(/^Spent on this now/)]],
])('a second bar of the cure of %s is what remains', (name, bars) => {
  const { scene } = boardOf('linear', { timings: fixture(name), film: 'profile', locale: 'en' }).acts.at(-1);
  expect(scene.bars.map(({ row }) => spaced(`${row.name.text} ${row.figure.text}`))).toEqual(bars);
});

test('a profile names lowered clocks only where they change the times', () => {
  const timings = fixture('everyday/all_logits');
  const footer = (more: object, film = 'profile') =>
    footerOf(boardOf('linear', { timings: { ...timings, ...more }, film, locale: 'en' })).join();
  const slowing = Object.fromEntries(
    Object.entries<any>(timings.samples).map(([clock, all]) => [clock, all.map((ms, at) => ms + at / 10)]),
  );
  expect(footer({})).not.toMatch(/power|throttled/);
  expect(footer({ samples: slowing })).toMatch(/throttled/);
  expect(footer({}, 'explainer')).not.toMatch(/power|throttled/);
  expect(footer({ samples: slowing }, 'explainer')).toMatch(/throttled/);
});

test('a drawing grows out of the lanes before it, and the cure out of the drawing', () => {
  const [call, why, cure] = boardOf('a generating Llama', { acts: ['call', 'why', 'cure'] }).acts;
  const grown = why.scene.filter((it) => it.moves?.[0][0][0] === 'rearrange');
  expect(grown[0].box).toEqual(call.scene.lanes[0].track);
  expect(cure.scene.bars.map((it) => it.from)).not.toContain(undefined);
});

test('a read-back through pinned memory is shown with its sync', () => {
  expect(codeOf(profileOf(fixture('calls/pageable-readback')).acts.at(-1))).toMatch(
    /non_blocking[^]*synchronize/,
  );
});

test('a file with no text for its lines still shows which one it is', () => {
  const timings = JSON.parse(
    JSON.stringify(fixture('models/starved_loader'), (key, it) => (key === 'text' ? undefined : it)),
  );
  const { scene } = profileOf(timings, { acts: ['line'] }).acts[0];
  expect(scene.map((it) => it.label?.text)).toEqual(expect.arrayContaining(['269', 'Image.resize(...)']));
});

test('an older file gets the acts that it can fill, and is told what it lacks for the others', () => {
  const old = fixture('calls/resnet50-b256');
  expect(namesOf(profileOf(old))).toEqual(['operators', 'cause']);
  expect(() => profileOf(old, { acts: ['line'] })).toThrow(
    /"line" needs a measurement that shows which line/,
  );
  expect(() => profileOf(fixture('measurements/linear'))).toThrow(
    /"profile" needs a trace, or a measurement that records/,
  );
});

test('the explainer points to this film where its two times are equal', () => {
  const hints = (name: string) =>
    boardOf(name).notices.filter((it) => it.includes('--film or the "film" prop to profile')).length;
  expect([hints('small launches'), hints('a plain call')]).toEqual([1, 0]);
});

test('a trace makes this film and no other, marked as taken under a profiler', () => {
  const board = boardOf('a trace', { locale: 'en' });
  expect(namesOf(board)).toEqual(['operators', 'cause', 'cure']);
  expect([footerOf(board).join(), board.post]).toEqual(Array(2).fill(expect.stringContaining('profiler')));
  expect(() => boardOf('a trace', { film: 'explainer' })).toThrow(/A trace holds no event timing/);
});

test.each(fixturesIn('traces'))(
  'the saved step of $stem is judged as the whole trace is',
  async ({ path }) => {
    const document = await decodeDocument(readFileSync(path), path);
    const judged = ({ diagnosis, operators }) => [
      diagnosis.pace,
      diagnosis.waste.map(describeFindingFact),
      diagnosis.cures.map((it) => it.code),
      operators[0].name,
    ];
    expect(judged(analyzeStep(readTraceStep(document, path)!))).toEqual(
      judged(analyzeTrace(readTrace(document, path))),
    );
  },
);

test('the props of a large trace stay small, and make the same film again', async () => {
  const traceEvents = Array.from({ length: 20_000 }, (_, at) => [
    traceEvent('cuda_runtime', 'cudaLaunchKernel', at * 20, 5, { correlation: at }),
    traceEvent('kernel', `kernel_${at % 500}`, at * 20 + 8, 3, { correlation: at }),
  ]).flat();
  const { props } = await inlineFiles({ ...DEFAULT_PROPS, timings: { traceEvents } }, () => Promise.reject());
  const saved = formatPropsFile(props);
  expect(saved.length).toBeLessThan(200_000);
  expect(boardOf('linear', JSON.parse(saved))).toEqual(boardOf('linear', { timings: { traceEvents } }));
});

const recordings = ['models', 'field', 'calls', 'lines', 'scripts']
  .flatMap((it) => fixturesIn(it))
  .map(({ name }) => [name, fixture(name)]);

test.each([...recordings, ...Object.entries(NEEDING).filter(([code]) => code !== 'measure-again')])(
  '%s fits, and lasts 15 to 30 seconds',
  { tags: 'slow' },
  (_, timings) => {
    for (const format of LOCALES.flatMap((locale) => SHAPES.map((shape) => ({ locale, shape })))) {
      const board = profileOf(timings, format);
      expect(warningsOf(board)).toEqual([]);
      expect(JSON.stringify([board.acts, board.cover, board.post])).not.toMatch(
        /null|NaN[^ ]|Infinity|undefined/,
      );
      expect(board.schedule.durationInFrames / 12).toSatisfy((it) => it >= 15 && it <= 30);
    }
  },
);

test('the named shares are rounded as in the report, and the rest makes up 100', () => {
  const { post } = profileOf(example('tuned'));
  expect(post.match(/(?<=^• .*: )\d+(?=%)/gm)).toEqual(['85', '8', '2', '5']);
});

test('percents add up to 100, and each stays within a point of its share', () => {
  expect(roundToWholePercents([0.2451, 0.2451, 0.2549, 0.2549])).toEqual([25, 25, 25, 25]);
  expect(roundToWholePercents([0.245, 0.245, 0.255, 0.2, 0.055])).toEqual([24, 25, 26, 25]);
  const weights = fc.array(fc.integer({ min: 1, max: 200 }), { minLength: 1, maxLength: 6 });
  fc.assert(
    fc.property(weights, (parts) => {
      const shares = parts.map((it) => it / sum(parts));
      const percents = roundToWholePercents(shares);
      const rows = parts.length > 4 ? [...shares.slice(0, 3), sum(shares.slice(3))] : shares;
      expect(sum(percents)).toBe(100);
      expect(percents.filter((it, at) => Math.abs(it - rows[at] * 100) >= 1)).toEqual([]);
    }),
    SEEDED,
  );
});
