import { readdirSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { compareRuns } from '../../src/analysis/comparison';
import { type Folder, linesToPaste, isRunning, PROBE, succeeded } from './harness';
import { EARLIER, MODEL, noPython, pidsIn, QUICK, withTorch, workloadSource } from './stand-ins';

const TUNE = [...QUICK, ...MODEL, '--budget', '2', '--tune'];
const TF32 = 'gpu.state["precision"] == "high"';
const BF16 = 'gpu.state["autocast"] == torch.bfloat16';
const FP16 = 'gpu.state["autocast"] == torch.float16';
const COMPILED = 'gpu.state["compiled"]';

/** An fp32 product, whose lines say what each cure does to it. */
function withModel(lines: string[], setup = ''): Folder {
  const folder = withTorch();
  folder.write(
    'model.py',
    workloadSource(['y = torch.mm(x, x)', ...lines].join('\n'), `x = torch.rand([4])\n${setup}`),
  );
  return folder;
}

function trialsIn(folder: Folder) {
  const { run, trials } = folder.analyze();
  const judged = trials!.map((it, at) => ({ ...it, measuredAgain: run.trials![at]!.again !== undefined }));
  return Object.fromEntries(judged.map((it) => [it.cures.join('+'), it]));
}

async function tuned(folder: Folder, cures: string, ...more: string[]) {
  const ended = await succeeded(folder.python(PROBE, ...TUNE, '--cures', cures, ...more));
  return { ...ended, trials: trialsIn(folder) };
}

describe.skipIf(noPython)('--tune', () => {
  test('tries the cures and the best two together, and saves the winner as a pair', async () => {
    const folder = withModel([
      `gpu.launch((2 if ${BF16} else 4 if ${TF32} else 8) / (2 if ${COMPILED} and ${BF16} else 1))`,
      `gpu.use_memory(300 if ${BF16} else 100)`,
      `return y.map(lambda it: it * 1.01) if ${BF16} else y`,
    ]);
    const { stdout, stderr } = await succeeded(folder.measure(...TUNE));
    expect(trialsIn(folder)).toMatchObject({
      tf32: { outcome: 'faster', output: 'equal', isBestExact: true, measuredAgain: false },
      bf16: { outcome: 'faster', output: 'close', isWinner: false },
      fp16: { outcome: 'skipped' },
      compile: { outcome: 'no-gain' },
      'bf16+compile': { isWinner: true, error: expect.closeTo(0.0099, 3) },
    });
    const comparison = compareRuns(folder.analyze(), folder.analyze('timings.versus.json'));
    expect(comparison).toMatchObject({
      paired: true,
      work: 'same',
      speedup: trialsIn(folder)['bf16+compile'].speedup,
    });
    expect(stdout).toMatch(/^Cures tried.*\n.*Winner +autocast bf16 \+ torch.compile[^]*200 MiB more/);
    expect(linesToPaste(stdout)).toMatch(
      /^call = torch.compile\(call\)\ndef call\(.*\n +with torch.autocast.*cache_enabled=False\):\n.*\.float\(\)$/,
    );
    expect(stderr).toMatch(
      /builds your workload twice[^]*Preparing[^]*To try: TF32, .* may take 300 s[^]*\[1\/4\] TF32: trying[^]*\[4\/4\][^]*Finally, measuring/,
    );
    expect(readdirSync(folder.path)).toEqual(['model.py', 'out', 'timings.json', 'timings.versus.json']);
  });

  test('prepares trials side by side, pauses them all while one is timed, and retries alone without memory', async () => {
    const folder = withModel(
      [
        // A trial's first six calls are its checks, and then the timed ones begin.
        'calls.append(1); log = open("calls", "a")',
        'print(os.getpid(), len(calls) > 6, file=log, flush=True)',
        // The trial of bf16 with compile is prepared ahead, and must not take the one failure from bf16 alone.
        `if ${BF16} and not ${COMPILED} and not os.path.exists("tried"): open("tried", "w"); torch.empty([10**9])`,
        // Two trials wait for each other, so their calls mix in whatever order the processes have started.
        `if ${TF32}: meet("tf32", "compile")`,
        `if ${COMPILED}: meet("compile", "tf32")`,
        `if ${COMPILED} and len(calls) < 5: [(time.sleep(0.02), print(os.getpid(), False, file=log, flush=True)) for _ in range(25)]`,
        `gpu.launch(2 if ${TF32} else 4); return y`,
      ],
      [
        'calls = []',
        'def meet(own, other):',
        '    open(own, "w"); deadline = time.time() + 20',
        '    while not os.path.exists(other) and time.time() < deadline: time.sleep(0.01)',
        '    open(other, "w")  # If the other never comes, only one call waits in vain.',
      ].join('\n'),
    );
    // On a busy machine, the usual budget would end a trial before the 30 timed calls that are looked at below.
    const { trials, stderr } = await tuned(folder, 'tf32,bf16,compile', '--jobs', '4', '--budget', '30');
    expect(trials).toMatchObject({ tf32: { outcome: 'faster' }, bf16: { outcome: 'no-gain' } });
    expect(stderr).toContain('one at a time');
    const calls = folder
      .text('calls')
      .trim()
      .split('\n')
      .map((line) => line.split(' '));
    const timedPids = new Set(calls.flatMap(([pid, isTimed]) => (isTimed === 'True' ? pid : [])));
    for (const pid of timedPids) {
      // The others resume as soon as the timings are in, so a trial's very last calls may mix with theirs.
      const first = calls.findIndex(([it, isTimed]) => it === pid && isTimed === 'True');
      expect(calls.slice(first, first + 30).map(([it]) => it)).toEqual(Array(30).fill(pid));
    }
    const turns = calls.filter(([pid], at) => pid !== calls[at - 1]?.[0]).length;
    expect(turns).toBeGreaterThan(new Set(calls.map(([pid]) => pid)).size);
  });

  test('ends a clear trial after eight rounds, and an unclear one after fifteen', async () => {
    const folder = withModel([`gpu.launch(20 if ${TF32} else 36 if ${BF16} else 40); return y`]);
    await tuned(folder, 'tf32,bf16', '--budget', '30');
    expect(folder.read().trials!.map(({ beforeMs }) => beforeMs!.length)).toEqual([8, 15]);
  });

  test('a failure, a crash, a hang and a lack of memory each cost one trial', async () => {
    const folder = withModel([
      `if ${TF32}: raise ValueError("no /home/me/secret/file.py\\nat all")`,
      `if ${BF16}: os._exit(139)`,
      `if ${FP16}: torch.empty([10**9])`,
      `if ${COMPILED}: print(os.getpid(), file=open("pid", "w"), flush=True); time.sleep(100)`,
      'gpu.launch(1); return y',
    ]);
    const { trials, stdout, stderr } = await tuned(folder, 'tf32,bf16,fp16,compile', '--trial-time', '4');
    expect(Object.values(trials).map((trial) => 'failure' in trial && trial.failure)).toEqual([
      { code: 'raised', errorType: 'ValueError' },
      { code: 'crashed', status: 139 },
      { code: 'out-of-memory' },
      { code: 'timed-out', seconds: 4 },
    ]);
    expect(stderr).toContain('it took longer than 4 s; raise --trial-time to let it finish');
    expect(isRunning(Number(folder.text('pid')))).toBe(false);
    expect(stdout).toContain('Nothing was tried: no cure could run.');
    expect(stderr).toContain('no /home/me/secret/file.py');
    expect(folder.text('timings.json')).not.toContain('secret');
  });

  test('neither a wrong output nor a gain that does not come again can win', async () => {
    const folder = withModel(
      [
        `if ${TF32} and not luck: luck.append(not os.path.exists("used")); open("used", "w")`,
        `gpu.launch(1 if ${BF16} or any(luck) else 4)`,
        `return y.map(lambda it: it * 1.03) if ${BF16} else y`,
      ],
      'luck = []',
    );
    const { trials } = await tuned(folder, 'tf32,bf16');
    expect(trials).toMatchObject({
      tf32: { outcome: 'no-gain', measuredAgain: true },
      bf16: { outcome: 'output-differs' },
    });
    expect(readdirSync(folder.path)).not.toContain('timings.versus.json');
  });

  test.each([
    ['random numbers', 'return torch.rand([4])', { output: 'equal', checked: 'seeded' }],
    ['a tiny error', `return y.map(lambda it: it + 2e-7 * (${TF32}))`, { output: 'close' }],
    ['no result', 'return None', { output: 'unverified' }],
    ['a result that never repeats', 'return torch.tensor(list(os.urandom(9)))', { output: 'unverified' }],
    ['NaN', 'return torch.tensor([float("nan")])', { output: 'unverified' }],
    ['a class that is off by one', `gpu.read_back(); return [998 + (${TF32})]`, { output: 'differs' }],
    [
      'text in an object',
      `return y, os.stat_result(["dog" if ${TF32} else "cat"] * 10)`,
      { output: 'differs' },
    ],
    ['a class held as a float', `return y, torch.tensor([0.95, 79 + (${TF32})])`, { output: 'unverified' }],
    ['a generator', 'return y, (word for word in ["cat"])', { output: 'unverified' }],
  ])('checks what it can of %s', async (_, result, expected) => {
    const { trials } = await tuned(withModel(['gpu.launch(0.2)', result]), 'tf32');
    expect(trials.tf32).toMatchObject(expected);
  });

  test('a cure whose output cannot be checked does not win', async () => {
    const { trials, stdout } = await tuned(withModel([`gpu.launch(1 if ${TF32} else 4)`]), 'tf32');
    expect(trials.tf32).toMatchObject({ outcome: 'unverified', measuredAgain: false });
    expect(stdout).toContain('its output cannot be checked');
  });

  test.each([
    ['rounded updates', `0.1 * (1.1 if ${TF32} else 1)`, '7 - len(steps) * 1e-6', { output: 'close' }],
    ['updates, with no loss', '0.1', 'None', { output: 'equal' }],
    [
      'a result that cannot be read',
      '0.1',
      '(loss for loss in [7.0])',
      { output: 'unverified', checked: undefined },
    ],
    ['frozen weights', `0 if ${TF32} else 0.1`, '7.0', { output: 'differs' }],
    ['a frozen loss', '0.1', `7.0 if ${TF32} else 7 - len(steps) * 1e-6`, { output: 'differs' }],
  ])('judges a training step with %s', async (_, update, loss, expected) => {
    const folder = withModel(
      [
        'steps.append(torch.mm(x, x, "mm_backward")); gpu.launch(0.2); gpu.read_back()',
        `trainer.weight.sub_(${update})`,
        `return ${loss}`,
      ],
      'steps, trainer = [], type("Trainer", (), {})()\ntrainer.weight = torch.rand([2, 2]); trainer.weight.requires_grad = True',
    );
    expect((await tuned(folder, 'tf32')).trials.tf32).toMatchObject({ checked: 'steps', ...expected });
  });

  test.each([
    ['is overwritten by the next call', `x if ${TF32} else x.clone()`, 'overwrites-result'],
    [
      'has another type',
      `torch.tensor([1], torch.float64 if ${TF32} else torch.float32)`,
      'changes-result-type',
    ],
  ])('a cure cannot win if its result %s', async (_, result, code) => {
    const { trials } = await tuned(withModel([`gpu.launch(0.2); return ${result}`]), 'tf32');
    expect(trials.tf32).toMatchObject({ outcome: 'failed', failure: { code } });
  });

  test("a compiler cannot win by folding the CPU's work, or by keeping a stale input", async () => {
    const folds = withModel([`if not ${COMPILED}: time.sleep(0.005)`, 'gpu.launch(1); return y']);
    expect((await tuned(folds, 'compile')).trials.compile).toHaveProperty('failure.code', 'drops-cpu-work');
    const stale = withModel(
      ['calls.append(1); gpu.launch(0.2)', `return y if ${COMPILED} or len(calls) < 12 else other`],
      'calls, other = [], torch.rand([4])',
    );
    expect((await tuned(stale, 'compile')).trials.compile.outcome).toBe('output-differs');
  });

  test.each(['measure', 'the probe'])(
    'Ctrl-C in %s keeps the finished trials, and leaves no process',
    async (way) => {
      const folder = withModel([
        `if ${BF16}:`,
        '    helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(100)"])',
        '    print("pids", os.getpid(), helper.pid, file=open("pids", "w"), flush=True); sum(range(10**12))',
        `gpu.launch(1 if ${TF32} else 4); return y`,
      ]);
      const args = [...TUNE, '--cures', 'tf32,bf16'];
      const running = way === 'measure' ? folder.measure(...args) : folder.python(PROBE, ...args);
      const pids = await vi.waitFor(() => pidsIn(folder.text('pids')), 60_000);
      running.child.kill('SIGINT');
      expect((await running).status).toBe(130);
      await vi.waitFor(() => expect(pids.filter(isRunning)).toEqual([]), 10_000);
      expect(trialsIn(folder)).toMatchObject({
        tf32: { outcome: 'faster', isWinner: false },
        bf16: { outcome: 'skipped', reason: 'stopped' },
      });
    },
  );

  test.each([
    [['--cures', 'tf32,magic'], /no cure "magic"\. Choose from: channels-last, tf32/],
    [['--versus', 'model.py:make'], /--tune cannot go with --versus/],
    [['--trial-time', '0'], /trial time must be/],
    [[], /The workload failed[^]*model\.py", line \d+[^]*ZeroDivisionError/],
  ])('%j is refused with its cause, and the earlier file stays', async (args, message) => {
    const folder = withModel(['1 / 0']);
    folder.write('timings.json', EARLIER);
    expect((await folder.python(PROBE, ...TUNE, ...args)).stderr).toMatch(message);
    expect(folder.text('timings.json')).toBe(EARLIER);
  });
});
