// Checks a measurement's three clocks against each other. The submit time ends when the call returns, the event
// time lies between two CUDA events around the call, and the wall time ends after a final synchronize().
import type { Run } from '../recording/run';
import { makeQuantileFinder, summarizeKnown } from '../recording/statistics';

/** Below this event time, much of what the events measure is the launch. */
export const TOO_SHORT_MS = 0.05;
/** A call that holds the CPU, or the GPU, for this share of its time holds it more or less throughout. */
export const HELD_SHARE = 0.75;

/** This is more than a sync costs, and less than the 0.2 ms of missed work that must be found. */
const SYNC_ALLOWANCE_MS = 0.15;
/** The host and the GPU count time with different crystals, so their clocks drift apart by up to this share. */
const CLOCK_SKEW = 100e-6;
/** On a shared GPU a run waits for its turn outside the events: 2.4 ms for each busy neighbour on an H100. */
const TIME_SLICE_MS = 5;
/** On a shared GPU, a run that ends this long after its end event has waited for its turn. */
const WAITED_FOR_TURN_MS = 0.25;
/** With fewer runs than this, it may be chance that none of them had to wait for its turn. */
const RUNS_TO_SEE_A_TURN = 10;
/** Rounding, or a coarse timer on the host, can put this much between two clocks. */
const CLOCK_SLACK = { share: 0.05, ms: 0.02 };

/** The wall time must enclose the other two clocks. This returns the clock that exceeds it, if one does. */
export function findClockBeyondWall(run: Run): 'eventMs' | 'submitMs' | undefined {
  const limitMs = run.wallMs.median * (1 + CLOCK_SLACK.share) + CLOCK_SLACK.ms;
  return (['eventMs', 'submitMs'] as const).find((clock) => run[clock].median > limitMs);
}

/** By how much the wall time exceeds the event time in each run. It is absent where the file has no samples. */
function listWallEventGaps({ wallMs, eventMs }: Run): number[] | undefined {
  return wallMs.samples?.map((sampleMs, index) => sampleMs - (eventMs.samples?.[index] ?? sampleMs));
}

function isWallLongerBy(allowanceMs: number, run: Run): boolean {
  const gaps = listWallEventGaps(run);
  if (!gaps) return run.wallMs.median - run.eventMs.median > allowanceMs;
  // A busy host returns late from some syncs, while missed work lengthens nearly all of them.
  const findGapQuantile = makeQuantileFinder(gaps);
  return findGapQuantile(0.25) > allowanceMs || findGapQuantile(0.5) > 2 * allowanceMs;
}

/** Whether the GPU worked on after the end event, as it does when the call uses a second stream. */
export function hasMissedWork(run: Run): boolean {
  const { eventMs, emptyCall, conditions, batch } = run;
  // Behind a slow driver, even a call that does nothing takes long to come back.
  const allowanceMs = Math.max(SYNC_ALLOWANCE_MS, eventMs.median * CLOCK_SKEW, 2 * (emptyCall?.wallMs ?? 0));
  if (!isWallLongerBy(allowanceMs, run)) return false;
  if (!conditions?.otherProcesses || isWallLongerBy(allowanceMs + TIME_SLICE_MS, run)) return true;
  // The gap may be only a wait for the GPU's turn. A batch of calls waits once, but misses work in every call.
  if (!batch?.calls || batch.wallMs === undefined) return false;
  return batch.wallMs - batch.eventMs > allowanceMs + TIME_SLICE_MS / batch.calls;
}

/** Another process spoils the times only if it is busy. An idle one, such as a notebook's, makes no run wait. */
export function isGpuShared(run: Run): boolean {
  if (!run.conditions?.otherProcesses) return false;
  const gaps = listWallEventGaps(run) ?? [];
  return gaps.length < RUNS_TO_SEE_A_TURN || gaps.some((gapMs) => gapMs > WAITED_FOR_TURN_MS);
}

/** Whether no kernel, copy or fill ran. */
export function hasNoGpuWork({ timeline, kernels, submitMs, eventMs, telemetry }: Run): boolean {
  if (timeline) return timeline.totals.length === 0;
  // The totals count only kernels, so the waits, the clocks and the GPU's load must rule out a copy too.
  const loadPercent = summarizeKnown(telemetry?.loadPercent)?.median ?? 0;
  const holdsCpu = eventMs.median >= TOO_SHORT_MS && submitMs.median >= eventMs.median * HELD_SHARE;
  return kernels?.count === 0 && kernels.waitMs === 0 && holdsCpu && loadPercent === 0;
}
