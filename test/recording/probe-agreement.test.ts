// The probe must stand alone, so Python reads profiler traces as src/recording/trace/ does. Both get the same cases.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { rollups, sum } from 'd3-array';
import { expect, test } from 'vitest';
import { chooseRun } from '../../src/recording/read';
import type { Recording } from '../../src/recording/run';
import { countEvents } from '../../src/recording/timeline';
import { readTrace } from '../../src/recording/trace/read-trace';
import { Folder, PROBE, succeeded } from '../probe/harness';
import { noPython } from '../probe/stand-ins';
import { fixturesIn, measurement, traceEvent } from './documents';
import { backward, kernel, label, operator, traceOf } from './made-up-trace';

/** What both readers must say of a call. Each record maps a description to a count. */
function summarize({ timeline, execution }: Recording) {
  const { operators, launches, waits, busyUs } = timeline!;
  const tally = <Row>(rows: Row[], name: (row: Row) => unknown, count: (row: Row) => number | undefined) =>
    Object.fromEntries(rollups(rows, (alike) => sum(alike, count), name));
  const countRow = (row: { count: number }) => row.count;
  const withInputs = operators.filter((row) => row.shapes && row.operator === 'aten::convolution');
  return {
    launches: countEvents(launches),
    waits: tally(waits, (wait) => wait.kind, countRow),
    busyUs: Math.round(busyUs),
    kernels: tally(operators, (row) => row.name, countRow),
    operators: tally(operators, (row) => row.operator ?? 'none', countRow),
    phases: tally(operators, (row) => row.phase ?? 'none', countRow),
    convolutionCalls: tally(
      withInputs,
      (row) => JSON.stringify([row.shapes, row.types, row.args, row.phase]),
      (row) => row.calls,
    ),
    compiled: execution?.compiled ?? false,
    graphed: execution?.graphed,
  };
}

interface Case {
  /** The events of one call, which is labelled as the probe labels it. */
  events: any[];
  expected?: Partial<ReturnType<typeof summarize>>;
}

const timedCall = (...parts: Parameters<typeof traceOf>) =>
  traceOf(label('timed call', ...parts)).traceEvents;
const compute = (name: string) => operator(name, {}, kernel('k', 10));

/** A call with one kernel, and then these events. */
const afterKernel = (...events: object[]) => [
  traceEvent('user_annotation', 'timed call', 0, 1000),
  traceEvent('cuda_runtime', 'cudaLaunchKernel', 1, 2, { correlation: 1 }),
  traceEvent('kernel', 'k', 5, 10, { correlation: 1 }),
  ...events,
];
const apiCall = (name: string, atUs: number, correlation = atUs) =>
  traceEvent('cuda_runtime', name, atUs, 50, { correlation });
const copy = (name: string, us: number) => traceEvent('gpu_memcpy', name, 110, us, { correlation: 100 });

const CONVOLUTION_INPUTS = {
  'Input Dims': [[8, 3], [[1], [2]], []],
  'Input type': ['float', 'TensorList', 'Scalar'],
  'Concrete Inputs': ['[2, 2]', 'True', '1e-05', 'secret', '79161234567', '10.20.3.4'],
};

