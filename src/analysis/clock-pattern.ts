// Names the pattern that a measurement's three clocks show, and judges what a timer with no sync would read.
import type { Clock, Run } from '../recording/run';
import { countEvents } from '../recording/timeline';
import type { Breakdown } from './breakdown';
import { hasNoGpuWork, HELD_SHARE, TOO_SHORT_MS } from './clocks';

/** Two times agree if they differ by no more than this share of the true one. */
const AGREEMENT_SHARE = 0.05;
/** Launches block once about this many are queued. */
const QUEUE_DEPTH = 1000;
/** Fewer launches than this do not explain why a call holds the CPU. */
const MANY_LAUNCHES = 10;

/** Why a call holds the CPU until the GPU has nearly finished. */
export type BlockingCause =
  'launch-blocking' | 'no-gpu-work' | 'hidden-sync' | 'full-queue' | 'host-work' | 'many-launches';

/**
 * What the three clocks show together. `report --json` prints it as `lesson`. In the usual pattern,
 * `asynchronous`, the call returns long before the GPU ends. Each other pattern is a finding of the same name.
 */
export type ClockPattern =
  | { kind: 'asynchronous' | 'inconsistent-clocks' | 'missed-work' | 'too-short' }
  | { kind: 'no-early-return'; timersAgree: boolean; cause?: BlockingCause };

export const isInAgreement = (timerMs: number, trueMs: number): boolean =>
  Math.abs(timerMs - trueMs) <= trueMs * AGREEMENT_SHARE;

function findBlockingCause(run: Run, breakdown?: Breakdown): BlockingCause | undefined {
  const { conditions, kernels, submitMs, timeline, gpuMs } = run;
  if (hasNoGpuWork(run)) return 'no-gpu-work';
  if (conditions?.launchBlocking) return 'launch-blocking';
  if (!breakdown) return undefined;
  const { hiddenSync, starved, cpu, busyMs, totalMs } = breakdown;
  const isMostOfSubmit = (ms = 0) => ms >= submitMs.median / 2;
  if (hiddenSync && (isMostOfSubmit(hiddenSync.waitMs) || !starved)) return 'hidden-sync';

  // Only a timeline shows what else the CPU does.
  if (!timeline || !kernels) return undefined;
  const isGpuBusy = busyMs >= totalMs * HELD_SHARE;
  // Every wait empties the queue, so only the launches between two waits can fill it.
  const kernelsBetweenWaits = kernels.count / (countEvents(timeline.waits) + 1);
  // To time the GPU alone, the probe queues the whole call first, so a call that has that time fits in the queue.
  if (isGpuBusy && kernelsBetweenWaits >= QUEUE_DEPTH && !gpuMs) return 'full-queue';
  if (kernels.count > 0 && (starved?.cause === 'host-work' || isMostOfSubmit(cpu?.otherMs)))
    return 'host-work';
  return !isGpuBusy && kernels.count >= MANY_LAUNCHES ? 'many-launches' : undefined;
}

/** The pattern of a run whose clocks are consistent, and whose events cover all of its work. */
export function findClockPattern(run: Run, breakdown?: Breakdown): ClockPattern {
  const submitMs = run.submitMs.median;
  const eventMs = run.eventMs.median;
  if (eventMs < TOO_SHORT_MS) return { kind: 'too-short' };
  if (submitMs < eventMs * HELD_SHARE) return { kind: 'asynchronous' };
  return {
    kind: 'no-early-return',
    timersAgree: isInAgreement(submitMs, eventMs),
    cause: findBlockingCause(run, breakdown),
  };
}

/** How a timer with no sync fares. It `differs` where it is wrong, but not by a factor worth naming. */
export type TimerVerdict = 'agrees' | 'too-low' | 'differs';

export function judgeUnsyncedTimer(timerMs: number, trueMs: number): TimerVerdict {
  if (isInAgreement(timerMs, trueMs)) return 'agrees';
  return timerMs > 0 && timerMs < trueMs * HELD_SHARE ? 'too-low' : 'differs';
}

/** The clock that covers all of a call's work: a script's free pace, the events or, if they missed some, the wall clock. */
export function chooseCoveringClock(run: Run, pattern?: ClockPattern): Clock {
  return run.freeMs ?? (pattern?.kind === 'missed-work' ? run.wallMs : run.eventMs);
}
