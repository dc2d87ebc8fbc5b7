import { expect, test } from 'vitest';
import { besideBusyProcess } from '../recording/made-up';
import { formatFactor, formatFilmTime } from '../../src/words/figures';
import { loadWords } from '../../src/words';
import { CASES, recordedCall, timed } from '../support/cases';
import { boardOf, footerOf, saidIn, spaced } from './board';

const lastCard = (name: string, props = {}) => boardOf(name, props).acts[3].scene.cards[2];

test.each([
  [2, 'в 2 раза'],
  [5, 'в 5 раз'],
  [8.84, 'в 8,8 раза'],
  [9.97, 'в 10 раз'],
  [12, 'в 12 раз'],
  [21.3, 'в 21 раз'],
  [672.1, 'в 672 раза'],
  [1234, 'в 1230 раз'],
  [1e6, 'в 1\u00a0000\u00a0000 раз'],
  [1.04, undefined],
  [0.5, undefined],
  [Infinity, undefined],
  [NaN, undefined],
])('a ratio of %d is %s', (ratio, words) => {
  expect(formatFactor(ratio, 1, loadWords('ru'))).toBe(words);
});

test('Russian counts agree, and times keep their zeros', () => {
  const { kernels, medianOf } = loadWords('ru').counts;
  expect([1, 3, 11, 21, 218].map((count) => kernels(String(count), count)).join()).toBe(
    '1 кернел,3 кернела,11 кернелов,21 кернел,218 кернелов',
  );
  expect([1, 2, 21].map((count) => medianOf(String(count), count)).join()).toBe(
    'один прогон,медиана 2 прогонов,медиана 21 прогона',
  );
  expect([5, 5.02, 0, 212_000].map((ms) => spaced(formatFilmTime(ms, 'ms', loadWords('en')))).join()).toBe(
    '5.00 ms,5.02 ms,0 ms,212 s',
  );
});

test('the cover and each act say the main fact, and the last line the cure', async () => {
  const names = [
    'a plain call',
    'a queue',
    'small launches',
    'CPU work first',
    'a sync inside',
    'a side stream',
    'a blocking copy',
    'a pinned copy',
    'left on the CPU',
    'a short kernel',
    'a slow tail',
    'a training step',
    'a scaled training step',
    'autograd on',
    'a full queue',
  ];
  const texts = names.map((name) => [name, ...saidIn(name)].join('\n  '));
  await expect(`${texts.join('\n')}\n`).toMatchFileSnapshot('explainer-captions.txt');
});

test('the last card is ticked or crossed by what was recorded, and by nothing else', () => {
  const tones = ['a plain call', 'autograd on', 'a training step', 'linear', 'left on the CPU'].map(
    (it) => lastCard(it).badge.tone,
  );
  expect(tones).toEqual(['right', 'wrong', 'right', 'info', 'info']);
  expect(boardOf('left on the CPU').acts[2].captions.tone).toBe('caution');
  expect(saidIn('a training step').join()).not.toContain('no_grad');
});

test('the event time goes with no word of pauses only where the file bears that out', () => {
  const claims = (name: string, props = {}) =>
    /stamps them \/ From start to end: [^/]*$/.test(saidIn(name, props)[3]);
  expect(claims('linear', { timings: timed(0.06, 40, 40, { kernels: { count: 1, sumMs: 39.5 } }) })).toBe(
    true,
  );
  expect(
    ['linear', 'summary', 'CPU work with kernels', 'many launches'].filter((name) => claims(name)),
  ).toEqual([]);
  expect(claims('linear', { timings: recordedCall('medium-matmul') })).toBe(false);
  const shared = besideBusyProcess(recordedCall('linear'));
  expect(saidIn('linear', { timings: shared })[3]).toMatch(/43.6 ms \/ Another process/);
});

test('a file with no timeline is told with what it has', () => {
  expect(saidIn('linear')[2]).toMatch(/672× too low.*0\.0647 ms instead of 43\.5 ms/);
  expect(saidIn('long')[2]).toContain('1.27 ms instead of 1350 ms');
  expect(saidIn('resnet50-b1').join()).toMatch(/^(?!.*idle).*holds the CPU.*It agrees: the call holds/);
  expect(saidIn('many launches')[1]).toMatch(/idle 77%/);
  expect(saidIn('hidden sync with kernels')[1]).toContain('A sync hides');
  expect(saidIn('side-stream')[1]).toContain('Likely on another stream');
  expect(saidIn('linear', { timings: timed(9.4, 10, 10) })[2]).toContain('9.40 ms instead of 10.0 ms');
  const notes = ['hidden sync with kernels', 'many launches', 'resnet50-b1'].map(
    (name) => boardOf(name, { locale: 'en' }).acts[0].scene.notes[0].text,
  );
  expect(notes).toEqual(['a diagram, not to scale', 'no timeline: totals only', 'no timeline: totals only']);
});

