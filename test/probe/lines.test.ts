// The line tracer, on the stand-in for PyTorch.
import { describe, expect, test } from 'vitest';
import { inNotebook, measured, noPython, withTorch } from './stand-ins';

/** Measures a file whose `call` has these lines. The first of them is line 10. */
async function traceCall(body: string[], setup: string[] = []) {
  const head = ['import sys, time, torch', 'from torch import gpu', ...setup];
  const source = [
    ...head,
    ...Array(8 - head.length).fill(''),
    'def call():',
    ...body.map((it) => `    ${it}`),
  ];
  const folder = withTorch();
  await measured(folder, [...source, 'def make(): return call'].join('\n'));
  const { lineCosts, ...file } = folder.read();
  const lines = lineCosts?.usual?.lines ?? [];
  return { ...file, lineCosts, lines, at: (number: number) => lines.find(({ line }) => line === number)! };
}

describe.skipIf(noPython)('the lines of a call', () => {
  test('have their runs, kernels, waits and loops, and add up to the call', async () => {
    const { at, lines, kernels, timeline, lineCosts } = await traceCall([
      'for row in range(3):',
      '    for column in range(4):',
      '        gpu.launch(',
      '            0.5, operator="aten::add")',
      '    gpu.read_back()',
      'done = [gpu.launch(0.25) for _ in range(7)]',
      'with gpu.no_grad():',
      '    time.sleep(0.005)',
    ]);
    expect(at(12)).toMatchObject({
      text: 'gpu.launch(0.5, operator="…")',
      runs: 12,
      kernels: 12,
      gpuMs: 6,
      repeats: { name: 'aten::add', calls: 12 },
    });
    expect(at(12).loops!.map((index) => [lines[index].line, lines[index].runs])).toEqual([
      [11, 12],
      [10, 3],
    ]);
    expect(at(14)).toMatchObject({ runs: 3, waits: 3, readbacks: 3, kernels: 0 });
    expect(at(15)).toMatchObject({ runs: 7, kernels: 7, loop: 'independent' });
    expect([at(17).runs, at(17).otherMs! > 4.9, at(17).otherMs]).toEqual([1, true, at(17).cpuMs]);
    expect([kernels!.count, lineCosts!.usual!.rest.kernels]).toEqual([19, 0]);
    expect(lines[timeline!.operators![0].line!].line).toBe(12);
    expect(
      lines[lineCosts!.order!.findLast(({ line }) => line !== undefined && lines[line].line > 15)!.line!]
        .line,
    ).toBeGreaterThan(15);
  });

  test('take over the backward pass, and work on CPU tensors is told from views', async () => {
    const { at } = await traceCall(
      [
        'forward("aten::mm", 7, lambda: gpu.launch(1))',
        'forward("aten::triu", 8, lambda: time.sleep(0.004))',
        'forward("aten::view", 9, lambda: time.sleep(0.0003))',
        'forward("autograd::engine::evaluate_function: MmBackward0", 7, lambda: (time.sleep(0.02), gpu.launch(2)))',
      ],
      [
        'exec("""def forward(name, number, work):',
        '    started = gpu.now(); time.sleep(0.0002); work(); time.sleep(0.0002)',
        '    gpu.add_to_trace("cpu_op", name, started, gpu.now() - started, **{"Sequence number": number})""")',
      ],
    );
    expect([at(10).kernels, at(10).gpuMs, at(10).cpuMs > 15]).toEqual([2, 3, true]);
    expect([at(11).cpuTensorMs! > 3.9, at(12).cpuTensorMs]).toEqual([true, 0]);
    expect(at(13)?.kernels ?? 0).toBe(0);
  });

  test('say how often one module ran, and on what batch', async () => {
    const { at } = await traceCall(
      ['with gpu.no_grad():', '    for _ in range(3): net(x)'],
      ['net, x = torch.nn.Linear(2, 2, "cuda").eval(), torch.empty([5, 2])'],
    );
    expect(at(11)).toMatchObject({ runs: 3, model: { name: 'Linear', calls: 3, batch: 5 } });
  });

  test('are not traced in the timed runs, nor in a forked worker', async () => {
    const folder = withTorch();
    const { stdout } = await inNotebook(
      folder,
      'import os',
      'seen = []',
      'def call():',
      '    child = os.fork()',
      '    if not child: os._exit(sys.gettrace() is not None)',
      '    seen.append((sys.gettrace() is not None, os.waitpid(child, 0)[1]))',
      'import sys; measure(call, **QUICK)',
      'traced = [is_traced for is_traced, _ in seen]',
      'print("untraced", traced.index(True) > QUICK["samples"], "workers", sum(status for _, status in seen), sys.gettrace())',
    );
    expect(stdout).toContain('untraced True workers 0 None');
  });

  test('stay unknown under a debugger, which keeps its hook, and the probe says why', async () => {
    const folder = withTorch();
    const { stdout, stderr } = await inNotebook(
      folder,
      'import sys; debugger = lambda *_: None; sys.settrace(debugger)',
      'measure(lambda: torch.gpu.launch(1), **QUICK)',
      'print("kept", sys.gettrace() is debugger)',
    );
    expect([stdout, stderr].join()).toMatch(/kept True[^]*A debugger/);
    expect(folder.read()).toMatchObject({ lineCosts: { leftOut: 'debugger' }, kernels: { count: 1 } });
  });

  test('are all that a failure of the tracer costs, and the code never sees its error', async () => {
    const folder = withTorch();
    const { stderr } = await inNotebook(
      folder,
      'import gpu_timing_probe as probe',
      'probe.line_tracer.LineTracer.count_run = lambda *_: 1 / 0',
      'def call():',
      '    try: torch.gpu.launch(1)',
      '    except ZeroDivisionError: raise SystemExit(3)',
      'measure(call, **QUICK)',
    );
    expect(stderr).toContain('Tracing the lines failed');
    expect(folder.read()).toMatchObject({ kernels: { count: 1 }, syncs: [] });
    expect(folder.read().lineCosts).toBeUndefined();
  });

  test('take bounded memory, however often they run and however deep they recurse', async () => {
    const { stdout } = await inNotebook(
      withTorch(),
      'import gpu_timing_probe as probe',
      'tracing = probe.line_tracer; tracing.MAX_LINE_CHANGES, tracing.SHORTEST_KEPT_SECONDS = 1000, 1e-9',
      'def deep(n): return n and deep(n - 1)',
      'def call():',
      '    for _ in range(1_000_000):',
      '        pass',
      '    deep(500)',
      'tracer = tracing.LineTracer(tracing.CodeIndex(), tracing.LineOrder())',
      'with tracer.trace(): call()',
      'nodes = list(tracer.root.walk())',
      'print(max(node.runs for node in nodes) >= 1_000_000, len(nodes) < 100, len(tracer.order.starts) <= 1000)',
    );
    expect(stdout.trim()).toBe('True True True');
  });

  test('know whether the rounds of a loop depend on each other', async () => {
    const loops = {
      'x = layer(x)': 'sequential',
      'x = x + layer(x)': 'sequential',
      'x, y = layer(x)': 'sequential',
      'out[t] = out[t - 1] * k': 'sequential',
      'tokens.append(model(tokens[-1]))': 'sequential',
      'x += layer(x)': 'sequential',
      'total = total + f(t)': 'independent',
      'total += f(t)': 'independent',
      'out[t] = out[t] * 2': 'independent',
      'y = f(t); y = g(y); kept.append(y)': 'independent',
    };
    const { stdout } = await inNotebook(
      withTorch(),
      'import gpu_timing_probe as probe',
      `for body in ${JSON.stringify(Object.keys(loops))}:`,
      '    print(probe.statements.parse_source("", f"for t in ts:\\n    {body}")[1].loop)',
    );
    expect(stdout.trim().split('\n')).toEqual(Object.values(loops));
  });
});
