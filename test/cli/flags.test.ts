import { afterEach, expect, test, vi } from 'vitest';
import { UsageError } from '../../src/common/errors';
import { createProgram } from '../../src/cli/program';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

/** Parses a command line, and gives the options that its command would run with. */
async function parsed(line: string) {
  const program = createProgram();
  const command = program.commands.find((it) => it.name() === line.split(' ')[0])!.action(() => {});
  await program.parseAsync(line.split(' '), { from: 'user' });
  return command.opts();
}

test.each([
  'render --timings a.json --timings b.json',
  'render --props a.json --props b.json',
  'regenerate --versus a.py:f --versus b.py:f',
  'measure --workload a.py:f --workload=b.py:f',
  'measure --output a.json --output b.json',
  'report a.json --html a.html --html b.html',
])('%s is a usage error', async (line) => {
  await expect(parsed(line)).rejects.toThrow(UsageError);
});

test('a later setting overrides an earlier one, with a warning', async () => {
  const warn = vi.spyOn(console, 'error').mockImplementation(() => {});
  expect(await parsed('measure --samples 5 --samples 7 --size 1 --size 2')).toMatchObject({
    samples: 7,
    size: [1, 2],
  });
  expect(warn.mock.calls).toEqual([['Warning: --samples is given twice, as 5 and 7. The last counts.']]);
});

test('a flag that npm kept for itself stops the command', async () => {
  vi.stubEnv('npm_lifecycle_event', 'measure');
  vi.stubEnv('npm_config_cache', 'a folder of npm');
  await parsed('measure');
  vi.stubEnv('npm_config_self_test', 'true');
  await expect(parsed('measure')).rejects.toThrow(
    /npm kept --self-test.*node bin\/gpu-timing-explainer\.js measure/,
  );
});

test('a flag that sets a prop is converted, and checked by the rule of that prop', async () => {
  expect(await parsed('render --fps 30 --entry 2 --acts call,timer --channel 7')).toMatchObject({
    fps: 30,
    entry: 2,
    acts: ['call', 'timer'],
    channel: '7',
  });
  vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  await expect(parsed('regenerate --fps 3')).rejects.toThrow(/'--fps <n>' argument '3' is invalid.*12/);
});
