// Measuring an unedited script, on the stand-in for PyTorch.
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { type Folder, isRunning, PROBE, succeeded } from './harness';
import { EARLIER, noPython, pidsIn, withTorch } from './stand-ins';

const BRIEF = ['--budget', '4', '--warmup', '2', '--warmup-time', '0', '--samples', '12'];
const HEAD =
  'import atexit, os, subprocess, sys, time; from torch import gpu; from torch.optim.optimizer import Optimizer';

/** The first of these lines is line 2 of train.py. */
function withScript(...lines: string[]): Folder {
  const folder = withTorch();
  folder.write('train.py', [HEAD, ...lines].join('\n'));
  return folder;
}

const runProbe = (folder: Folder, ...args: string[]) => folder.python(PROBE, ...BRIEF, ...args);

async function measureScript(folder: Folder, ...args: string[]) {
  const ended = await succeeded(runProbe(folder, ...args, 'train.py'));
  const analysis = folder.analyze();
  return { ...ended, ...analysis, script: analysis.run.script!, kernels: analysis.run.kernels?.count };
}

const GUARDED = [
  'atexit.register(lambda: open("saved at exit", "w"))',
  'helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(100)"])',
  'print("pids", os.getpid(), helper.pid, sys.argv, __name__, flush=True)',
  'optimizer = Optimizer()',
  'try:',
  '    while True:',
  '        gpu.launch(3); optimizer.step()',
  'finally:',
  '    open("saved", "w")',
];
const hasSaved = (folder: Folder) =>
  ['saved', 'saved at exit'].some((it) => existsSync(join(folder.path, it)));

describe.skipIf(noPython)("a script's step", () => {
  test('holds both optimizers and all the micro-batches, and names the line to change', async () => {
    const { script, kernels, diagnosis, lines, stdout, stderr } = await measureScript(
      withScript(
        'first, second = Optimizer(), Optimizer()',
        'def prepare():',
        '    time.sleep(0.006)',
        'for epoch in range(10**6):',
        '    for batch in range(1000):',
        '        prepare(); gpu.launch(1)',
        '        if batch % 2:',
        '            first.step()',
        '            second.step()',
      ),
    );
    expect([script, kernels]).toMatchObject([{ border: 'optimizer', step: { line: 10 } }, 4]);
    expect(diagnosis.line).toMatchObject({ line: 4, runs: 2, isCause: true });
    expect(lines.find(({ line }) => line === 7)).toMatchObject({ runs: 2, kernels: 2 });
    expect(stdout).toMatch(/the step held the CPU[^]*Whether the step wastes/);
    expect(stderr).toMatch(
      /will really run[^]*Found the step: from one optimizer step to the next, at train.py:10/,
    );
  });

  test("follows the rarer optimizer, such as a GAN's generator", async () => {
    const { kernels } = await measureScript(
      withScript(
        'critic, generator = Optimizer(), Optimizer()',
        'while True:',
        '    for _ in range(5): gpu.launch(1); critic.step()',
        '    generator.step()',
      ),
    );
    expect(kernels).toBe(11);
  });

  test('is a round of the main loop in inference, and not of a loop before it or inside it', async () => {
    const { script, kernels, lines } = await measureScript(
      withScript(
        'for layer in range(8):',
        '    gpu.launch(0.1); time.sleep(0.012)',
        'for number in range(10**6):',
        '    with gpu.no_grad():',
        '        for token in range(3):',
        '            gpu.launch(2)',
        '    gpu.read_back()',
      ),
    );
    expect([script, kernels]).toMatchObject([{ border: 'loop', step: { line: 4 } }, 3]);
    expect(lines.find(({ line }) => line === 7)).toMatchObject({ runs: 3, kernels: 3 });
  });

  test.each([5, 4])('is overruled by --step at line %d', async (line) => {
    const folder = withScript(
      'optimizer = Optimizer()',
      'while True:',
      '    for _ in range(10**6):',
      '        gpu.launch(2)',
      '    optimizer.step()',
    );
    const { script, kernels } = await measureScript(folder, '--step', `train.py:${line}`);
    expect([script, kernels]).toMatchObject([{ border: 'line', step: { line } }, 1]);
  });

  test('has the pace of the free loop, and its rare slow steps spoil nothing', async () => {
    const { clock, run, diagnosis, slowSteps } = await measureScript(
      withScript(
        'optimizer = Optimizer()',
        'for step in range(10**6):',
        '    time.sleep(0.004); gpu.launch(10); optimizer.step()',
        '    if step % 25 == 0: gpu.launch(60)',
      ),
      '--budget=12',
    );
    // With a sync at each border, the CPU's 4 ms no longer overlap the GPU's 10.1.
    expect([clock.median, run.wallMs.median > 14]).toEqual([expect.closeTo(10.1, 2), true]);
    expect(diagnosis).toMatchObject({ pace: 'gpu', doubts: [], waste: [] });
    expect(slowSteps!.slowMs).toBeCloseTo(70.1, 0);
  });
});

