import type { Run } from '../recording/run';
import { makeQuantileFinder } from '../recording/statistics';

/** Above what a sync costs, and below the 0.2 ms of missed work that must be found. */
const SYNC_ALLOWANCE_MS = 0.15;
/** The host and the GPU count time with different crystals. */
const CLOCK_SKEW = 100e-6;
/** On a shared GPU a run waits for its turn outside the events: 2.4 ms for each busy neighbour on an H100. */
const TIME_SLICE_MS = 5;
/** A run that ends `ms` after its events has waited for its turn. With fewer `runs`, none may have had to. */
const TURN = { ms: 0.25, runs: 10 };
export const TOO_SHORT_MS = 0.05;
/** A call that holds the CPU, or the GPU, for this share of its time holds it more or less throughout. */
export const HELD_SHARE = 0.75;
/** Launches block once about this many are queued. */
export const QUEUE_DEPTH = 1000;
/** What rounding, or a coarse host timer, can put between two clocks. */
const SLACK = { share: 0.05, ms: 0.02 };

/** The wall time encloses the other two. Where one of them exceeds it, that clock is returned. */
export function findClockBeyondWall(run: Run): 'eventMs' | 'submitMs' | undefined {
  const limitMs = run.wallMs.median * (1 + SLACK.share) + SLACK.ms;
  return (['eventMs', 'submitMs'] as const).find((clock) => run[clock].median > limitMs);
}

/** By how much the wall time exceeds the event time in each run. Absent where the file has no samples. */
const listWallEventGaps = ({ wallMs, eventMs }: Run) =>
  wallMs.samples?.map((wall, index) => wall - (eventMs.samples?.[index] ?? wall));

function wallExceedsEventsBy(allowanceMs: number, run: Run): boolean {
  const gaps = listWallEventGaps(run);
  if (!gaps) return run.wallMs.median - run.eventMs.median > allowanceMs;
  // A busy host returns late from some syncs, while missed work lengthens nearly all of them.
  const gapAt = makeQuantileFinder(gaps);
  return gapAt(0.25) > allowanceMs || gapAt(0.5) > 2 * allowanceMs;
}

export function hasMissedWork(run: Run): boolean {
  const { eventMs, emptyCall, conditions, batch } = run;
  // Behind a slow driver, even a call that does nothing takes long to come back.
  const allowanceMs = Math.max(SYNC_ALLOWANCE_MS, eventMs.median * CLOCK_SKEW, 2 * (emptyCall?.wallMs ?? 0));
  if (!wallExceedsEventsBy(allowanceMs, run)) return false;
  if (!conditions?.otherProcesses || wallExceedsEventsBy(allowanceMs + TIME_SLICE_MS, run)) return true;
  // A batch waits for its turn once, but misses work with every call.
  if (!batch?.calls || batch.wallMs === undefined) return false;
  return batch.wallMs - batch.eventMs > allowanceMs + TIME_SLICE_MS / batch.calls;
}

/** Another process spoils the times only if it is busy. An idle one, such as a notebook's, makes no run wait. */
export function isGpuShared(run: Run): boolean {
  const [gaps = [], others] = [listWallEventGaps(run), run.conditions?.otherProcesses];
  return Boolean(others) && (gaps.length < TURN.runs || gaps.some((it) => it > TURN.ms));
}
