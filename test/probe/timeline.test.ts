import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { sum } from 'd3-array';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { analyzeRun } from '../../src/analysis/run-analysis';
import { findSlowTail } from '../../src/analysis/slow-tail';
import { nameKernel } from '../../src/recording/kernel-names';
import { measurementSchema } from '../../src/recording/schema/measurement';
import { readTrace } from '../../src/recording/trace/read-trace';
import { chooseRun } from '../../src/recording/read';
import { makeMeasurementFile } from '../../src/probe/file-contents';
import { fixture, fixturesIn, SEEDED } from '../recording/documents';
import { NEEDING } from '../support/cures';
import { Folder, PROBE, succeeded } from './harness';
import { noPython } from './stand-ins';

/** Runs Python with the probe imported and `given` loaded, and returns its `answer`. */
async function inProbe(given: unknown, ...lines: string[]) {
  const folder = new Folder({ PYTHONPATH: join(PROBE, '..') });
  folder.write('given.json', JSON.stringify(given));
  const script = [
    'import json, gpu_timing_probe as probe',
    'given = json.load(open("given.json", "rb"))',
    ...lines,
    'print(json.dumps(answer))',
  ];
  return JSON.parse((await succeeded(folder.python('-B', '-c', script.join('\n')))).stdout);
}

