import { readdirSync, readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { succeeded } from './harness';
import { MODEL, noPython, QUICK, withTorch, workloadSource } from './stand-ins';

describe.skipIf(noPython)('measure with the torch probe', () => {
  test('records the built-in Linear, keeps a dated copy and prints the report', async () => {
    const folder = withTorch({ nvml: { processes: 3, reasons: 0x20 } });
    const { stdout } = await succeeded(folder.measure(...QUICK, '--size', '8', '--device', '1'));
    const measurement = folder.read();
    expect(measurement).toMatchObject({
      source: 'torch',
      device: { name: 'Stand-in GPU 1', driver: '570.1.2', powerLimitW: 350 },
      workload: { name: 'Linear 8, batch 16, fp32', size: 8, flops: 2048, items: 16 },
      warmupRuns: 2,
      software: { cuda: '12.8', cudnn: '9.10.2', tf32Matmul: false, tf32Cudnn: true },
      output: { check: 'matches', sha256: expect.stringMatching(/^[0-9a-f]{64}$/) },
      kernels: { count: 1, sumMs: 5, waitMs: 0 },
      conditions: { launchBlocking: false, profiled: false, otherProcesses: 2 },
    });
    expect(Object.keys(measurement.phases!)).toEqual(['setupMs', 'uploadMs', 'readbackMs']);
    const firstReading = Object.entries(measurement.telemetry!).map(([key, series]) => [key, series[0]]);
    expect(Object.fromEntries(firstReading)).toMatchObject({
      smClockMHz: 1980,
      memoryClockMHz: 2619,
      powerW: 250.5,
      loadPercent: 98,
      memoryUsedMiB: 6144,
    });
    const { submitMs, eventMs, wallMs } = measurement.samples;
    expect(eventMs).toHaveLength(12);
    eventMs.forEach((event, run) => {
      expect(event).toBeGreaterThanOrEqual(Math.max(5, submitMs[run]!));
      expect(event).toBeLessThanOrEqual(wallMs[run]!);
    });
    expect(measurement.batch!.eventMs).toBeGreaterThanOrEqual(5);
    expect(stdout).toMatch(/Other processes +2[^]*- throttled/);
    for (const secret of [folder.path, `"${hostname()}"`, 'uuid'])
      expect(folder.text('timings.json')).not.toContain(secret);
    const [copy] = readdirSync(join(folder.path, 'out/history'));
    expect(copy).toMatch(/^\d{4}-\d\d-\d\dT[\d-]+Z\.timings\.json$/);
    expect(folder.text(`out/history/${copy}`)).toBe(folder.text('timings.json'));
  });

  test('leaves unknown what NVML and the profiler cannot tell', async () => {
    const unsupported = ['nvmlDeviceGetPowerUsage', 'nvmlDeviceGetEnforcedPowerLimit'];
    const partial = withTorch({ profiler: 'blind', nvml: { unsupported, processes: 0 } });
    const bare = withTorch({ profiler: 'broken', nvml: { absent: true } });
    await succeeded(partial.measure(...QUICK, '--size', '8'));
    await succeeded(bare.measure(...QUICK, '--workload', 'conv', '--size', '1'));
    const { device, telemetry, conditions, kernels } = partial.read();
    expect([device.powerLimitW, telemetry?.powerW, conditions?.otherProcesses, kernels]).toEqual(
      Array(4).fill(undefined),
    );
    expect(telemetry?.smClockMHz?.[0]).toBe(1980);
    expect(bare.read().device).toEqual({ name: 'Stand-in GPU 0', capability: '9.0' });
    expect(bare.read().workload.name).toBe('ConvNet, batch 1');
    expect(Object.keys(bare.read())).not.toContain('telemetry');
  });

  test('a sweep writes a file and a trace for each size, and keeps them when a later size fails', async () => {
    const folder = withTorch();
    const files = ['--output', 'мой замер/run.json', '--save-trace', 'мой замер/trace.json.gz'];
    const { status, stdout, stderr } = await folder.measure(...QUICK, ...files, '--size', '4,8', '100000');
    expect([status, stderr]).toEqual([1, expect.stringMatching(/ran out of memory.*--size/)]);
    const written = readdirSync(join(folder.path, 'мой замер'));
    expect(written).toEqual(['run.4.json', 'run.8.json', 'trace.4.json.gz', 'trace.8.json.gz']);
    expect(stdout).toContain('run.8.json');
    const [small, large] = [4, 8].map((size) => folder.read(`мой замер/run.${size}.json`).workload);
    expect(small!.fingerprint).not.toBe(large!.fingerprint);
    expect(small!.inputFingerprint).not.toBe(large!.inputFingerprint);
    const trace = gunzipSync(readFileSync(join(folder.path, 'мой замер/trace.8.json.gz')));
    expect(JSON.parse(trace.toString()).traceEvents).toContainEqual(
      expect.objectContaining({ cat: 'kernel' }),
    );
  });

  test("runs the user's workload: its imports, prints, grad mode and name", async () => {
    const folder = withTorch({ version: '2.1.0' });
    folder.write('random.py', 'raise SystemExit("shadowed the standard library")');
    folder.write('my project/layers.py', 'LENGTH = 2');
    const body = `assert gpu.state["grad"]\ngpu.launch(layers.LENGTH)\nos.write(1, b'@gpu-timing-probe {')`;
    folder.write(
      'my project/model.py',
      workloadSource(body, 'import layers\nprint("loading", sys.stdin.read())'),
    );
    const name = `Сеть <b> "1" $HOME`;
    const { stdout, stderr } = await succeeded(
      folder.measure(...QUICK, '--workload', 'my project/model.py:make', '--name', name),
    );
    expect(folder.read()).toMatchObject({
      workload: { name },
      kernels: { sumMs: 2 },
      output: { check: 'none' },
    });
    expect(stderr).toContain('loading');
    expect(stdout).not.toContain('loading');
    expect(readdirSync(join(folder.path, 'my project'))).toEqual(['layers.py', 'model.py']);
  });

  test('--nsight brackets the timed runs only', async () => {
    const folder = withTorch();
    folder.write(
      'model.py',
      workloadSource('print("inside" if gpu.state["in profiler range"] else "outside")'),
    );
    const { stderr } = await succeeded(folder.measure(...QUICK, ...MODEL, '--nsight'));
    expect(stderr.match(/inside/g)).toHaveLength(12);
    expect(folder.analyze().codes).toContain('profiled');
    expect(folder.read().kernels).toBeUndefined();
  });
});
