import type { Clock, Run } from '../run';
import { ascending, quantile } from './statistics';

/** Above what a sync costs, and below the 0.2 ms of missed work that must be found. */
const SYNC_ALLOWANCE_MS = 0.15;
/** The host and the GPU count time with different crystals. */
const CLOCK_SKEW = 100e-6;
/** On a shared GPU a run waits for its turn outside the events: 2.4 ms for each busy neighbour on an H100. */
const TIME_SLICE_MS = 5;
const TOO_SHORT_MS = 0.05;
const HELD_SHARE = 0.75;
const AGREEMENT = 0.05;

const MANY_LAUNCHES = 10;
const QUEUE_DEPTH = 1000;
/** A framework spends 5 to 50 µs on a launch. Far above that, the CPU is doing something else. */
const SLOWEST_LAUNCH_MS = 0.1;

export type HoldCause = 'launch-blocking' | 'hidden-sync' | 'many-launches' | 'full-queue';

/** What a measurement can teach. All but `asynchronous` are also findings. */
export type Lesson =
  | { kind: 'asynchronous' }
  | { kind: 'missed-work' }
  | { kind: 'too-short' }
  | { kind: 'no-early-return'; timersAgree: boolean; cause?: HoldCause };

function wallExceedsEventsBy(allowanceMs: number, { wallMs, eventMs }: Run): boolean {
  const events = eventMs.samples;
  if (!wallMs.samples || !events) return wallMs.median - eventMs.median > allowanceMs;
  // A busy host returns late from some syncs, while missed work lengthens nearly all of them.
  const gaps = ascending(wallMs.samples.map((wall, index) => wall - (events[index] ?? wall)));
  return quantile(gaps, 0.25) > allowanceMs || quantile(gaps, 0.5) > 2 * allowanceMs;
}

function missesWork(run: Run): boolean {
  const { eventMs, emptyCall, conditions, batch } = run;
  // Behind a slow driver, even a call that does nothing takes long to come back.
  const allowanceMs = Math.max(SYNC_ALLOWANCE_MS, eventMs.median * CLOCK_SKEW, 2 * (emptyCall?.wallMs ?? 0));
  if (!wallExceedsEventsBy(allowanceMs, run)) return false;
  if (!conditions?.otherProcesses || wallExceedsEventsBy(allowanceMs + TIME_SLICE_MS, run)) return true;
  // A batch waits for its turn once, but misses work with every call.
  if (!batch?.calls || batch.wallMs === undefined) return false;
  return batch.wallMs - batch.eventMs > allowanceMs + TIME_SLICE_MS / batch.calls;
}

function holdCause({ conditions, kernels, submitMs, eventMs }: Run): HoldCause | undefined {
  if (conditions?.launchBlocking) return 'launch-blocking';
  if (!kernels) return undefined;
  const gpuIsBusy = kernels.sumMs >= eventMs.median * HELD_SHARE;
  const launchesExplainIt = submitMs.median <= kernels.count * SLOWEST_LAUNCH_MS;
  const cpuWaits =
    kernels.waitMs === undefined
      ? gpuIsBusy && !launchesExplainIt && kernels.count < QUEUE_DEPTH
      : kernels.waitMs >= submitMs.median / 2;
  if (cpuWaits) return 'hidden-sync';
  if (gpuIsBusy) return kernels.count >= QUEUE_DEPTH ? 'full-queue' : undefined;
  return kernels.count >= MANY_LAUNCHES && launchesExplainIt ? 'many-launches' : undefined;
}

export function lessonOf(run: Run): Lesson {
  const submit = run.submitMs.median;
  const event = run.eventMs.median;
  if (missesWork(run)) return { kind: 'missed-work' };
  if (event < TOO_SHORT_MS) return { kind: 'too-short' };
  if (submit < event * HELD_SHARE) return { kind: 'asynchronous' };
  return {
    kind: 'no-early-return',
    timersAgree: Math.abs(submit - event) <= event * AGREEMENT,
    cause: holdCause(run),
  };
}

/** The clock that covers all of a call's work. */
export function coveringClock(run: Run, lesson: Lesson): Clock {
  return lesson.kind === 'missed-work' ? run.wallMs : run.eventMs;
}
