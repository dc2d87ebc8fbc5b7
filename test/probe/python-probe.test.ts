import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DEFAULTS } from '../../src/probe/options';
import { PROBE, succeeded } from './harness';
import { EARLIER, inNotebook, measured, noPython, QUICK, withTorch, workloadSource } from './stand-ins';

describe.skipIf(noPython)('the Python probe by itself', () => {
  test.each([
    { body: 'gpu.launch(20, stream="side")', lesson: { kind: 'missed-work' } },
    { body: 'gpu.launch(20, device=1)', setup: 'gpu.launch(0, device=1)', lesson: { kind: 'missed-work' } },
    { body: 'gpu.launch(20); gpu.wait()', lesson: { cause: 'hidden-sync' } },
    { body: 'gpu.launch(20)', env: { CUDA_LAUNCH_BLOCKING: '1' }, lesson: { cause: 'launch-blocking' } },
  ])('records the evidence for $lesson', async ({ body, setup, env, lesson }) => {
    expect((await measured(withTorch({}, env), workloadSource(body, setup))).lesson).toMatchObject(lesson);
  });

  test.each([
    ['matches', 'return {"logits": [torch.tensor([1, 2])], "loss": 0.5}'],
    ['none', 'return None'],
    ['close', 'return torch.tensor([1 + next(counter) * 1e-6])'],
    ['unstable', 'return torch.tensor([next(counter)])'],
    ['differs', 'return torch.tensor([gpu.state["launches since sync"] > 1])'],
  ])('finds that the output check is "%s"', async (check, result) => {
    const source = workloadSource(`gpu.launch(1)\n${result}`, 'counter = iter(range(10**6))');
    expect((await measured(withTorch(), source)).run.output?.check).toBe(check);
  });

  test('fingerprints follow the code and the seeded inputs, not the folder or the line ends', async () => {
    const source = workloadSource('return x', 'import sizes\nx = torch.rand([sizes.WIDTH])');
    const fingerprints = async (model: string, sizes: string) => {
      const folder = withTorch();
      folder.write('sizes.py', sizes);
      const { fingerprint, inputFingerprint } = (await measured(folder, model)).run.workload;
      return [fingerprint, inputFingerprint];
    };
    const [code, input] = await fingerprints(source, 'WIDTH = 4\n');
    expect(await fingerprints(source.replaceAll('\n', '\r\n'), 'WIDTH = 4\r\n')).toEqual([code, input]);
    expect(await fingerprints(source, 'WIDTH = 2 + 2\n')).toEqual([
      expect.not.stringContaining(code!),
      input,
    ]);
    expect((await fingerprints(source, 'WIDTH = 5\n'))[1]).not.toBe(input);
  });

  test('warms up by time as well as by count', async () => {
    const { run } = await measured(withTorch(), workloadSource('gpu.launch(1)'), '--warmup-time', '0.5');
    expect(run.warmupRuns).toBeGreaterThan(2);
  });

  test("a batch's times are those of one call", async () => {
    const { run } = await measured(withTorch(), workloadSource('gpu.launch(20)'));
    // The batch has up to 15 calls of 20 ms. The margin is for a busy machine.
    for (const ms of [run.batch!.eventMs, run.batch!.wallMs]) {
      expect(ms).toBeGreaterThanOrEqual(20);
      expect(ms).toBeLessThan(60);
    }
  });

  test('a slow GPU gets one run within a small budget', async () => {
    const { run, codes } = await measured(withTorch(), workloadSource('gpu.launch(200)'), '--budget', '0.1');
    expect([run.sampleCount, run.warmupRuns, run.batch]).toEqual([1, 1, undefined]);
    expect(codes).toContain('few-samples');
  });

  test('a slow NVML stays outside all three clocks', async () => {
    const folder = withTorch({ nvml: { slowMs: 1000 } });
    const { run } = await measured(folder, workloadSource('gpu.launch(1)'));
    expect(run.telemetry?.powerW).toEqual([250.5]);
    expect(run.wallMs.max).toBeLessThan(1000);
  });

  test('sweeps, saves traces and leaves no temporary file', async () => {
    const folder = withTorch();
    folder.env.TMPDIR = folder.path;
    await succeeded(
      folder.python(PROBE, ...QUICK, '--size', '4', '8', '--name=-odd', '--save-trace', 'trace.json'),
    );
    expect(readdirSync(folder.path)).toEqual([
      'out',
      'timings.4.json',
      'timings.8.json',
      'trace.4.json',
      'trace.8.json',
    ]);
    expect(folder.read('timings.8.json').workload).toMatchObject({ name: '-odd', size: 8 });
  });

  test('measure() in a notebook writes the same format, and returns it', async () => {
    const folder = withTorch();
    await inNotebook(
      folder,
      'x = torch.tensor([1, 2])',
      'result = measure(lambda: torch.gpu.launch(1) or x, name="Моя сеть", samples=5, warmup=0)',
      'assert result == json.load(open("timings.json"))',
    );
    expect(folder.read()).toMatchObject({
      workload: { name: 'Моя сеть', inputFingerprint: expect.any(String) },
      warmupRuns: 0,
      output: { check: 'matches' },
    });
  });

  test("has measure's options and defaults", async () => {
    const folder = withTorch();
    const flags = ({ stdout }: { stdout: string }) => new Set(stdout.match(/(?<=^ {2}(-h, )?)--[a-z-]+/gm));
    const help = await folder.python(PROBE, '--help');
    const runnerOnly = ['--source', '--python', '--ssh', '--remote-dir', '--self-test'];
    expect(new Set([...flags(help), ...runnerOnly])).toEqual(flags(await folder.measure('--help')));
    const defaults = [...help.stdout.matchAll(/\(default:\s+(\d+)/g)].map((match) => Number(match[1]));
    expect(defaults).toEqual([
      0,
      DEFAULTS.trialTime,
      DEFAULTS.wait,
      DEFAULTS.samples,
      DEFAULTS.warmup,
      DEFAULTS.warmupTime,
      DEFAULTS.budget,
    ]);
    expect(help.stdout).toMatch(new RegExp(`${DEFAULTS.pairedSamples}\\s+with\\s+--versus`));
  });

  test.each([
    { args: ['--samples', '0'], status: 2, error: /samples must be/ },
    { args: ['--size', '4', '0'], status: 2, error: /size must be/ },
    { args: ['--workload', 'conv', '--workload=linear'], status: 2, error: /--workload is given twice/ },
    { args: ['--versus-name', 'b'], status: 2, error: /needs a workload to compare/ },
    { args: ['--output', '.'], status: 1, error: /Cannot write/ },
    { args: ['--workload', 'resnet'], status: 1, error: /linear, conv or FILE\.py:FUNCTION/ },
    { args: ['--workload', 'absent.py:make'], status: 1, error: /no workload file .*absent\.py/ },
    { args: ['--device', '2'], status: 1, error: /no GPU 2.*1 \(Stand-in GPU 1\)/ },
    { args: ['--workload', 'model.py:absent'], status: 1, error: /no function named absent/ },
    { args: ['--workload', 'model.py:sized'], status: 1, error: /give --size/ },
    { args: ['--workload', 'model.py:number', '--size', '3'], status: 1, error: /must take the size/ },
    { args: ['--workload', 'model.py:number'], status: 1, error: /must return the function.*int/ },
    { args: ['--workload', 'model.py:leave'], status: 1, error: /SystemExit: 0/ },
    { args: ['--workload', 'broken.py:make'], status: 1, error: /broken\.py", line 1[^]*SyntaxError/ },
  ])('refuses $args and keeps the earlier file', async ({ args, status, error }) => {
    const folder = withTorch();
    folder.write('timings.json', EARLIER);
    folder.write('broken.py', 'def make(:');
    folder.write(
      'model.py',
      'import sys\ndef sized(size): pass\ndef number(): return 1\ndef leave(): sys.exit(0)',
    );
    expect(await folder.python(PROBE, ...args)).toMatchObject({
      status,
      stderr: expect.stringMatching(error),
    });
    expect(folder.text('timings.json')).toBe(EARLIER);
  });
});
