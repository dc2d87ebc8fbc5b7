import type { Measurement } from '../../recording/schema/measurement';
import type { ProbeOptions } from '../options';
import type { Gpu } from './gpu';
import { timeGpuAlone } from './gpu-alone';
import { readNvmlFacts } from './nvml';
import { createStopwatch, EMPTY_CALLS, computeMedianMs, type Stopwatch, type Timing } from './stopwatch';
import { prepareMatmul, prepareSpin } from './workloads';

// The schedule is the torch probe's, and docs/method.md describes both.
const WARMUP_SHARE = 0.25;
const BATCH_SHARE = 0.1;
const GATED_SHARE = 0.1;
const BATCH_MS = 1000;
const MAX_BATCH_CALLS = 100;
const PROGRESS_INTERVAL_MS = 2000;

/** What Nsight Systems and Nsight Compute set for the programs that they start. */
const PROFILER_VARIABLES = [
  'CUDA_INJECTION64_PATH',
  'NSYS_PROFILING_SESSION_ID',
  'NV_COMPUTE_PROFILER_PERFWORKS_DIR',
];

function warmUp(run: () => Timing, { warmup, warmupTime, budget }: ProbeOptions): number {
  const started = performance.now();
  for (let runs = 0; ; runs++) {
    const seconds = (performance.now() - started) / 1000;
    if (seconds >= budget * WARMUP_SHARE || (runs >= warmup && seconds >= warmupTime)) return runs;
    run();
  }
}

function timedRuns(run: () => Timing, wanted: number, deadline: number): Timing[] {
  const timings: Timing[] = [];
  let said = performance.now();
  for (;;) {
    const timing = run();
    if (timings.push(timing) >= wanted) return timings;
    if (performance.now() + timing.wallMs > deadline) {
      console.error(`The time budget allowed ${timings.length} of ${wanted} runs. Raise --budget for more.`);
      return timings;
    }
    if (performance.now() - said >= PROGRESS_INTERVAL_MS) {
      console.error(`  ${timings.length} of ${wanted}`);
      said = performance.now();
    }
  }
}

function timeBatch(
  time: Stopwatch,
  launch: () => void,
  callMs: number,
  allowedMs: number,
): Measurement['batch'] {
  if (2 * callMs > allowedMs) return undefined;
  const calls = Math.max(2, Math.min(MAX_BATCH_CALLS, Math.floor(Math.min(BATCH_MS, allowedMs) / callMs)));
  const { eventMs, wallMs } = time(() => {
    for (let call = 0; call < calls; call++) launch();
  });
  return { calls, eventMs: eventMs / calls, wallMs: wallMs / calls };
}

function roundedToNanoseconds(measurement: Measurement): Measurement {
  const round = (_: string, value: unknown) => (typeof value === 'number' ? Number(value.toFixed(6)) : value);
  return JSON.parse(JSON.stringify(measurement, round)) as Measurement;
}

/** Evicts the GPU's L2 cache by writing several times its size. */
function cacheFlush(gpu: Gpu): () => void {
  const words = gpu.cacheBytes;
  const buffer = gpu.allocate(words * Uint32Array.BYTES_PER_ELEMENT);
  return () => void gpu.cuda.cuMemsetD32_v2(buffer, 0, words);
}

export function recordMeasurement(gpu: Gpu, options: ProbeOptions): Measurement {
  console.error(`Preparing the workload on ${gpu.name}`);
  const { facts, launch, phases, output } = (options.workload === 'spin' ? prepareSpin : prepareMatmul)(
    gpu,
    options.size,
  );
  const flush = options.cache === 'cold' ? cacheFlush(gpu) : undefined;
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
  const timings = timedRuns(run, options.samples, deadline);
  if (options.nsight) gpu.cuda.cuProfilerStop();
  const [callMs, budgetMs] = [computeMedianMs(timings, 'wallMs'), options.budget * 1000];
  const obstacles = {
    'launch-blocking': launchBlocking,
    profiled,
    'no-time': callMs > budgetMs * GATED_SHARE,
  };
  const leftOut = Object.entries(obstacles).find(([, applies]) => applies)?.[0];
  const { gpuMs, gpuAlone } = leftOut
    ? { gpuAlone: { leftOut } }
    : timeGpuAlone(gpu, time, launch, timings.length, budgetMs * GATED_SHARE);
  // No flush can come between the calls of a batch.
  const batch = flush ? undefined : timeBatch(time, launch, callMs, budgetMs * BATCH_SHARE);
  const { driver, otherProcesses } = readNvmlFacts(gpu.uuid);
  const timedOutput = output?.readBack();
  const timeIdle = createStopwatch(gpu);
  const emptyCalls = Array.from({ length: EMPTY_CALLS }, () => timeIdle(() => undefined));

  const series = (clock: 'submitMs' | 'eventMs' | 'wallMs') => timings.map((timing) => timing[clock]);
  return roundedToNanoseconds({
    version: 1,
    source: 'driver',
    measuredAt: new Date().toISOString().replace(/\.\d+/, ''),
    device: { name: gpu.name, capability: gpu.capability, driver },
    workload: { ...facts, name: options.name ?? facts.name },
    warmupRuns,
    firstCallMs: firstCall.wallMs,
    samples: { submitMs: series('submitMs'), eventMs: series('eventMs'), wallMs: series('wallMs'), gpuMs },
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