test.each([
  'ratio below one',
  'events beyond the wall time',
  'held and missed',
  'submit of zero, one sample',
])('%s gets no ratio', (name) => {
  expect(saidIn(name).join() + boardOf(name, { locale: 'en' }).post).not.toMatch(
    /×|(\b[\d.]+ ms) instead of \1/,
  );
});

test('the snippet creates its events, but gives those lines up where it must join a stream', () => {
  const lines = (name: string) => boardOf(name).acts[2].scene.stage.listing.lines.map((it) => it.code.text);
  expect(lines('a plain call').filter((line) => line.includes('enable_timing=True'))).toHaveLength(2);
  expect(lines('a side stream').slice(1, 4)).toEqual([
    'model(x)',
    expect.stringContaining('wait_stream'),
    'end.record()',
  ]);
});

test.each(Object.keys(CASES))('%s keeps its lanes, its queue and its panel through three acts', (name) => {
  const stages = boardOf(name)
    .acts.slice(0, 3)
    .map(({ scene: { stage } }) => [stage.lanes, stage.queue, stage.listing.panel]);
  expect(stages.slice(1)).toEqual([stages[0], stages[0]]);
});

test('the queue holds work ahead of a busy GPU, and next to none where the GPU starves', () => {
  const longestWait = (name: string) =>
    Math.max(...boardOf(name).acts[1].scene.queued.map((it) => it.box.left - it.launchX));
  expect(longestWait('a queue')).toBeGreaterThan(600);
  expect(longestWait('small launches')).toBeLessThan(20);
});

test.each(['a plain call', 'a queue', 'a sync inside', 'a full queue'])(
  'in %s the work stands between the events, and starts before synchronize() runs',
  (name) => {
    const { scene, cues } = boardOf(name).acts[2];
    const { start, end } = scene.markers;
    expect(Math.min(...scene.queued.map((it) => it.box.left))).toBeGreaterThanOrEqual(start.queued.box.right);
    expect(Math.max(...scene.queued.map((it) => it.box.right))).toBeLessThanOrEqual(end.queued.box.left);
    expect(cues.stampStart[1]).toBeLessThanOrEqual(cues.call[0]);
    expect(cues.work[0]).toBeLessThan(cues.wait[0]);
    expect(cues.stampEnd[0]).toBeGreaterThanOrEqual(cues.work[1]);
  },
);

test('a card has figures only where they make its point', () => {
  const rows = (name: string, card: number, props = {}) =>
    boardOf(name, { locale: 'en', ...props }).acts[3].scene.cards[card].rows.map(
      (it) => it.name.text || spaced(it.figure.text),
    );
  const warmUp = (firstCallMs?: number) =>
    rows('linear', 0, { timings: timed(0.06, 40, 40, { firstCallMs }) });
  expect([warmUp(200), warmUp(39), warmUp(undefined)]).toEqual([['first call', 'later'], [], []]);
  expect([rows('a slow tail', 1), rows('markup', 1)]).toEqual([['median', 'mean'], ['21 runs']]);
  expect([rows('autograd on', 2), rows('a plain call', 2)]).toEqual([['autograd', 'mode'], []]);
});

test('a power limit and a cure for slow kernels are no part of how to time a call', () => {
  const board = boardOf('a plain call');
  expect(footerOf(board)).toEqual(['H200 · Linear 8192, batch 16384, fp32']);
  expect(board.post).not.toMatch(/TF32|лимит/);
});

test('long names cost no caveat, and every finding is a notice', () => {
  const board = boardOf('long names, driver, every caveat', { locale: 'en' });
  const footer = footerOf(board).join(' · ');
  for (const caveat of ['output differs', 'shared GPU', 'under a profiler', 'CUDA driver API']) {
    expect([footer, board.post]).toEqual([expect.stringContaining(caveat), expect.stringContaining(caveat)]);
  }
  expect(footer).toMatch(/…[^·]*fp32/);
  expect(board.notices.join()).toMatch(/Finding shared-gpu.*Finding few-samples/);
});

test('what a file lacks is left out', () => {
  const board = boardOf('summary', { gpuName: undefined });
  expect(footerOf(board)).toEqual(['3840×2160']);
  expect(board.notices.join()).toContain('--gpu-name');
});
