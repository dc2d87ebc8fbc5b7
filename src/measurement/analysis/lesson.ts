import type { Run } from '../run';

/** A sync costs up to 70 µs in real recordings, and 0.2 ms of missed work must be found. */
const SYNC_ALLOWANCE_MS = 0.15;
const TOO_SHORT_MS = 0.05;
const HELD_SHARE = 0.75;
const AGREEMENT = 0.05;

export type HoldCause = 'launch-blocking' | 'hidden-sync' | 'many-launches' | 'full-queue';

/** What a measurement can teach. All but `asynchronous` are also findings. */
export type Lesson =
  | { kind: 'asynchronous' }
  | { kind: 'missed-work' }
  | { kind: 'too-short' }
  | { kind: 'no-early-return'; timersAgree: boolean; cause?: HoldCause };

export function lessonOf(run: Run): Lesson {
  const submit = run.submitMs.median;
  const event = run.eventMs.median;
  if (run.wallMs.median - event > SYNC_ALLOWANCE_MS) return { kind: 'missed-work' };
  if (event < TOO_SHORT_MS) return { kind: 'too-short' };
  if (submit < event * HELD_SHARE) return { kind: 'asynchronous' };
  return {
    kind: 'no-early-return',
    timersAgree: Math.abs(submit - event) <= event * AGREEMENT,
    cause: run.conditions?.launchBlocking ? 'launch-blocking' : undefined,
  };
}
