import { sum } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { PROBE } from './harness';
import { inNotebook, MODEL, noPython, QUICK, withTorch, workloadSource } from './stand-ins';

/** Modules that launch `ms` of work, and then call their parts. `node` is a step of the backward pass. */
const MODULES = `
import contextlib, os, time, types
class Net(torch.nn.Module):
    def __init__(self, ms=0, number=None, **parts):
        vars(self).update(parts, ms=ms, number=number, training=False, weights=[torch.empty([3, 2])])
    def forward(self, x):
        with event("aten::view", **({"Sequence number": self.number} if self.number else {})): pass
        if self.ms: gpu.launch(self.ms, operator="aten::mm", shapes=[[2, 2], [2, 2]])
        for _, part in self.named_children(): part(x)
class Conv(Net): pass
@contextlib.contextmanager
def event(name, **args):
    started = gpu.now()
    yield
    gpu.add_to_trace("cpu_op", name, started, gpu.now() - started, **args)
def node(number): return event("autograd::engine::evaluate_function: Mm", **{"Sequence number": number})
def listed(*parts): return Net(**{str(n): it for n, it in enumerate(parts)})`;

async function recorded(lines: string[], settings = {}) {
  const folder = withTorch(settings);
  const measuring = ['plain = torch.nn.Module.__call__', 'measure(call, **QUICK)'];
  const { stderr } = await inNotebook(
    folder,
    MODULES,
    ...lines,
    ...measuring,
    'assert torch.nn.Module.__call__ is plain',
  );
  const measurement = folder.read();
  const rows = measurement.timeline?.layers;
  const layers = rows && Object.fromEntries(rows.map(({ name, ...rest }) => [name, Object.values(rest)]));
  return { ...measurement, layers, stderr };
}

describe.skipIf(noPython)('layers', () => {
  test("have the model's own names, with repeated blocks as one and no free text", async () => {
    const { layers, timeline, stderr } = await recorded([
      'heads = Net(**{"me@rig": Conv(0.25), "a1" * 16: Conv(0.25), "слой1": Net(), "Add & Norm": Net()})',
      'blocks, mixed = listed(Net(mlp=Net(1)), Net(mlp=Net(1))), listed(Conv(0.5), Net(), Conv(0.5))',
      'model = Net(0.125, blocks=blocks, mixed=mixed, heads=heads, up_1=Net(), up_2=Net())',
      'call = lambda: (model(0), gpu.launch(0.75))',
    ]);
    expect(layers).toEqual({
      '': [0, 750],
      Net: [1, 125],
      blocks: [1, 0],
      'blocks.*': [2, 0],
      'blocks.*.mlp': [2, 2000],
      mixed: [1, 0],
      'mixed.*(Conv)': [2, 1000],
      'mixed.1': [1, 0],
      heads: [1, 0],
      'heads.Conv': [2, 500],
      'heads.слой1': [1, 0],
      'heads.Add & Norm': [1, 0],
      'up_*': [2, 0],
    });
    expect(timeline!.operators!.map((it) => [it.layer, it.calls])).toEqual([
      ['blocks.*.mlp', 7],
      [undefined, undefined],
    ]);
    expect(stderr.match(/'me@rig' are named by their class/g)).toHaveLength(1);
    expect(stderr.match(/The timings are saved|failed/g)).toEqual(['The timings are saved']);
  });

  test('of several models start with their variable, or else their class', async () => {
    const { layers } = await recorded([
      'encoder, unused = Net(head=Net(1)), Net()',
      'call = lambda: (encoder(0), Conv(2)(0), unused)',
    ]);
    expect(layers).toEqual({ '': [0, 0], encoder: [1, 0], 'encoder.head': [1, 1000], Conv: [1, 2000] });
  });

  test('hold their backward pass, and tell a recomputation whose numbers repeat earlier ones', async () => {
    const { layers } = await recorded([
      'model = Net(a=Net(1, number=7), b=Net(2, number=8))',
      'def call():',
      '    model.b.number = 8',
      '    model(0)',
      '    with node(8):',
      '        model.b.number = 7',
      '        model.b(0)',
      '        with node(7): gpu.launch(0.5)',
      '    with node(7): gpu.launch(0.25)',
      '    with event("autograd::engine::evaluate_function: AccumulateGrad"): gpu.launch(0.125)',
    ]);
    expect(layers).toEqual({ '': [0, 125], Net: [1, 0], a: [1, 1250], b: [1, 4500, 2000] });
  });

  test('tell an upload of their weights from any other', async () => {
    const { timeline } = await recorded([
      'class Offloaded(Net):',
      '    def forward(self, x):',
      '        for ms, shape in ((1, [3, 2]), (2, [2, 3])):',
      '            gpu.launch(ms, name="Memcpy HtoD (Pinned -> Device)", operator="aten::copy_", shapes=[shape] * 2)',
      'model = Offloaded()',
      'call = lambda: model(0)',
    ]);
    expect(timeline!.layers![1]).toEqual({ name: 'Offloaded', count: 1, sumUs: 3000, weightsUs: 1000 });
  });

  test('fold the cheapest into their parents, and lose no time', async () => {
    const { layers, timeline } = await recorded([
      'model = Net(body=Net(**{f"part{n}": Net((n + 1) / 2**13) for n in range(200)}))',
      'call = lambda: model(0)',
    ]);
    expect(timeline!.layers).toHaveLength(120);
    expect([layers!['body.part82'], layers!['body.part83']?.[0]]).toEqual([undefined, 1]);
    expect(sum(timeline!.layers!, (it) => it.sumUs)).toBeCloseTo((20_100 / 2 ** 13) * 1000, 2);
  });

  test.each([
    ['Dynamo takes part', 'with event("TorchDynamo Cache Lookup"): model(0)'],
    ['no module runs', 'model.forward(0)'],
    ['the labelled call fails', 'assert torch.nn.Module.__call__ is plain; model(0)'],
  ])('are absent where %s, and the peaks stay', async (_, body) => {
    const { layers, peaks } = await recorded(['model = Net(1)', 'def call():', `    ${body}`]);
    expect([layers, peaks?.halfTflops]).toEqual([undefined, expect.closeTo(800)]);
  });
});

