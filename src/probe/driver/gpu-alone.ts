// Times the GPU's work alone, without the delay of launching it. The call is queued behind a "gate": a kernel that
// spins, so that the GPU reaches the start event only when the whole call is already waiting in the stream.
import type { Measurement } from '../../recording/schema/measurement';
import { median } from '../../recording/statistics';
import type { Gpu } from './gpu';
import { createStopwatch, EMPTY_CALLS, type Stopwatch } from './stopwatch';
import { prepareSpin } from './workloads';

/** This is long enough to queue both events and a launch. The gate ends by itself, so nothing can hang. */
const GATE_MS = 0.2;
const MAX_GATE_TRIES = 3;

/** Returns the function that launches a gate. */
export const createGate = (gpu: Gpu) => prepareSpin(gpu, GATE_MS).launch;

/**
 * Times a call behind the gate. If the gate ends before the call is queued, the run is dropped and repeated behind
 * four times as many gates. If that keeps failing, no samples are returned.
 */
function timeGatedRuns(
  time: Stopwatch,
  call: () => void,
  launchGate: () => void,
  runCount: number,
  allowedMs: number,
): number[] {
  const deadline = performance.now() + allowedMs;
  const samples: number[] = [];
  let failedTries = 0;
  function launchGates(): void {
    for (let gate = 0; gate < 4 ** failedTries; gate++) launchGate();
  }
  while (samples.length < runCount && performance.now() < deadline) {
    const { eventMs, wasLaunchHidden } = time(call, launchGates);
    failedTries = wasLaunchHidden ? 0 : failedTries + 1;
    if (failedTries === MAX_GATE_TRIES) return [];
    if (wasLaunchHidden) samples.push(eventMs);
  }
  return samples;
}

/** Times the call behind a gate, and subtracts what a pair of events measures there with nothing between them. */
export function timeGpuAlone(
  gpu: Gpu,
  time: Stopwatch,
  launch: () => void,
  runCount: number,
  allowedMs: number,
): { gpuMs?: number[]; gpuAlone: Measurement['gpuAlone'] } {
  const launchGate = createGate(gpu);
  const emptySamples = timeGatedRuns(
    createStopwatch(gpu),
    () => undefined,
    launchGate,
    EMPTY_CALLS,
    allowedMs,
  );
  const samples = emptySamples.length > 0 ? timeGatedRuns(time, launch, launchGate, runCount, allowedMs) : [];
  if (samples.length === 0) return { gpuAlone: { leftOut: 'held' } };
  const emptyMs = median(emptySamples);
  return { gpuMs: samples.map((ms) => Math.max(0, ms - emptyMs)), gpuAlone: { emptyMs } };
}
