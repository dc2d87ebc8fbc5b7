import type { Clock, Run } from '../run';
import { median } from './statistics';

/** A sync costs up to 70 µs in real recordings, and 0.2 ms of missed work must be found. */
const SYNC_ALLOWANCE_MS = 0.15;
/** The host and the GPU count time with different crystals. */
const CLOCK_SKEW = 100e-6;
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

/** Run by run where possible: noise that both clocks share then cancels out. */
function timeOutsideEvents({ wallMs, eventMs }: Run): number {
  const events = eventMs.samples;
  if (!wallMs.samples || !events) return wallMs.median - eventMs.median;
  return median(wallMs.samples.map((wall, index) => wall - (events[index] ?? wall)));
}

/** On a shared GPU, or behind a slow driver, even a call that does nothing takes long to come back. */
function allowanceOutsideEvents(run: Run): number {
  return Math.max(SYNC_ALLOWANCE_MS, run.eventMs.median * CLOCK_SKEW, 2 * (run.emptyCall?.wallMs ?? 0));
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
  if (timeOutsideEvents(run) > allowanceOutsideEvents(run)) return { kind: 'missed-work' };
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
