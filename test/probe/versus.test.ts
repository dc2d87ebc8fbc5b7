import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compareRuns } from '../../src/analysis/comparison';
import { type Folder, PROBE, succeeded } from './harness';
import { inNotebook, noPython, QUICK, withTorch, workloadSource } from './stand-ins';

const PAIR = [...QUICK, '--budget', '3', '--workload', 'old/model.py:make', '--versus', 'new/model.py:make'];
const INPUT = 'x = torch.rand([4])';

function withPair(before: string, after: string): Folder {
  const folder = withTorch();
  folder.write('old/model.py', before);
  folder.write('new/model.py', after);
  return folder;
}

const compared = (folder: Folder) => compareRuns(folder.analyze(), folder.analyze('timings.versus.json'));

describe.skipIf(noPython)('measure --versus', () => {
  test('alternates, with an untimed call after each switch, and profiles last', async () => {
    const side = (letter: string, ms: number) =>
      workloadSource(`print("<${letter}>"); gpu.launch(${ms})\nreturn x`, INPUT);
    const folder = withPair(side('a', 8), side('b', 4));
    const { stdout, stderr } = await succeeded(
      folder.measure(...PAIR, '--versus-name', 'Fused', '--save-trace', 't.json'),
    );
    const timed = stderr
      .slice(stderr.indexOf('Timing 12'))
      .match(/(?<=<)[ab](?=>)/g)!
      .join('');
    expect(timed).toMatch(/^(aabb|bbaa){12}/);
    expect(
      stderr
        .slice(stderr.indexOf('Recording a timeline'))
        .match(/<[ab]>/g)!
        .join(''),
    ).toBe('<a><a><a><b><b><b>');
    expect(readdirSync(folder.path)).toEqual([
      'new',
      'old',
      'out',
      't.json',
      't.versus.json',
      'timings.json',
      'timings.versus.json',
    ]);
    expect(folder.read('timings.versus.json')).toMatchObject({
      workload: { name: 'Fused' },
      pair: { side: 'after' },
      kernels: { sumMs: 4 },
    });
    expect(compared(folder)).toMatchObject({
      paired: true,
      verdict: 'faster',
      work: 'same',
      likeness: { workload: 'different', input: 'same' },
    });
    expect(stdout).toMatch(/^Fused against model.py:make\n.*× faster[^]*99% interval[^]*outputs are equal/);
  });

  test("neither side meets the other's switches or modules", async () => {
    const side = (setup: string, state: string) =>
      workloadSource(
        `import layers\nassert (torch.backends.cudnn.benchmark, torch.is_grad_enabled(), layers.SIDE) == (${state})`,
        `import layers\n${setup}`,
      );
    const folder = withPair(
      side('torch.backends.cudnn.benchmark = True', 'True, True, "old"'),
      side('torch.set_grad_enabled(False)', 'False, False, "new"'),
    );
    for (const name of ['old', 'new']) folder.write(`${name}/layers.py`, `SIDE = "${name}"`);
    await succeeded(folder.python(PROBE, ...PAIR));
    expect(folder.read().pair!.switches).toEqual(['grad mode', 'cudnn.benchmark']);
    expect(folder.read().timeline).toBeDefined();
  });

  test.each([
    ['x.map(lambda it: it * 1.001)', 'same', 0.001],
    ['x.map(lambda it: it / 2)', 'output-differs', 0.5],
    ['x[:2]', 'output-differs', undefined],
    ['None', 'unverified', undefined],
  ])('returning %s in place of x is work that is %s', async (result, work, relative) => {
    const folder = withPair(
      workloadSource('return x', INPUT),
      workloadSource(`assert x.shape\nreturn ${result}`, INPUT),
    );
    await succeeded(folder.python(PROBE, ...PAIR));
    expect(compared(folder).work).toBe(work);
    expect(folder.read().pair!.outputs?.relative).toEqual(relative && expect.closeTo(relative, 4));
  });

  test('works in a notebook, and leaves its switches as they were', async () => {
    const folder = withTorch();
    await inNotebook(
      folder,
      'def after(): torch.backends.cudnn.benchmark = True',
      'def before(): assert not torch.backends.cudnn.benchmark',
      'one, other = measure(before, "Net", versus=after, versus_name="Tuned", **QUICK)',
      'assert one["pair"]["id"] == other["pair"]["id"] and not torch.backends.cudnn.benchmark',
    );
    expect(folder.read('timings.versus.json').workload.name).toBe('Tuned');
    expect(compared(folder).paired).toBe(true);
  });
});
