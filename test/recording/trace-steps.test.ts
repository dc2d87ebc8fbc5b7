// Traces that mark no steps, and begin cold.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { analyzeTrace } from '../../src/analysis/trace-analysis';
import { readTrace } from '../../src/recording/trace/read-trace';
import { boardOf, spaced } from '../storyboard/board';
import { fixturePath, read, traceEvent } from './documents';
import { kernel, label, module, operator, times, traceOf } from './made-up-trace';

const analyze = (...parts: any[]) => analyzeTrace(readTrace(traceOf(...parts), 'trace'));
const run = (name: string, symbol = name) => operator(`aten::${name}`, {}, kernel(symbol, 100));
const loading = (us: number) => ({ cat: 'overhead', name: 'Lazy Function Loading', us, inside: [] });
const lookUp = () => operator('aten::embedding', {}, run('gather'));

/** Its products get another kernel for each length of the input. */
const layer = (length: number) => [...times(9, (at) => run(`op${at}`)), run('mm', `gemm_${length}`)];
const layers = (count: number, length = 0) => times(count, () => layer(length)).flat();
const token = (length: number) => [lookUp(), ...layers(3, length), run('argmax')];

test('of twelve tokens, the cold one and one that loads a kernel are left out', async () => {
  const [trace] = await read(readFileSync(fixturePath('cases/cold-decode.json.gz')));
  const { step, loadingSteps, diagnosis, breakdown } = analyzeTrace(trace);
  expect([step.count, loadingSteps, step.kernels]).toEqual([10, 1, 51]);
  expect(step.breakdown.totalMs).toBeCloseTo(8, 0);
  expect(breakdown.totalMs).toBeCloseTo(80, -1);
  expect(diagnosis.waste[0].cause).toBe('fp32');
});

test.each([
  ['with no set-up', 6, times(6, token).flat()],
  ['after a cold one', 5, times(6, token).flat().toSpliced(2, 0, loading(90_000))],
  ['after other work', 5, [run('isin'), loading(90_000), run('cumsum'), ...times(6, token).flat()]],
  ['with no look-up of tokens', 6, times(6, (at) => [run('conv'), ...layers(3, at)]).flat()],
  [
    'with a late load',
    5,
    times(6, (at) => [...token(at), ...(at === 3 ? [loading(50_000), run('topk')] : [])]).flat(),
  ],
])('steps whose kernels change are found %s', (_, count, parts) => {
  const { step } = analyze(...parts);
  expect([step.count, step.kernels]).toEqual([count, expect.closeTo(32, -1)]);
});

test.each([
  ['a language model', [lookUp(), ...layers(12), run('linear')]],
  ['a network with a stem', [run('conv'), run('pool'), ...layers(12), run('linear')]],
])('the layers of %s are no steps', (_, parts) => {
  expect(analyze(...parts).step).toMatchObject({ count: 1, kernels: parts.length });
});

test('of one cold forward pass, the part after the set-up is judged, and is called a part', () => {
  const parts = [module('Net_0', lookUp(), ...layers(1), loading(90_000), ...layers(9))];
  const { step, diagnosis } = analyze(...parts);
  expect([step.isPartial, step.kernels, diagnosis.pace]).toEqual([true, 90, 'gpu']);
  expect(step.breakdown.totalMs).toBeCloseTo(9, 0);
  const { post } = boardOf('linear', { timings: traceOf(...parts), film: 'profile', locale: 'en' });
  expect(spaced(post)).toMatch(/the step takes 9\.\d+ ms after its set-up/);
});

test('a forward pass whose set-up lasts to its end stays cold', () => {
  expect(analyze(module('Net_0', ...layers(9), loading(90_000), ...layers(1))).diagnosis.pace).toBe('set-up');
});

test('the only warm call is judged without its time in cudaMalloc', () => {
  const allocating = { cat: 'cuda_runtime', name: 'cudaMalloc', us: 30_000, inside: [] };
  const { step, diagnosis } = analyze(
    label('ProfilerStep#0', loading(90_000), ...layers(2)),
    label('ProfilerStep#1', ...layers(1), allocating, ...layers(1)),
  );
  expect([step.count, diagnosis.pace, step.breakdown.totalMs]).toEqual([1, 'gpu', expect.closeTo(2, 1)]);
});

test("a launch of 10 ms is set-up only if it is its kernel's first", () => {
  const findSetUp = (slowLaunch: number) => {
    const traceEvents = [1, 2].flatMap((correlation) => {
      const [startUs, launchUs] = [correlation * 20_000, correlation === slowLaunch ? 10_000 : 5];
      return [
        traceEvent('cuda_runtime', 'cudaLaunchKernel', startUs, launchUs, { correlation }),
        traceEvent('kernel', 'gemm', startUs + launchUs, 100, { correlation, device: 0, stream: 7 }),
      ];
    });
    return analyzeTrace(readTrace({ traceEvents }, 'trace')).findings.some(
      ({ code }) => code === 'cold-start',
    );
  };
  expect([findSetUp(1), findSetUp(2)]).toEqual([true, false]);
});
