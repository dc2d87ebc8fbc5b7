import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { fixture } from '../recording/documents';
import { PROBE } from './harness';
import {
  inNotebook,
  measured,
  MODEL,
  noPython,
  QUICK,
  withInstalledTorch,
  withTorch,
  workloadSource,
} from './stand-ins';

describe.skipIf(noPython)('the GPU alone', () => {
  test("leaves out the CPU's time before the launch", async () => {
    const { run } = await measured(withTorch(), workloadSource('time.sleep(0.01)\ngpu.launch(5)'));
    expect(run.eventMs.min).toBeGreaterThan(15);
    expect(run.gpuMs!.median).toBeCloseTo(5, 3);
  });

  test.each([
    { reason: 'sync', body: 'gpu.launch(2); gpu.read_back()' },
    { reason: 'full-queue', body: 'for _ in range(1100): gpu.launch(0.001)' },
    { reason: 'missed-work', body: 'gpu.launch(20, stream="side")' },
    { reason: 'missed-work', body: 'time.sleep(0.01); gpu.launch(20, stream="side"); gpu.join("side")' },
    { reason: 'launch-blocking', body: 'gpu.launch(2)', env: { CUDA_LAUNCH_BLOCKING: '1' } },
    { reason: 'no-time', body: 'gpu.launch(310)' },
  ])('is left out for $body', async ({ reason, body, env }) => {
    const { run } = await measured(withTorch({}, env), workloadSource(body), '--samples', '4');
    expect([run.gpuMs, run.gpuAlone]).toEqual([undefined, { leftOut: reason }]);
  });
});

describe.skipIf(noPython)('what the probe records of a call', () => {
  test('the hook and the flush come before every run, in no clock, timeline or trace', async () => {
    const folder = withTorch();
    const source = workloadSource('assert ready.pop()\ngpu.launch(2)', 'ready = []').replace(
      'return call',
      'call.before_each_run = lambda: (ready.append(True), gpu.launch(20, name="hook"))\n    return call',
    );
    const { run } = await measured(folder, source, '--cache', 'cold', '--save-trace', 'trace.json');
    expect(run).toMatchObject({ conditions: { cache: 'cold' }, kernels: { count: 1, sumMs: 2 } });
    expect([run.gpuMs!.median, run.eventMs.min < 20, run.batch]).toEqual([
      expect.closeTo(2, 3),
      true,
      undefined,
    ]);
    const kernels = JSON.parse(folder.text('trace.json')).traceEvents.filter((it) => it.cat === 'kernel');
    expect(kernels.map((it) => it.name)).toEqual(['kernel', 'kernel', 'kernel']);
  });

  test.each([
    ['cold', true],
    ['warm', false],
  ])('with a %s cache, that a flush comes before the call is %s', async (cache, flushed) => {
    const body = `assert any(it["name"] == "fill" for it in gpu.trace[-4:]) == ${flushed ? 'True' : 'False'}`;
    expect((await measured(withTorch(), workloadSource(body), '--cache', cache)).run.kernels?.count).toBe(0);
  });

  test("the user's line that waits, by its base name, and the call's memory", async () => {
    const { run, breakdown } = await measured(
      withInstalledTorch(),
      workloadSource('gpu.launch(20); gpu.use_memory(3)\ngpu.read_back()'),
    );
    expect(run.syncs).toMatchObject([{ file: 'model.py', line: 7, count: 1 }]);
    expect(breakdown!.hiddenSync).toMatchObject({ kind: 'readback', site: { line: 7 } });
    expect(run.memory).toEqual({ callMiB: 3, peakMiB: 3, freeMiB: 7997 });
  });

  const NEW_GRAPH = 'x.grad_fn = types.SimpleNamespace(metadata={})';
  test.each([
    ['builds a graph', NEW_GRAPH, ['autograd-on']],
    [
      'runs a backward pass too',
      `${NEW_GRAPH}\ngpu.add_to_trace("cpu_op", "autograd::engine::evaluate_function", gpu.now(), 0)`,
      [],
    ],
    ['replays an old graph', 'pass', []],
    ['returns NaN', 'return torch.tensor([1, float("nan")])', ['not-finite']],
  ])('a call that %s', async (_, body, expected) => {
    const source = workloadSource(
      `gpu.launch(5)\n${body}\nreturn x`,
      `import types; x = torch.tensor([1]); ${NEW_GRAPH}`,
    );
    const { codes } = await measured(withTorch(), source);
    expect(codes.filter((it) => it === 'autograd-on' || it === 'not-finite')).toEqual(expected);
  });

  test('a GPU that is first used inside the call is synced, from the first call on', async () => {
    const { run, lesson } = await measured(withTorch(), workloadSource('gpu.launch(20, device=1)'));
    expect([lesson.kind, run.firstCallMs! >= 20]).toEqual(['missed-work', true]);
  });
});

