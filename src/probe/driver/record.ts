// Measures a built-in workload and returns the measurement. The passes and their shares of the time budget are the
// same as in the PyTorch probe, and docs/method.md describes them.
import type { Measurement } from '../../recording/schema/measurement';
import type { ProbeOptions } from '../options';
import type { Gpu } from './gpu';
import { timeGpuAlone } from './gpu-alone';
import { readNvmlFacts } from './nvml';
import { createStopwatch, EMPTY_CALLS, computeMedianMs, type Stopwatch, type Timing } from './stopwatch';
import { prepareMatmul, prepareSpin } from './workloads';

// The shares of the time budget that the warm-up, the batch and the runs behind a gate (gpu-alone.ts) may take.
const WARMUP_SHARE = 0.25;
const BATCH_SHARE = 0.1;
const GATED_SHARE = 0.1;
const MAX_BATCH_MS = 1000;
const MAX_BATCH_CALLS = 100;
const PROGRESS_INTERVAL_MS = 2000;

/** Nsight Systems and Nsight Compute set these environment variables for the programs that they start. */
const PROFILER_VARIABLES = [
  'CUDA_INJECTION64_PATH',
  'NSYS_PROFILING_SESSION_ID',
  'NV_COMPUTE_PROFILER_PERFWORKS_DIR',
];

/** Runs the workload until it is warm, or until the warm-up's time is spent, and returns the number of runs. */
function warmUp(run: () => Timing, { warmup, warmupTime, budget }: ProbeOptions): number {
  const started = performance.now();
  for (let runs = 0; ; runs++) {
    const seconds = (performance.now() - started) / 1000;
    if (seconds >= budget * WARMUP_SHARE || (runs >= warmup && seconds >= warmupTime)) return runs;
    run();
  }
}

/** Times up to `runCount` runs, and always at least one. It starts no run that would end after the deadline. */
function timeRuns(run: () => Timing, runCount: number, deadline: number): Timing[] {
  const timings: Timing[] = [];
  let lastProgressAt = performance.now();
  for (;;) {
    const timing = run();
    timings.push(timing);
    if (timings.length >= runCount) return timings;
    if (performance.now() + timing.wallMs > deadline) {
      console.error(
        `The time budget allowed ${timings.length} of ${runCount} runs. Raise --budget for more.`,
      );
      return timings;
    }
    if (performance.now() - lastProgressAt >= PROGRESS_INTERVAL_MS) {
      console.error(`  ${timings.length} of ${runCount}`);
      lastProgressAt = performance.now();
    }
  }
}

/** Times many calls back to back between one pair of events, and returns the time of one call. */
function timeBatch(
  time: Stopwatch,
  launch: () => void,
  callMs: number,
  allowedMs: number,
): Measurement['batch'] {
  if (2 * callMs > allowedMs) return undefined;
  const calls = Math.max(
    2,
    Math.min(MAX_BATCH_CALLS, Math.floor(Math.min(MAX_BATCH_MS, allowedMs) / callMs)),
  );
  const { eventMs, wallMs } = time(() => {
    for (let call = 0; call < calls; call++) launch();
  });
  return { calls, eventMs: eventMs / calls, wallMs: wallMs / calls };
}

function roundToNanoseconds(measurement: Measurement): Measurement {
  const round = (_: string, value: unknown) => (typeof value === 'number' ? Number(value.toFixed(6)) : value);
  return JSON.parse(JSON.stringify(measurement, round)) as Measurement;
}

/** Returns a function that evicts the GPU's L2 cache, by writing a buffer four times as large. */
function createCacheFlush(gpu: Gpu): () => void {
  const words = gpu.cacheBytes;
  const buffer = gpu.allocate(words * Uint32Array.BYTES_PER_ELEMENT);
  return () => void gpu.cuda.cuMemsetD32_v2(buffer, 0, words);
}

/** Returns the reason why the GPU's work cannot be timed behind a gate, if there is one. */
function findGateObstacle(launchBlocking: boolean, profiled: boolean, hasTime: boolean) {
  if (launchBlocking) return 'launch-blocking';
  if (profiled) return 'profiled';
  return hasTime ? undefined : 'no-time';
}

export function recordMeasurement(gpu: Gpu, options: ProbeOptions): Measurement {
  console.error(`Preparing the workload on ${gpu.name}`);
  const prepareWorkload = options.workload === 'spin' ? prepareSpin : prepareMatmul;
  const { facts, launch, phases, output } = prepareWorkload(gpu, options.size);
  const flush = options.cache === 'cold' ? createCacheFlush(gpu) : undefined;
  const time = createStopwatch(gpu, flush);
  const launchBlocking = !['', '0'].includes(process.env.CUDA_LAUNCH_BLOCKING ?? '');
  const profiled = options.nsight || PROFILER_VARIABLES.some((name) => process.env[name]);
  const run = () => time(launch);
  const firstCall = run();
  const reference = output?.takeReference();

  console.error('Warming up');
  const deadline = performance.now() + options.budget * 1000 * (1 - BATCH_SHARE);
  const warmupRuns = warmUp(run, options);
  console.error(`Timing ${options.samples} runs`);
  if (options.nsight) gpu.cuda.cuProfilerStart();
  const timings = timeRuns(run, options.samples, deadline);
  if (options.nsight) gpu.cuda.cuProfilerStop();

  const callMs = computeMedianMs(timings, 'wallMs');
  const budgetMs = options.budget * 1000;
  const leftOut = findGateObstacle(launchBlocking, profiled, callMs <= budgetMs * GATED_SHARE);
  const { gpuMs, gpuAlone } = leftOut
    ? { gpuAlone: { leftOut } }
    : timeGpuAlone(gpu, time, launch, timings.length, budgetMs * GATED_SHARE);
  // The cache cannot be flushed between the calls of a batch, so a measurement with a cold cache has no batch.
  const batch = flush ? undefined : timeBatch(time, launch, callMs, budgetMs * BATCH_SHARE);
  const { driver, otherProcesses } = readNvmlFacts(gpu.uuid);
  const timedOutput = output?.readBack();
  const timeWithoutFlush = createStopwatch(gpu);
  const emptyCalls = Array.from({ length: EMPTY_CALLS }, () => timeWithoutFlush(() => undefined));

  const listSamples = (clock: 'submitMs' | 'eventMs' | 'wallMs') => timings.map((timing) => timing[clock]);
  return roundToNanoseconds({
    version: 1,
    source: 'driver',
    measuredAt: new Date().toISOString().replace(/\.\d+/, ''),
    device: { name: gpu.name, capability: gpu.capability, driver },
    workload: { ...facts, name: options.name ?? facts.name },
    warmupRuns,
    firstCallMs: firstCall.wallMs,
    samples: {
      submitMs: listSamples('submitMs'),
      eventMs: listSamples('eventMs'),
      wallMs: listSamples('wallMs'),
      gpuMs,
    },
    gpuAlone,
    emptyCall: {
      eventMs: computeMedianMs(emptyCalls, 'eventMs'),
      wallMs: computeMedianMs(emptyCalls, 'wallMs'),
    },
    software: { cuda: gpu.cudaVersion },
    batch,
    phases: { ...phases, readbackMs: timedOutput?.readbackMs },
    output: timedOutput
      ? { check: timedOutput.sha256 === reference ? 'matches' : 'differs', sha256: timedOutput.sha256 }
      : { check: 'none' },
    conditions: { launchBlocking, profiled, otherProcesses, cache: options.cache },
  });
}
