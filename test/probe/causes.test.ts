import { describe, expect, test } from 'vitest';
import { PROBE, succeeded } from './harness';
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

/** Libraries of the same names as the real ones, each with a function that takes its time. */
const LIBRARIES = {
  'pictures.py':
    'import time\nclass Image:\n    def resize(self): self._work()\n    def _work(self): time.sleep(0.01)',
  'torch/utils/data/dataloader.py':
    'class _SingleProcessDataLoaderIter:\n    def _next_data(self, read): read()',
  'triton/compiler/compiler.py': 'import time\ndef compile(): time.sleep(0.1)',
};

function withLibraries() {
  const folder = withInstalledTorch();
  for (const [name, source] of Object.entries(LIBRARIES)) folder.write(`site-packages/${name}`, source);
  return folder;
}

const LOADING = workloadSource(
  'batches._next_data(read)\ngpu.read_back()',
  [
    'import pictures, torch.utils.data.dataloader as loaders',
    'batches = loaders._SingleProcessDataLoaderIter()',
    'def read(): pictures.Image().resize() or "/home/me/cat.png"',
  ].join('\n'),
);

describe.skipIf(noPython)("the CPU's lines", () => {
  test.each(['model.py', 'site-packages/mine/model.py'])('are found in %s, with no path', async (file) => {
    const folder = withLibraries();
    folder.write(file, LOADING);
    await succeeded(folder.python(PROBE, ...QUICK, '--budget=3', '--workload', `${file}:make`));
    const { lineCosts, syncs } = folder.read();
    const { lines } = lineCosts!.usual!;
    const reading = lines.find(({ line }) => line === 6)!;
    expect(reading).toMatchObject({
      file: 'model.py',
      line: 6,
      function: 'read',
      text: 'def read(): pictures.Image().resize() or "…"',
      inside: 'Image.resize',
      under: 'loader',
    });
    expect(lines[reading.callers![0]]).toMatchObject({
      line: 8,
      function: 'call',
      text: 'batches._next_data(read)',
    });
    expect(syncs![0]!.text).toBe('gpu.read_back()');
  });

  test('of a steady call have no slow kind', async () => {
    // The call is long, so that the pauses of a busy machine cannot make any run a slow one.
    const folder = withTorch();
    await measured(folder, workloadSource('gpu.launch(80)'));
    const { usual, slow } = folder.read().lineCosts!;
    expect([usual, slow]).toEqual([expect.any(Object), undefined]);
  });

  test('lose their text under --no-source, and under no_source in a notebook', async () => {
    const folder = withLibraries();
    folder.write('model.py', LOADING);
    await succeeded(folder.measure(...QUICK, ...MODEL, '--budget=3', '--no-source'));
    await inNotebook(
      folder,
      'import model',
      'measure(model.make(), output="b.json", no_source=True, **QUICK)',
    );
    for (const file of ['timings.json', 'b.json']) {
      expect(folder.read(file)).toMatchObject({ source: 'torch', syncs: [{ line: 9 }] });
      expect(folder.read(file).lineCosts!.usual!.lines[0]!.line).toBe(6);
      expect(folder.text(file)).not.toContain('"text"');
    }
  });

  test.each([
    ['triton', 'triton.compiler.compiler.compile()'],
    ['gc', 'gc.collect(); gc.collect()'],
  ])('of the slow calls show %s', async (under, stall) => {
    const source = workloadSource(
      `gpu.launch(1)\nif next(calls) % 5 == 0: ${stall}`,
      'import gc, triton.compiler.compiler; calls = iter(range(10**9)); gpu.kept = [[] for _ in range(10**6)]',
    );
    const folder = withLibraries();
    await measured(folder, source);
    expect(folder.read().lineCosts!.slow!.lines[0]).toMatchObject({ line: 7, under });
  });

  test("carry a notebook cell's name and text", async () => {
    const folder = withTorch();
    await inNotebook(
      folder,
      'import linecache, time',
      'name, cell = "/tmp/ipykernel_7/123.py", "def call(): time.sleep(0.01)"',
      'linecache.cache[name] = (len(cell), None, [cell], name)',
      'exec(compile(cell, name, "exec")); measure(call, **QUICK)',
    );
    expect(folder.read().lineCosts!.usual!.lines).toMatchObject([
      { file: 'cell', text: 'def call(): time.sleep(0.01)' },
    ]);
  });
});