describe.skipIf(noPython)('ending a script', () => {
  test.each(['measure', 'the probe'])('from %s runs none of its code, and leaves no process', async (way) => {
    const folder = withScript(...GUARDED);
    const args = ['train.py', '--output', 'hunter2', '--tune'];
    const { stdout, stderr } = await succeeded(
      way === 'measure' ? folder.measure(...BRIEF, ...args) : runProbe(folder, ...args),
    );
    expect(stdout + stderr).toContain("['train.py', '--output', 'hunter2', '--tune'] __main__");
    await vi.waitFor(() => expect(pidsIn(stdout + stderr).filter(isRunning)).toEqual([]));
    expect([hasSaved(folder), folder.text('timings.json').includes('hunter2')]).toEqual([false, false]);
    expect(folder.read().timeline).toBeDefined();
  });

  test('keeps each checkpoint that its own steps overwrite or remove, and no other file', async () => {
    const folder = withScript(
      'import pathlib, pickle, shutil',
      'from safetensors import serialize_file',
      'from torch.serialization import save',
      'class Tools: opener = open',
      'assert pickle.loads(pickle.dumps([open, os.remove])) == [open, os.remove]',
      'os.remove("removed.ckpt"); os.rename("rotated.pt", "old.pt"); shutil.rmtree("checkpoint-5")',
      'optimizer = Optimizer()',
      'while True:',
      '    for name in ("saved", "fresh.pt", "old.pt"): save("new", name)',
      '    for name in ("opened.ckpt", "train.log"): Tools().opener(name, mode="wb").close()',
      '    serialize_file("new", "model.safetensors"); open("read.pt").close()',
      '    shutil.copyfile("fresh.pt", "copied.pth.tar"); pathlib.Path("fresh.pt").replace("replaced.pt")',
      '    gpu.launch(2); optimizer.step()',
    );
    // Like the real one, this writes with none of the functions that open a file for Python.
    folder.write(
      'libraries/safetensors.py',
      'import io\ndef serialize_file(text, name): io.FileIO(name, "w").close()',
    );
    folder.env.PYTHONPATH += delimiter + join(folder.path, 'libraries');
    const lost =
      'checkpoint-5/a/b.bin copied.pth.tar model.safetensors opened.ckpt removed.ckpt replaced.pt rotated.pt saved'.split(
        ' ',
      );
    for (const name of [...lost, 'read.pt', 'train.log']) folder.write(name, name);
    await measureScript(folder);
    const kept = readdirSync(join(folder.path, 'out/history')).filter((name) => !name.endsWith('.json'));
    expect(kept.map((name) => folder.text(`out/history/${name}`)).sort()).toEqual(lost);
  });

  test('by Ctrl-C runs none of its code either', async () => {
    const folder = withScript(...GUARDED);
    const running = runProbe(folder, '--warmup-time=100', '--budget=400', 'train.py');
    await vi.waitFor(() => expect(running.stderr()).toContain('Warming up'), 30_000);
    running.child.kill('SIGINT');
    const { status, stdout } = await running;
    await vi.waitFor(() => expect(pidsIn(stdout).filter(isRunning)).toEqual([]));
    expect([status, hasSaved(folder)]).toEqual([130, false]);
  });
});

describe.skipIf(noPython)('a script', () => {
  test('runs as __main__, with its own folder first on the path, and spawns workers', async () => {
    const folder = withTorch();
    folder.write('project/data.py', 'SIZE = 2');
    folder.write(
      'project/train.py',
      [
        HEAD,
        'import data, multiprocessing',
        'def double(x): return 2 * x',
        'if __name__ == "__main__":',
        '    pool, optimizer = multiprocessing.get_context("spawn").Pool(1), Optimizer()',
        '    while True: gpu.launch(pool.apply(double, [data.SIZE])); optimizer.step()',
      ].join('\n'),
    );
    await succeeded(folder.measure(...BRIEF, 'project/train.py'));
    expect(folder.read()).toMatchObject({
      workload: { name: 'train.py' },
      kernels: { sumMs: expect.closeTo(4.1) },
    });
  });

  test('that ends early gives what was seen, and its exit handlers run', async () => {
    const folder = withScript(
      GUARDED[0],
      'optimizer = Optimizer()',
      'for _ in range(10): gpu.launch(2); optimizer.step()',
      'sys.exit(0)',
    );
    const { run, stderr } = await measureScript(folder);
    expect([run.sampleCount, run.freeMs, hasSaved(folder)]).toEqual([6, undefined, true]);
    expect(stderr).toContain('only what was seen');
  });

  test.each([
    [
      'fails',
      ['def load(): 1 / 0', 'load()'],
      [],
      /The script failed[^]*train\.py", line 2, in load[^]*ZeroDivisionError/,
    ],
    ['exits with an error', ['sys.exit("no data")'], [], /The script failed[^]*no data/],
    ['has no loop', ['gpu.launch(1)'], [], /ended before a step was found.*--step/],
    [
      'never steps',
      ['while True:', '    time.sleep(0.01)'],
      ['--wait', '1'],
      /No step was found within 1 s.*--step/,
    ],
    ['has no such line', [], ['--step', 'train.py:99'], /line 99 of train\.py, which holds no statement/],
    ['is to be tuned', ['open("saved", "w")'], ['--tune'], /--tune.*make\(\).*--workload/],
  ])('that %s gets a message, and the earlier file stays', async (_, lines, args, message) => {
    const folder = withScript(...lines);
    folder.write('timings.json', EARLIER);
    for (const run of [
      () => folder.measure(...args, 'train.py'),
      () => runProbe(folder, ...args, 'train.py'),
    ]) {
      const { status, stderr } = await run();
      expect([status !== 0, stderr]).toEqual([true, expect.stringMatching(message)]);
    }
    expect([folder.text('timings.json'), hasSaved(folder)]).toEqual([EARLIER, false]);
  });

  test('that fails after its timed steps keeps them, and the profiler is not blamed', async () => {
    // The stand-in notes shapes only under the profiler.
    const step = '    gpu.launch(3); optimizer.step(); assert not gpu.state.get("shapes"), "no more data"';
    const folder = withScript('optimizer = Optimizer()', 'while True:', step);
    const { stderr } = await succeeded(folder.measure(...BRIEF, 'train.py'));
    expect(stderr).toMatch(/The script failed[^]*no more data\s+Warning: that came after the timed runs/);
    expect(stderr).not.toContain('crashed or hung');
    expect(folder.read().samples.eventMs).toHaveLength(12);
  });
});