const MADE_UP: Record<string, Case> = {
  'a readback waits in the sync that follows it': {
    events: afterKernel(
      apiCall('cudaMemcpyAsync', 100),
      copy('Memcpy DtoH (Device -> Pinned)', 5),
      apiCall('cudaStreamSynchronize', 200),
    ),
    expected: { launches: 2, waits: { readback: 1 } },
  },
  'a pageable copy that fills its API call is a wait of its own kind': {
    events: afterKernel(apiCall('cudaMemcpyAsync', 100), copy('Memcpy HtoD (Pageable -> Device)', 25)),
    expected: { launches: 1, waits: { 'pageable-copy': 1 } },
  },
  'a shorter pageable copy waits for earlier work': {
    events: afterKernel(apiCall('cudaMemcpyAsync', 100), copy('Memcpy HtoD (Pageable -> Device)', 24)),
    expected: { waits: { upload: 1 } },
  },
  "ROCm's copies and frees": {
    events: afterKernel(apiCall('hipMemcpy', 100), copy('CopyDeviceToHost', 5), apiCall('hipFree', 200)),
    expected: { waits: { readback: 1, allocator: 1 } },
  },
  'a driver call inside a runtime call counts once': {
    events: afterKernel(
      apiCall('cudaDeviceSynchronize', 100),
      traceEvent('cuda_driver', 'cuCtxSynchronize', 110, 5, { correlation: 100 }),
    ),
    expected: { waits: { sync: 1 } },
  },
  'a thread that launches nothing holds nothing up': {
    events: afterKernel({ ...apiCall('cudaEventSynchronize', 100), tid: 99 }),
    expected: { waits: {} },
  },
  'the thread of the timed call waits, even if another thread launches': {
    events: afterKernel(apiCall('cudaEventSynchronize', 100)).map((event) =>
      event.name === 'cudaLaunchKernel' ? { ...event, tid: 99 } : event,
    ),
    expected: { launches: 1, waits: { sync: 1 } },
  },
  "a graph's kernels have no operator": {
    events: afterKernel(
      traceEvent('cpu_op', 'aten::replay', 90, 100, { 'External id': 5 }),
      apiCall('cudaGraphLaunch', 100),
      traceEvent('kernel', 'k', 200, 10, { correlation: 100, 'External id': 5 }),
    ),
    expected: { graphed: true, operators: { none: 2 } },
  },
  'a compiled region': {
    events: timedCall(label('Torch-Compiled Region: 0/0', kernel('k', 10))),
    expected: { compiled: true },
  },
  'a compiled autograd function, with no label of its region': {
    events: timedCall(compute('CompiledFunction')),
    expected: { compiled: true },
  },
  'a convolution owns the work of the operators inside it, and keeps only plain settings': {
    events: timedCall(
      operator(
        'aten::convolution',
        CONVOLUTION_INPUTS,
        compute('aten::cudnn_convolution'),
        compute('aten::add_'),
      ),
    ),
    expected: {
      operators: { 'aten::convolution': 2 },
      convolutionCalls: {
        '[[[8,3],[],[]],["float","TensorList","Scalar"],["[2, 2]","True","1e-05","","",""],null]': 1,
      },
    },
  },
  'inference has no phases': {
    events: timedCall(compute('aten::mm')),
    expected: { phases: { none: 1 } },
  },
  'a training step': {
    events: timedCall(
      compute('aten::mm'),
      backward(1, compute('aten::mm')),
      label('Optimizer.step#SGD.step', compute('aten::add_')),
    ),
    expected: { phases: { forward: 1, backward: 1, optimizer: 1 } },
  },
  'zeroing the gradients belongs to the optimizer': {
    events: timedCall(
      label('Optimizer.zero_grad#SGD.zero_grad', compute('aten::zero_')),
      compute('aten::mm'),
      backward(1, compute('aten::mm')),
    ),
    expected: { phases: { forward: 1, backward: 1, optimizer: 1 } },
  },
  'clipping before the update belongs to the optimizer': {
    events: timedCall(
      compute('aten::mm'),
      backward(1, compute('aten::mm')),
      compute('aten::linalg_vector_norm'),
      label('Optimizer.step#SGD.step', compute('aten::add_')),
    ),
    expected: { phases: { forward: 1, backward: 1, optimizer: 2 } },
  },
  'an update by hand belongs to the optimizer': {
    events: timedCall(compute('aten::mm'), backward(1, compute('aten::mm')), compute('aten::sub_')),
    expected: { phases: { forward: 1, backward: 1, optimizer: 1 } },
  },
  'accumulated gradients have a second forward pass': {
    events: timedCall(
      ...[1, 2].flatMap((pass) => [compute('aten::mm'), backward(pass, compute('aten::mm'))]),
    ),
    expected: { phases: { forward: 2, backward: 2 } },
  },
};

/** The last call of each trace that our probe recorded. */
function listRecordedCases(): [string, Case][] {
  return fixturesIn('traces').flatMap(({ name, path }): [string, Case][] => {
    const events: any[] = JSON.parse(gunzipSync(readFileSync(path)).toString()).traceEvents;
    const calls = events.filter((event) => event.name === 'timed call' && event.cat === 'user_annotation');
    const startUs = Math.max(...calls.map((call) => call.ts));
    const lastCall = calls.find((call) => call.ts === startUs);
    if (!lastCall) return [];
    const isOnGpu = (event: any) => /^(kernel|gpu_)/.test(event.cat);
    const onCpu = events.filter((it) => !isOnGpu(it) && it.ts >= startUs && it.ts < startUs + lastCall.dur);
    const launched = new Set(onCpu.flatMap((event) => event.args?.correlation ?? []));
    const onGpu = events.filter((event) => isOnGpu(event) && launched.has(event.args?.correlation));
    return [[name, { events: [...onCpu, ...onGpu] }]];
  });
}

const CASES = [...Object.entries(MADE_UP), ...listRecordedCases()];

const readWithTypeScript = (events: object[]) => summarize(readTrace({ traceEvents: events }, 'trace'));

test.each(Object.entries(MADE_UP))('TypeScript: %s', (_, { events, expected }) => {
  expect(readWithTypeScript(events)).toEqual(expect.objectContaining(expected));
});

test.skipIf(noPython)(
  'Python reads each of these cases, and each recorded call, as TypeScript does',
  async () => {
    // The probe launches a kernel before its calls, to learn the timed stream.
    const marker = traceEvent('kernel', 'marker', -10, 1);
    const traces = CASES.map(([name, { events }]) => [name, { traceEvents: [marker, ...events] }]);
    const folder = new Folder({ PYTHONPATH: join(PROBE, '..') });
    folder.write('traces.json', JSON.stringify(traces));
    const script = [
      'import json, gpu_timing_probe as probe',
      'traces = json.load(open("traces.json", "rb"))',
      'read = lambda trace: probe.timeline.describe_typical_call(probe.trace.Trace(trace))',
      'print(json.dumps({name: read(trace) for name, trace in traces}))',
    ];
    const { stdout } = await succeeded(folder.python('-B', '-c', script.join('\n')));
    // The probe leaves out the fields that are None when it saves a measurement.
    const fieldsByCase = JSON.parse(stdout, function (this: unknown, _, value) {
      return value === null && !Array.isArray(this) ? undefined : value;
    });
    for (const [name, { events }] of CASES) {
      const run = chooseRun(measurement([1], fieldsByCase[name]), name);
      expect.soft(summarize(run), name).toEqual(readWithTypeScript(events));
    }
  },
);