describe.skipIf(noPython)("the GPU's work", () => {
  const labelled = (label: string, code: string) =>
    `with torch.profiler.record_function("${label}"): ${code}`;

  test('is grouped by operator, shape and phase, though the profiler loses its first record', async () => {
    const folder = withTorch({ profiler: 'forgetful', capability: [7, 5] });
    const step = [
      'for _ in "ab": gpu.launch(3, name="gemm", operator="aten::mm", shapes=[[8, 4], [[2], [3]]])',
      'gpu.launch(5, name="gemm", operator="aten::mm", shapes=[[9, 4]])',
      labelled('autograd::engine::evaluate_function', 'gpu.launch(4, name="gemm", operator="aten::mm")'),
      labelled('Optimizer.step#SGD.step', 'gpu.launch(2, name="update")'),
      'gpu.read_back()',
    ];
    await measured(folder, workloadSource(step.join('\n')), '--save-trace', 'trace.json');
    const { timeline, device } = folder.read();
    expect(timeline!.operators!.map((row) => ({ ...row, line: undefined }))).toEqual([
      {
        name: 'aten::mm',
        phase: 'forward',
        total: 0,
        count: 2,
        calls: 2,
        sumUs: 6000,
        shapes: [[8, 4], []],
        types: ['float', 'float'],
      },
      {
        name: 'aten::mm',
        phase: 'forward',
        total: 0,
        count: 1,
        calls: 1,
        sumUs: 5000,
        shapes: [[9, 4]],
        types: ['float'],
      },
      { name: 'aten::mm', phase: 'backward', total: 0, count: 1, sumUs: 4000 },
      { phase: 'optimizer', total: 1, count: 1, sumUs: 2000 },
      { phase: 'copy', total: 2, count: 1, sumUs: 0 },
    ]);
    expect([timeline!.work.operator, device.capability]).toEqual([[0, 0, 1, 2, 3, 4], '7.5']);
    expect(folder.text('trace.json')).toContain('"Input Dims": [[9, 4]]');
  });

  test('of a plain call has no phase, and no mode is on', async () => {
    const folder = withTorch();
    await measured(folder, workloadSource('gpu.launch(1, operator="aten::_convolution", shapes=[[4]])'));
    const { timeline, execution } = folder.read();
    expect(timeline!.operators![0]!.phase).toBeUndefined();
    expect(execution).toEqual({
      compiled: false,
      graphed: false,
      anomalyMode: false,
      cudnnBenchmark: false,
      shapesChange: false,
      recompiles: 0,
      startsWorkers: false,
      hasTriton: false,
    });
  });

  test('comes with how the code runs', async () => {
    const folder = withTorch();
    const body = [
      labelled(
        'Torch-Compiled Region: 0/0',
        'gpu.launch(1, operator="aten::_convolution", shapes=[[len(gpu.trace)]])',
      ),
      'gpu.add_to_trace("cuda_runtime", "cudaGraphLaunch", gpu.now(), 0); counters["stats"]["unique_graphs"] += 1',
      'return type("ArrayImpl", (), {"__module__": "jaxlib._jax", "__dlpack__": None})()',
    ];
    const setup = [
      'import types; counters = {"stats": {"unique_graphs": 0}}',
      'sys.modules["torch._dynamo.utils"] = types.SimpleNamespace(counters=counters)',
      'torch.backends.cudnn.benchmark = True; torch.set_anomaly_enabled(True)',
    ];
    await measured(folder, workloadSource(body.join('\n'), setup.join('\n')));
    expect(folder.read().execution).toEqual({
      compiled: true,
      graphed: true,
      anomalyMode: true,
      cudnnBenchmark: true,
      shapesChange: true,
      recompiles: 12,
      hitRecompileLimit: false,
      startsWorkers: false,
      hasTriton: false,
      arrays: 'jax',
    });
  });

  test('stays unknown in a build without Kineto, and the probe says why', async () => {
    const { stderr } = await inNotebook(withTorch({ profiler: 'absent' }), 'measure(lambda: 0, **QUICK)');
    expect(stderr).toContain('built without Kineto');
  });
});
