import type { Clock, Run } from '../run';
import type { Breakdown } from './breakdown';
import { HELD_SHARE, QUEUE_DEPTH, TOO_SHORT_MS } from './clocks';

const AGREEMENT = 0.05;
const MANY_LAUNCHES = 10;

export type HoldCause =
  'launch-blocking' | 'no-gpu-work' | 'hidden-sync' | 'full-queue' | 'host-work' | 'many-launches';

/** What the three clocks teach together. All but `asynchronous` are also findings. */
export type Lesson =
  | { kind: 'asynchronous' }
  | { kind: 'inconsistent-clocks' }
  | { kind: 'missed-work' }
  | { kind: 'too-short' }
  | { kind: 'no-early-return'; timersAgree: boolean; cause?: HoldCause };

function holdCause(run: Run, ranNothing: boolean, breakdown?: Breakdown): HoldCause | undefined {
  const { conditions, kernels, submitMs } = run;
  if (ranNothing) return 'no-gpu-work';
  if (conditions?.launchBlocking) return 'launch-blocking';
  if (!breakdown || !kernels) return undefined;
  const { hiddenSync, starved, cpu, busyMs, totalMs } = breakdown;
  const isMost = (ms = 0) => ms >= submitMs.median / 2;
  if (hiddenSync && (isMost(hiddenSync.waitMs) || !starved)) return 'hidden-sync';
  const gpuIsBusy = busyMs >= totalMs * HELD_SHARE;
  if (gpuIsBusy && kernels.count >= QUEUE_DEPTH && !run.gpuMs) return 'full-queue';
  if (kernels.count > 0 && (starved?.cause === 'host-work' || isMost(cpu?.otherMs))) return 'host-work';
  return !gpuIsBusy && kernels.count >= MANY_LAUNCHES ? 'many-launches' : undefined;
}

/** For a run whose events cover its work. */
export function lessonOf(run: Run, ranNothing: boolean, breakdown?: Breakdown): Lesson {
  const submit = run.submitMs.median;
  const event = run.eventMs.median;
  if (event < TOO_SHORT_MS) return { kind: 'too-short' };
  if (submit < event * HELD_SHARE) return { kind: 'asynchronous' };
  return {
    kind: 'no-early-return',
    timersAgree: Math.abs(submit - event) <= event * AGREEMENT,
    cause: holdCause(run, ranNothing, breakdown),
  };
}

/** The clock that covers all of a call's work. */
export function coveringClock(run: Run, lesson: Lesson): Clock {
  return lesson.kind === 'missed-work' ? run.wallMs : run.eventMs;
}
