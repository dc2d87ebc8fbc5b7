import { resolve } from 'node:path';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { addMeasureOptions, type MeasureOptions } from '../../src/cli/measure-options';
import { buildMeasurePlan } from '../../src/cli/measure-plan';
import { resolveUserPath } from '../../src/cli/paths';

function plan(line: string) {
  const command = addMeasureOptions(new Command().exitOverride().configureOutput({ writeErr: () => {} }));
  return buildMeasurePlan(
    resolveUserPath('timings.json'),
    command.parse(line.split(' '), { from: 'user' }).opts<MeasureOptions>(),
  );
}

test.each([
  ['--samples 0', /--samples.*from 1 to/],
  ['--samples 2.5', /whole number/],
  ['--warmup -1', /--warmup.*0 or more/],
  ['--budget Infinity', /--budget/],
  ['--device cuda:0', /--device/],
  ['--size 8,', /--size/],
  ['--size 1.5', /whole number/],
  ['--name=', /empty/],
  ['--ssh=-oOption', /must be a host/],
  ['--source jax', /torch, driver/],
  ['--workload model.py', /FILE\.py:FUNCTION/],
  ['--workload spin', /needs --source driver/],
  ['--source driver --workload model.py:make', /needs --source torch/],
  ['--source driver --ssh box', /--ssh works with --source torch only/],
  ['--source driver --size 20000', /at most 16384/],
  ['--remote-dir work', /needs --ssh/],
  ['--nsight --save-trace trace.json', /one profiler/],
  ['--cache hot', /warm, cold/],
  ['--versus model.py', /--versus must be.*FILE\.py:FUNCTION/],
  ['--cures tf32', /--cures needs --tune/],
  ['--trial-time 9', /--trial-time needs --tune/],
  ['--tune --versus a.py:f', /--tune makes its own pair/],
  ['--tune --source driver', /--tune works with --source torch only/],
  ['--versus-name b', /needs --versus/],
  ['--source driver --versus a.py:f', /--versus works with --source torch only/],
])('refuses %s', (line, error) => {
  expect(() => plan(line)).toThrow(error);
});

test('sizes come with spaces, commas or repeats', () => {
  expect(plan('--size 1 2,3 --size 3 4').sizes).toEqual([1, 2, 3, 4]);
  expect(plan('--source driver --workload spin --size 0.5').sizes).toEqual([0.5]);
});

test('the probe chooses the number of runs, unless it is given', () => {
  const lines = ['--cache warm', '--versus a.py:f', '--versus a.py:f --samples 50'];
  expect(lines.map((line) => plan(line).options.samples)).toEqual([undefined, undefined, 50]);
});

test('--warmup 0 means no warm-up, unless a time is given', () => {
  expect(plan('--warmup 0').options.warmupTime).toBe(0);
  expect(plan('--warmup 0 --warmup-time 2').options.warmupTime).toBe(2);
});

test("paths are resolved here, but the server's are left alone", () => {
  expect(plan('--python env/python').place.python).toBe(resolve(resolveUserPath('.'), 'env/python'));
  expect(plan('--python python3.12').place.python).toBe('python3.12');
  expect(plan('--ssh box --python env/python').place).toEqual({ host: 'box', python: 'env/python' });
  expect(plan('--workload C:\\work\\model.py:make').options.workload).toBe('C:\\work\\model.py:make');
});