describe.skipIf(noPython)('the probe and the analysis agree', () => {
  const traces = fixturesIn('traces').map(({ path }) =>
    JSON.parse(gunzipSync(readFileSync(path)).toString()),
  );

  /** The probe's short verdict leaves all other findings to the report. The gravest comes first. */
  const DOUBTS = [
    'inconsistent-clocks',
    'no-gpu-work',
    'missed-work',
    'output-differs',
    'launch-blocking',
    'shared-gpu',
    'profiled',
    'not-finite',
    'debug-mode',
    'too-short',
  ];

  /** Holds the probe's doubt and clock equal to those of the analysis, and returns the doubts. */
  async function agreedDoubts(documents: Record<string, any>) {
    const expected = Object.entries(documents).map(([name, document]) => {
      const { run, lesson, findings } = analyzeRun(chooseRun(document, name));
      const gravest = DOUBTS.find((code) => findings.some((it) => it.code === code));
      const clocks = {
        'inconsistent-clocks': null,
        'missed-work': 'wallMs',
        'too-short': run.gpuMs && 'gpuMs',
      };
      const clock = clocks[lesson.kind];
      return [name, [gravest ?? null, clock === undefined ? 'eventMs' : clock]] as const;
    });
    const answers = await inProbe(
      documents,
      'answer = {name: [probe.verdict.find_gravest_doubt(it), probe.clocks.choose_clock(it)] for name, it in given.items()}',
    );
    expect(answers).toEqual(Object.fromEntries(expected));
    return new Set(expected.map(([, [code]]) => code));
  }

  test('on the gravest doubt and the clock to trust, for every recording', async () => {
    const recordings = ['calls', 'measurements', 'recorded', 'models', 'field'].flatMap((it) =>
      fixturesIn(it),
    );
    const doubts = await agreedDoubts({
      ...Object.fromEntries(recordings.map(({ name }) => [name, fixture(name)])),
      contradiction: NEEDING['measure-again'],
      race: NEEDING['find-race'],
    });
    expect(doubts).toEqual(new Set([...DOUBTS, null]));
    expect(await inProbe(null, 'answer = list(probe.verdict.DOUBTS)')).toEqual(DOUBTS);
  });

  test('on both sides of each threshold of the clocks', async () => {
    const around = (...limits: number[]) =>
      fc.constantFrom(...limits.flatMap((it) => [it * 0.99, it * 1.01]));
    const anyClocks = fc.record({
      eventMs: fc.oneof(around(0.05), fc.constantFrom(1, 3000)),
      // By how much the wall time exceeds the events in the early runs, and in the others.
      gaps: fc.array(around(0.01, 0.15, 0.3, 0.4, 0.6, 5.15, 10.3, -0.0667), { minLength: 2, maxLength: 2 }),
      early: fc.nat(5),
      runs: fc.integer({ min: 1, max: 9 }),
      emptyMs: fc.constantFrom(0.01, 0.2),
      otherProcesses: fc.nat(1),
      batchGap: fc.option(around(0.65)),
    });
    const documents = fc.sample(anyClocks, { ...SEEDED, numRuns: 1500 }).map((it) => {
      const { eventMs, otherProcesses, batchGap } = it;
      const series = (ms: (run: number) => number) => Array.from({ length: it.runs }, (_, run) => ms(run));
      return {
        version: 1,
        source: 'torch',
        measuredAt: '2026-01-01T00:00:00Z',
        warmupRuns: 10,
        device: { name: 'GPU' },
        workload: { name: 'call' },
        samples: {
          submitMs: series(() => 0.001),
          eventMs: series(() => eventMs),
          wallMs: series((run) => Math.max(0.002, eventMs + it.gaps[run < it.early ? 0 : 1]!)),
          gpuMs: series(() => eventMs),
        },
        emptyCall: { eventMs: 0.001, wallMs: it.emptyMs },
        conditions: { otherProcesses },
        ...(batchGap && { batch: { calls: 10, eventMs, wallMs: eventMs + batchGap } }),
      };
    });
    expect(await agreedDoubts({ ...documents })).toEqual(
      new Set(['inconsistent-clocks', 'missed-work', 'shared-gpu', 'too-short', null]),
    );
  });

  test('on which slow runs are worth tracing', async () => {
    /** Makes 41 runs, of which the first few odd ones are slow. */
    const withSlowRuns = (usualMs: number, slowFactor: number, slowRuns: number, script?: object) => {
      const ms = Array.from(
        { length: 41 },
        (_, run) => usualMs * (run % 2 && run < 2 * slowRuns ? slowFactor : 1),
      );
      return { ...fixture('calls/linear'), samples: { submitMs: ms, eventMs: ms, wallMs: ms }, script };
    };
    const withGap = (usualMs: number, share: number, script?: object) =>
      withSlowRuns(usualMs, 1 + (41 * share) / 4, 4, script);
    const script = { border: 'optimizer' };
    // From a share of 0.2 to one of 0.25 the probe traces to be safe, and the analysis finds nothing.
    const documents = [
      [withGap(10, 0.19), withGap(10, 0.26)],
      [withGap(10, 0.99, script), withGap(10, 1.01, script)],
      [withGap(0.1, 0.49), withGap(0.1, 0.51)],
      [withSlowRuns(10, 1.49, 20), withSlowRuns(10, 1.53, 20)],
    ].flat();
    const found = documents.map((it) => {
      const run = chooseRun(it, 'run');
      return findSlowTail(run, run.wallMs) !== undefined;
    });
    const traced = await inProbe(
      documents,
      'answer = [probe.traced_calls.find_slow_excess_ms(it) is not None for it in given]',
    );
    expect(traced).toEqual(found);
    expect(found).toEqual(documents.map((_, index) => index % 2 === 1));
  });

  test("on every kernel's name", async () => {
    const symbols = [
      ...new Set<string>(
        traces.flatMap(({ traceEvents }) =>
          traceEvents.flatMap((it) => (it.cat === 'kernel' ? it.name : [])),
        ),
      ),
      'volta_scudnn_128x64_relu_interior_nn_v1',
    ];
    expect(symbols.length).toBeGreaterThan(50);
    expect(
      await inProbe(symbols, 'answer = list(map(probe.kernel_names.simplify_kernel_name, given))'),
    ).toEqual(symbols.map(nameKernel));
  });

  test('on the launches, the waits and the busy time of real traces', async () => {
    const labelled = traces.filter(({ traceEvents }) => traceEvents.some((it) => it.name === 'timed call'));
    const answers = await inProbe(
      labelled,
      'def sorted_out(trace):',
      '    calls = trace.list_labels(probe.trace.CALL_LABEL)',
      '    inside = [it for it in trace.api_calls if any(c["ts"] <= it["ts"] < probe.trace.read_end_time(c) for c in calls)]',
      '    launches, waits = probe.timeline.build_cpu_rows(inside, trace.work, 0)',
      '    work = [probe.timeline.TimelineRow(0, it["ts"] - calls[0]["ts"], it["dur"], it["dur"]) for it in trace.work]',
      '    return [len(launches), [it.lane for it in waits], round(probe.timeline.compute_busy_time(work))]',
      'answer = [sorted_out(probe.trace.Trace(it)) for it in given]',
    );
    const timelines = labelled.map((it) => readTrace(it, 'trace').timeline);
    expect(answers).toEqual(
      timelines.map(({ launches, waits, busyUs }) => [
        launches.length,
        waits.map((it) => it.kind),
        Math.round(busyUs),
      ]),
    );
  });
});

