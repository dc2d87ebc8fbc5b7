import type { Clock, Run } from '../recording/run';
import { countEvents } from '../recording/timeline';
import type { Breakdown } from './breakdown';
import { HELD_SHARE, QUEUE_DEPTH, TOO_SHORT_MS } from './clocks';
import { hasNoGpuWork } from './run-breakdown';

/** Two times this close, as a share of the true one, agree. */
const AGREEMENT = 0.05;
const MANY_LAUNCHES = 10;

type BlockingCause =
  'launch-blocking' | 'no-gpu-work' | 'hidden-sync' | 'full-queue' | 'host-work' | 'many-launches';

/** What the three clocks teach together. All but `asynchronous` are also findings. */
export type ClockPattern =
  | { kind: 'asynchronous' | 'inconsistent-clocks' | 'missed-work' | 'too-short' }
  | { kind: 'no-early-return'; timersAgree: boolean; cause?: BlockingCause };

const agree = (timerMs: number, trueMs: number) => Math.abs(timerMs - trueMs) <= trueMs * AGREEMENT;

function findBlockingCause(run: Run, breakdown?: Breakdown): BlockingCause | undefined {
  const { conditions, kernels, submitMs } = run;
  if (hasNoGpuWork(run)) return 'no-gpu-work';
  if (conditions?.launchBlocking) return 'launch-blocking';
  if (!breakdown || !kernels) return undefined;
  const { hiddenSync, starved, cpu, busyMs, totalMs } = breakdown;
  const isMost = (ms = 0) => ms >= submitMs.median / 2;
  if (hiddenSync && (isMost(hiddenSync.waitMs) || !starved)) return 'hidden-sync';
  const gpuIsBusy = busyMs >= totalMs * HELD_SHARE;
  // Every wait empties the queue, so only the launches between two of them can fill it.
  const waits = countEvents(run.timeline?.waits ?? []);
  if (gpuIsBusy && kernels.count / (waits + 1) >= QUEUE_DEPTH && !run.gpuMs) return 'full-queue';
  if (kernels.count > 0 && (starved?.cause === 'host-work' || isMost(cpu?.otherMs))) return 'host-work';
  return !gpuIsBusy && kernels.count >= MANY_LAUNCHES ? 'many-launches' : undefined;
}

/** For a run whose events cover its work. */
export function findClockPattern(run: Run, breakdown?: Breakdown): ClockPattern {
  const submit = run.submitMs.median;
  const event = run.eventMs.median;
  if (event < TOO_SHORT_MS) return { kind: 'too-short' };
  if (submit < event * HELD_SHARE) return { kind: 'asynchronous' };
  return {
    kind: 'no-early-return',
    timersAgree: agree(submit, event),
    cause: findBlockingCause(run, breakdown),
  };
}

/** How a timer with no sync fares. It `differs` where it is wrong, but not by a factor worth naming. */
export type TimerVerdict = 'agrees' | 'too-low' | 'differs';

export function judgeUnsyncedTimer(timerMs: number, trueMs: number): TimerVerdict {
  if (agree(timerMs, trueMs)) return 'agrees';
  return timerMs > 0 && timerMs < trueMs * HELD_SHARE ? 'too-low' : 'differs';
}

/** The clock that covers all of a call's work. */
export function chooseCoveringClock(run: Run, lesson: ClockPattern): Clock {
  return lesson.kind === 'missed-work' ? run.wallMs : run.eventMs;
}
