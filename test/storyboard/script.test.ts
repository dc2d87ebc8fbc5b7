import { expect, test } from 'vitest';
import { factorOf } from '../../src/films/explainer/figures';
import { WORDINGS } from '../../src/storyboard/words';
import { timed } from '../support/cases';
import { boardOf, spaced } from './board';

const said = (name: string, props: object = {}) =>
  spaced(boardOf(name, { locale: 'en', ...props }).script.speech);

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
  expect(factorOf(ratio, WORDINGS.ru)).toBe(words);
});

test.each([
  [1, 'один замер'],
  [2, 'медиана по 2 замерам'],
  [21, 'медиана по 21 замеру'],
  [111, 'медиана по 111 замерам'],
  [12345, 'медиана по 12\u00a0345 замерам'],
])('%d samples are %s', (count, words) => {
  expect(boardOf('linear', { timings: timed(1, 9, 9, { count }) }).script.method).toEqual([words]);
});

test('an asynchronous call gives both numbers in one unit, and their ratio', () => {
  expect(said('linear')).toMatch(/672× too low.*0\.0647 ms instead of 43\.5 ms.*how long the GPU worked/);
  expect(said('long')).toContain('1.27 ms instead of 1350 ms');
  expect(said('submit of zero, one sample')).toMatch(/^(?!.*too low).*0 ms instead of 5 ms/);
});

test('timers are said to agree within 5% only, and never to be wrong by a factor', () => {
  expect(said('resnet50-b1')).toMatch(/They agree: 3\.62 ms and 3\.66 ms.*other code/);
  expect(said('linear', { timings: timed(9.4, 10, 10) })).toMatch(/Timer 9\.4 ms, events 10 ms.*Other code/);
  expect(said('resnet50-b1') + said('ratio below one')).not.toMatch(/×|GPU worked/);
});

test('the cause and the kernel time are given only where they are known', () => {
  expect(said('resnet50-b1')).toContain('This call holds the CPU');
  expect(said('resnet50-b1')).not.toContain('Kernels');
  expect(said('many launches')).toMatch(/Tiny launches.*Kernels in total: 0\.828 ms/);
  expect(said('hidden sync with kernels')).toContain('A sync hides');
});

test('missed work is set against the synced time, with its cure', () => {
  expect(said('side-stream')).toMatch(
    /instead of 21\.3 ms.*Events 0\.0602 ms, synced 21\.3 ms.*Join all streams/,
  );
  expect(said('side-stream')).not.toContain('GPU worked');
});

test('a short call is called launch overhead', () => {
  expect(said('tiny')).toMatch(/17\.1 µs is mostly launch overhead.*Time a batch/);
});

test("a shared GPU's event time is not called its work", () => {
  const timings = timed(0.06, 40, 40, { conditions: { otherProcesses: 1 } });
  expect(said('linear', { timings })).toContain('Another process used the GPU');
  expect(said('linear', { timings })).not.toContain('GPU worked');
});

test('the footer gives the driver API and the profiler, and every finding is a notice', () => {
  const { footer, notices, script } = boardOf('long names, driver, every caveat', { locale: 'en' });
  expect(footer.method.text).toContain('CUDA driver API · under a profiler');
  expect(footer.subject.text).toMatch(/…[^·]*batch, fp32$/);
  expect(script.analysis.findings.length).toBeGreaterThan(2);
  for (const { message } of script.analysis.findings) expect(notices.join()).toContain(message);
});

test('what a file lacks is left out', () => {
  expect(boardOf('submit of zero, one sample').checklist.warmUp).toBeUndefined();
  const { footer, notices, checklist } = boardOf('summary', { gpuName: undefined });
  expect(footer.subject.text).toBe(boardOf('summary').script.workload);
  expect(notices.join()).toContain('--gpu-name');
  expect(checklist.spread.dots).toEqual([]);
});