test.skipIf(noPython)(
  '100,000 kernels of 1,000 names on 100 streams fit in 200 KB, with exact totals and no path',
  async () => {
    const fields = await inProbe(
      null,
      // Looking for garbage among this many objects would take a quarter of the time.
      'import gc; gc.disable()',
      'def event(cat, name, ts, dur, **args): return {"cat": cat, "name": name, "ts": ts, "dur": dur, "args": args}',
      'events = [event("kernel", "marker", 0, 1, stream=0), event("user_annotation", "timed call", 10, 2e9)]',
      'for n in range(100_000):',
      '    name, at = f"void op{n % 1000}<(lambda at /home/me/secret/{n % 1000}.cu:5)>" + "x" * 300, 20.123 + n * 19_999.77',
      '    events.append(event("kernel", name, at + 500, 1234.25, correlation=n, stream=n % 100, **{"External id": n + 1}))',
      '    inputs = {"External id": n + 1, "Input Dims": [[10**6 + n] * 9] * 20, "Input type": ["t" * 99] * 20}',
      '    inputs["Concrete Inputs"] = ["1" * 64] * 20',
      '    if n < 20: events.append(event("cpu_op", "aten::convolution", at, 6, **inputs))',
      '    elif n < 2000: events.append(event("cpu_op", f"op{n}" + "x" * 300, at, 6, **inputs))',
      '    events.append(event("cuda_runtime", "cudaLaunchKernel", at, 5.25, correlation=n))',
      '    events.append(event("cuda_runtime", ["cudaFree", "cudaDeviceSynchronize"][n % 2], at + 10, 1000.5))',
      'facts = probe.timeline.describe_typical_call(probe.trace.Trace({"traceEvents": events}))',
      'name, times = "n" * probe.layers.MAX_LAYER_NAME_LENGTH, dict.fromkeys(["sumUs", "recomputedUs", "weightsUs"], 1234567.125)',
      'facts["timeline"]["layers"] = [{"name": name, "count": 1000, **times}] * probe.layers.MAX_LAYERS',
      'for row in facts["timeline"]["operators"]: row["layer"] = row["shapes"] and name',
      'answer = probe.basics.drop_unknown_fields(facts)',
    );
    const folder = new Folder();
    const measurement = measurementSchema.parse({ ...fixture('calls/linear'), ...fields });
    folder.write('timings.json', makeMeasurementFile('timings.json', measurement).content.toString());
    const { run, work } = folder.analyze();
    // The rest is room for the user's lines and a long run's telemetry.
    expect(folder.text('timings.json').length).toBeLessThan(165_000);
    expect(folder.text('timings.json')).not.toMatch(/home|secret/);
    expect(sum(run.timeline!.operators, (it) => it.sumUs)).toBe(123_425_000);
    expect(work!.kernels).toEqual({ count: 100_000, sumMs: 123_425 });
    expect([run.timeline!.busyUs, run.kernels!.waitMs]).toEqual([123_425_000, 100_050]);
    for (const spans of [run.timeline!.work, run.timeline!.launches, run.timeline!.waits]) {
      expect(spans.reduce((count, it) => count + it.count, 0)).toBe(100_000);
    }
  },
);

test.skipIf(noPython)(
  "a real step's convolutions keep all their kernels and calls, and no free text",
  async () => {
    const { path } = fixturesIn('traces').find((it) => it.name.includes('tutorial-step'))!;
    const document = JSON.parse(gunzipSync(readFileSync(path)).toString());
    const events = document.traceEvents.filter((it) => /^aten::convolution(_backward)?$/.test(it.name));
    for (const { args } of events) args['Concrete Inputs'] = ['secret', '[2, -1]', 'False', '1e-05'];
    const rows: any[] = await inProbe(
      document,
      'trace = probe.trace.Trace(given)',
      'answer = probe.operators.build_operator_rows(trace, trace.events, trace.work, probe.timeline.sum_work_by_name(trace.work)[1])[0]',
    );
    const convolutions = rows.filter((it) => /conv/.test(it.name));
    expect([sum(convolutions, (it) => it.calls), events.length]).toEqual([120, 120]);
    expect(rows.filter((it) => it.args)).toEqual(convolutions);
    expect(new Set(convolutions.map((it) => it.args.join('|')))).toEqual(new Set(['|[2, -1]|False|1e-05']));
  },
);
