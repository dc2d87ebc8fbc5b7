// The user's lines: real recordings from an H100, and made-up ones on each side of a rule.
import { readdirSync } from 'node:fs';
import { sum } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { findFinding } from '../../src/analysis/findings';
import { judgeTrust } from '../../src/analysis/trust';
import { formatJson } from '../../src/report/json';
import { describeRun } from '../../src/words/report/verdict';
import { fixture, measurement } from '../recording/documents';
import { analyzed, looping, starved, withLines } from '../recording/made-up';
import { reportOf } from '../report/results';
import { expectCause, LINES } from '../support/expected-causes';

const analyze = (name: string) => analyzed(fixture(`lines/${name}`));
const findLoop = (document: unknown) => findFinding(analyzed(document).findings, 'python-loop');
const listCures = (document: unknown) => analyzed(document).diagnosis.cures.map(({ code }) => code);
const say = (name: string, label: string) =>
  describeRun(analyzed(fixture(name))).find((line) => line.label === label)?.text;

describe('a real recording', () => {
  test.each(Object.entries(LINES))('of %s gets its cause, its cure and its line', (name, expected) => {
    expectCause(analyze(name), expected, name);
  });

  test.each(readdirSync('test/fixtures/lines'))('%s has lines that add up to its call', (file) => {
    const { lines, restOfLines, work, run, diagnosis } = analyze(file.replace('.json', ''));
    const all = [...lines, restOfLines!];
    const workUs = sum(run.timeline!.totals, (total) => total.sumUs);
    expect(sum(all, (line) => line.kernels)).toBe(work!.kernels.count);
    expect(
      sum([...run.lineCosts!.usual!.lines, run.lineCosts!.usual!.rest], (line) => line.gpuMs) * 1000,
    ).toBeCloseTo(workUs, 1);
    expect(restOfLines!.kernels).toBeLessThanOrEqual(0.01 * work!.kernels.count);
    expect(sum(all, (line) => line.cpuMs)).toBeCloseTo(run.submitMs.median, 6);
    expect(lines[0]).toBe(diagnosis.line);
  });

  test.each([
    ['confusion_loop', { rounds: 1444, waits: 0, isSequential: false, start: { line: 10 } }],
    ['handwritten_nms', { rounds: 97, waits: 97, isSequential: true, isForSize: true }],
    ['builtin_sum', { rounds: 1080, hides: { kind: 'operator', name: 'aten::add' } }],
    // The inner loop has 33,920 rounds, but under a third of the time.
    ['translation_decoder', { rounds: 1280, start: { line: 381 } }],
  ])('of %s counts the rounds of its loop', (name, loop) => {
    expect(findLoop(fixture(`lines/${name}`))).toMatchObject(loop);
  });

  test('offers a graph only after the removal of the loop, and never for a loop that the data ends', () => {
    expect(listCures(fixture('lines/confusion_loop'))).toEqual(['remove-loop', 'cuda-graph']);
    expect(listCures(fixture('lines/handwritten_nms'))).toEqual(['remove-loop']);
  });

  test('charges the backward pass to the forward line', () => {
    const { lines } = analyze('builtin_sum');
    expect(lines[0].kernelShare).toBeCloseTo(0.5, 2);
    expect(lines.find(({ text }) => text === 'loss.backward()')!.kernels).toBe(1);
  });

  test('names the line in the loop, with the share of the function that it calls', () => {
    const { line } = analyze('ranker_validation').diagnosis;
    expect([line!.cpuShare < 0.05, line!.share > 0.7]).toEqual([true, true]);
  });

  test.each([
    ['lines/tiny_matmuls', 'Line', "97% of the GPU's time, in 8,388,608 products of 4×4"],
    ['lines/grid_on_cpu', 'Line', 'computes on CPU tensors and uploads 14 times'],
    ['lines/llama_generate', 'Line', 'calls LlamaForCausalLM 16 times on a batch of 1'],
    ['lines/workers_restart', 'Why', 'starts its workers in every call'],
    ['lines/handwritten_nms', 'Why', 'a boolean mask'],
    ['fresh/handwritten_nms', 'Also', 'a boolean mask'],
  ])('%s says in "%s": %s', (name, label, words) => {
    expect(say(name, label)).toContain(words);
  });

  test('that is healthy gets its costliest line, and no alarm', () => {
    const { diagnosis } = analyze('healthy_autoencoder');
    expect(diagnosis).toMatchObject({
      waste: [],
      cures: [],
      line: { line: 295, why: 'gpu', isCause: false },
    });
  });

  test('has its lines in the JSON, led by the line to change', () => {
    const { lines, diagnosis } = JSON.parse(formatJson(reportOf(fixture('lines/confusion_loop')))).results[0];
    expect(lines[0]).toMatchObject({ line: 11, runs: 1444, kernels: 4332, waits: 0, loops: [{ line: 10 }] });
    expect(diagnosis.line).toMatchObject(lines[0]);
  });
});

