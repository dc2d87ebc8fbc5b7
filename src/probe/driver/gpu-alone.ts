import { median } from '../../recording/statistics';
import type { Measurement } from '../../recording/schema/measurement';
import type { Gpu } from './gpu';
import { createStopwatch, EMPTY_CALLS, type Stopwatch } from './stopwatch';
import { prepareSpin } from './workloads';

/** Keeps the GPU busy until both events and a launch are queued. It ends by itself, so nothing can hang. */
const GATE_MS = 0.2;
const GATE_TRIES = 3;

export const createGate = (gpu: Gpu) => prepareSpin(gpu, GATE_MS).launch;

/** Returns no samples if even a longer gate does not hide the launch. */
function timeGatedRuns(
  time: Stopwatch,
  call: () => void,
  gate: () => void,
  wanted: number,
  allowedMs: number,
): number[] {
  const deadline = performance.now() + allowedMs;
  const samples: number[] = [];
  for (let misses = 0; samples.length < wanted && performance.now() < deadline;) {
    const { eventMs, wasHidden } = time(call, () => Array.from({ length: 4 ** misses }, gate));
    misses = wasHidden ? 0 : misses + 1;
    if (wasHidden) samples.push(eventMs);
    else if (misses === GATE_TRIES) return [];
  }
  return samples;
}

/** The call with its launch hidden, less an empty pair of events timed the same way. */
export function timeGpuAlone(
  gpu: Gpu,
  time: Stopwatch,
  launch: () => void,
  wanted: number,
  allowedMs: number,
): { gpuMs?: number[]; gpuAlone: Measurement['gpuAlone'] } {
  const gate = createGate(gpu);
  const empty = timeGatedRuns(createStopwatch(gpu), () => undefined, gate, EMPTY_CALLS, allowedMs);
  const samples = empty.length > 0 ? timeGatedRuns(time, launch, gate, wanted, allowedMs) : [];
  if (samples.length === 0) return { gpuAlone: { leftOut: 'held' } };
  const emptyMs = median(empty);
  return { gpuMs: samples.map((ms) => Math.max(0, ms - emptyMs)), gpuAlone: { emptyMs } };
}