describe.skipIf(noPython)('the timings survive', () => {
  test('an output that cannot be compared', async () => {
    const source = workloadSource(
      'return torch.tensor([next(counter)], "torch.float4")',
      'counter = iter(range(10**6))',
    );
    expect((await measured(withTorch(), source)).run).toMatchObject({
      sampleCount: 12,
      output: { check: 'none' },
    });
  });

  test('a profiler that crashes or hangs, under measure and by itself', async () => {
    const runs = ['crashes', 'hangs'].flatMap((profiler) =>
      [true, false].map(async (byItself) => {
        const folder = withTorch({ profiler });
        const args = [...QUICK, '--budget', '1', '--size', '4'];
        const { status, stderr } = await (byItself ? folder.python(PROBE, ...args) : folder.measure(...args));
        expect(folder.read().timeline).toBeUndefined();
        expect(folder.read().samples.eventMs).toHaveLength(12);
        expect(stderr).toMatch(/timings (are kept|are saved)/);
        return status;
      }),
    );
    expect(await Promise.all(runs)).toEqual([139, 0, 0, 0]);
  });
});

describe.skipIf(noPython)('in a notebook', () => {
  test('the verdict says which clock to trust, and the cure', async () => {
    const { stdout } = await inNotebook(
      withTorch(),
      'measure(lambda: gpu.launch(20, stream="side"), **QUICK)',
    );
    expect(stdout).toMatch(
      /submit .* no sync[^]*wall .*trust this one\n.*another stream.*wait_stream.*\n.*wastes time is not judged here/,
    );
  });

  test("a second measure() keeps the first one's file, and says that the profiler is still attached", async () => {
    const folder = withTorch();
    const { stdout } = await inNotebook(
      folder,
      'for name in "abc": measure(lambda: gpu.launch(1), name, **QUICK)',
    );
    const saved = readdirSync(folder.path, { recursive: true, encoding: 'utf8' })
      .filter((it) => it.endsWith('.json'))
      .map((it) => folder.analyze(it));
    const attached = saved.map(
      ({ run, codes }) => `${run.workload.name} ${codes.includes('after-profiler')}`,
    );
    expect(attached.sort()).toEqual(['a false', 'b true', 'c true', 'c true']);
    expect(folder.read().workload.name).toBe('c');
    expect(stdout.match(/left the profiler attached/g)).toHaveLength(2);
  });

  test('the released keywords and flags work', async () => {
    const folder = withTorch();
    await inNotebook(
      folder,
      'options = dict(device=1, samples=3, warmup=1, warmup_time=0, budget=2, size=5)',
      'assert measure(call=lambda: 0, name="n", output=None, nsight=True, **options)["conditions"]["profiled"]',
      'measure(lambda: gpu.launch(1), "n", output="a.json", save_trace="t.json.gz", **options)',
    );
    expect(readdirSync(folder.path)).toEqual(['a.json', 'cell.py', 'out', 't.json.gz']);
    expect(folder.analyze('a.json').run).toMatchObject({
      device: { name: 'Stand-in GPU 1' },
      sampleCount: 3,
      warmupRuns: 1,
    });
    const { stdout } = await folder.python(PROBE, '--help');
    expect(stdout.match(/--[a-z-]+/g)).toEqual(expect.arrayContaining(fixture('released/flags').probe));
  });

  test('on Windows the start event is flushed, and desktop programs do not share the GPU', async () => {
    const folder = withTorch({ nvml: { processes: 5 } });
    await inNotebook(
      folder,
      'probe.stopwatch.WINDOWS = True',
      'measure(lambda: 1 / gpu.state["flushes"], **QUICK)',
    );
    expect(folder.read().conditions?.otherProcesses).toBe(2);
  });
});

test.skipIf(noPython).each([
  [['--output', 'model.py'], 'model.py exists and is not a measurement'],
  [['--save-trace', 'other.json'], 'other.json exists and is not a'],
  [['--output', 'a.json', '--versus', 'model.py:make'], 'a.versus.json exists and is not a measurement'],
])('neither measure nor the probe replaces another kind of file: %s', async (args, error) => {
  const folder = withTorch();
  const files = {
    'model.py': workloadSource('pass'),
    'other.json': JSON.stringify(fixture('calls/tiny')),
    'a.versus.json': 'notes',
  };
  for (const [name, content] of Object.entries(files)) folder.write(name, content);
  for (const running of [folder.measure(...MODEL, ...args), folder.python(PROBE, ...MODEL, ...args)]) {
    expect(await running).toMatchObject({ status: 1, stderr: expect.stringContaining(error) });
  }
  expect(Object.fromEntries(readdirSync(folder.path).map((name) => [name, folder.text(name)]))).toEqual(
    files,
  );
});