describe('an older file', () => {
  test('shows its sampled lines, their callers and its waits', () => {
    const { lines } = analyzed(fixture('fresh/handwritten_nms'));
    expect(lines[0]).toMatchObject({ line: 124, waits: 97, callers: [{ function: 'call' }] });
    expect(lines[0].runs).toBeUndefined();
  });

  test('from a slow host blames the launches, and not other work', () => {
    const { findings, diagnosis, breakdown } = analyzed(fixture('cases/slow-host'));
    expect(findFinding(findings, 'gpu-idle')).toMatchObject({ cause: 'launches', mean: { isSlow: true } });
    expect([diagnosis.cures[0].code, breakdown!.cpu!.otherMs < 10]).toEqual(['no-checkpointing', true]);
    const usual = findFinding(analyze('grid_on_cpu.cold').findings, 'gpu-idle');
    expect(usual).toMatchObject({ mean: { isSlow: false } });
  });
});

describe('the median', () => {
  test.each(['fresh/grid_on_cpu', 'lines/grid_on_cpu.cold'])('of %s is not to be trusted', (name) => {
    expect(judgeTrust(analyzed(fixture(name))).grade).toBe('no');
  });

  test('means nothing once the middle half spans a factor of two', () => {
    const grade = (slowMs: number) =>
      judgeTrust(analyzed(measurement(Array.from({ length: 20 }, (_, run) => (run % 2 ? slowMs : 10)))))
        .grade;
    expect([grade(19), grade(21)]).toEqual(['roughly', 'no']);
  });

  test('drifts with the CPU where the GPU idles', () => {
    const times = Array.from({ length: 30 }, (_, run) => 10 + run / 10);
    const samples = { submitMs: times, eventMs: times, wallMs: times };
    expect(findFinding(analyzed({ ...starved(), samples }).findings, 'drift')!.isOfCpu).toBe(true);
    expect(findFinding(analyzed(measurement(times)).findings, 'drift')!.isOfCpu).toBe(false);
  });
});

describe('a loop', () => {
  const model = (calls: number) => ({ model: { name: 'Net', calls, batch: 1 } });

  test.each([
    ['has 15 rounds', looping({ runs: 15 })],
    ['takes under a quarter of the call', looping({}, { cpuMs: 2.4 })],
    ['keeps the GPU busy while it runs', looping({}, { cpuMs: 2.6, gpuMs: 2 })],
    ['does real work on the CPU in each round', looping({ runs: 50 }, { runs: 50, otherMs: 8, kernels: 0 })],
    ['walks through the layers of a network', looping({ loop: 'sequential' }, model(1))],
    [
      'runs a whole network on its own output',
      looping({ loop: 'sequential' }, { ...model(100), kernels: 5100 }),
    ],
    ['steps an optimizer', looping({}, { under: 'optimizer' })],
  ])('that %s is no finding', (_, document) => {
    expect(findLoop(document)).toBeUndefined();
  });

  test.each([
    ['has 16 rounds', looping({ runs: 16 }), undefined],
    ['takes over a quarter of the call', looping({}, { cpuMs: 2.6 }), undefined],
    ['calls a model on each item', looping({}, model(100)), 'model'],
    ['calls many small modules side by side', looping({}, model(1)), undefined],
    [
      'steps a recurrent cell',
      looping({ loop: 'sequential' }, { ...model(100), kernels: 5000 }),
      'sequential',
    ],
  ])('that %s is to be removed', (_, document, variant) => {
    const [cure] = analyzed(document).diagnosis.cures;
    expect([cure.code, cure.variant]).toEqual(['remove-loop', variant]);
  });

  test('inside a library is counted, but generate() has no loop to remove', () => {
    const lines = [{ cpuMs: 9, runs: 1, kernels: 200, ...model(64) }];
    const { hides, cure } = findLoop(withLines(lines))!;
    expect([hides, cure]).toEqual([{ kind: 'model', name: 'Net' }, undefined]);
    expect(findLoop(withLines(lines, { execution: { staticCacheCompiles: false } }))).toBeUndefined();
  });

  test('is not read into the commonest of many operators', () => {
    const calling = (calls: number) =>
      findLoop(withLines([{ cpuMs: 9, runs: 1, kernels: 200, repeats: { name: 'aten::mul', calls } }]));
    expect([calling(49)?.rounds, calling(50)?.rounds]).toEqual([undefined, 50]);
  });
});

test.each([
  [{ cpuTensorMs: 1.4 }, false],
  [{ cpuTensorMs: 1.6 }, true],
  [{ cpuTensorMs: 5, under: 'loader' }, false],
  [{ cpuTensorMs: 5, runs: 200 }, false],
])('work on CPU tensors, %o, is a finding: %s', (line, isFound) => {
  const { findings } = analyzed(withLines([{ cpuMs: 6, otherMs: 6, runs: 1, ...line }]));
  expect(findings.some(({ code }) => code === 'cpu-tensors')).toBe(isFound);
});