describe.skipIf(noPython)("the card's peaks", () => {
  const product = 'call = lambda: Net(1)(0)';

  test.each([
    [{}, { halfTflops: 800, tf32Tflops: 400, fp32Tflops: 50, gbPerSecond: 4000 }],
    [{ capability: [7, 5] }, { halfTflops: 60, fp32Tflops: 50, gbPerSecond: 4000 }],
    [{ freeMiB: 400 }, { halfTflops: 800, fp32Tflops: 50 }],
  ])('of %j', async (card, expected) => {
    const { peaks } = await recorded([product], card);
    expect(Object.fromEntries(Object.entries(peaks!).map(([key, it]) => [key, Math.round(it)]))).toEqual(
      expected,
    );
  });

  test("do not follow the user's precision, which stays as it was", async () => {
    const folder = withTorch();
    const { stdout } = await inNotebook(
      folder,
      'torch.set_float32_matmul_precision("medium")',
      'rows = [{"shapes": [shape], "types": ["double"]} for shape in ([], [4])]',
      'peaks = [probe.peaks.measure_peaks([it])["peaks"] for it in rows]',
      'print(round(peaks[0]["fp32Tflops"]), peaks[0]["fp64Tflops"], round(peaks[1]["fp64Tflops"]))',
      'print(torch.get_float32_matmul_precision())',
    );
    expect(stdout.split(/\s+/)).toEqual(['50', 'None', '1', 'medium', '']);
  });

  test('are not measured for work without shapes', async () => {
    expect((await recorded(['call = lambda: gpu.launch(1)'])).peaks).toBeUndefined();
  });

  test.each([true, false])(
    'cost neither the timeline nor the trace if they crash; by itself: %s',
    async (byItself) => {
      const folder = withTorch();
      const body = 'gpu.launch(1, operator="aten::mm", shapes=[[2, 2]])';
      folder.write('model.py', workloadSource(body, 'torch.randn = lambda *_, **__: os._exit(139)'));
      const args = [...QUICK, ...MODEL, '--budget', '1', '--save-trace', 'trace.json'];
      const { status, stderr } = await (byItself ? folder.python(PROBE, ...args) : folder.measure(...args));
      expect([status, stderr.includes('The timeline is kept')]).toEqual(byItself ? [139, false] : [0, true]);
      expect(folder.read().timeline!.operators).toMatchObject([{ name: 'aten::mm', calls: 1 }]);
      expect(folder.text('trace.json')).toContain('aten::mm');
    },
  );
});

test.skipIf(noPython)("Dynamo's limit is charged only to compiled code that hit it", async () => {
  const { stdout } = await inNotebook(
    withTorch(),
    MODULES,
    'reasons = {}',
    'sys.modules["torch._dynamo.utils"] = types.SimpleNamespace(counters={"unimplemented": reasons})',
    'def compiled(reason):',
    '    def call():',
    '        reasons[reason] = 1',
    '        with event("Torch-Compiled Region: 0/0"): gpu.launch(1)',
    '    return call',
    'runs = measure(compiled("Dynamo recompile limit exceeded"), versus=compiled("a generator"), **QUICK)',
    'runs += (measure(lambda: gpu.launch(1), **QUICK),)',
    'print([it["execution"].get("hitRecompileLimit") for it in runs])',
  );
  expect(stdout).toContain('[True, False, None]');
});
