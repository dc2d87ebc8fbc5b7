// Sums up a call from its clocks and its recorded waits, for a film that has no timeline to draw.
import { hasFinding } from './findings';
import type { Analysis } from './run-analysis';

/** The CPU's time is called waiting if recorded waits fill at least this share of it. */
const MOSTLY_WAITING_SHARE = 0.75;
/** A call that returns this soon has had no time for anything but launching. */
const ONLY_LAUNCH_MS = 0.3;
/** A call that returns within this share of the event time has queued all of its work early. */
const EARLY_RETURN_SHARE = 0.25;
/** A first call shows the need to warm up only if it is slower than the later ones by this factor. */
const SLOW_FIRST_CALL_FACTOR = 1.2;

/** What the CPU does until the call returns. It is just `busy` where the file does not show more. */
export function findMainCpuActivity(analysis: Analysis): 'launch' | 'wait' | 'work' | 'busy' {
  const submitMs = analysis.run.submitMs.median;
  if (hasFinding(analysis, 'no-gpu-work')) return 'work';
  const wait = analysis.breakdown?.hiddenSync;
  if (wait && wait.waitMs >= submitMs * MOSTLY_WAITING_SHARE) return 'wait';
  return submitMs < ONLY_LAUNCH_MS && !hasFinding(analysis, 'launch-blocking') ? 'launch' : 'busy';
}

/** Once a call has returned, all of its work is queued, and the GPU has no reason to pause. */
export function isGpuKeptBusy(analysis: Analysis): boolean {
  const { submitMs, eventMs } = analysis.run;
  const returnsEarly = submitMs.median < eventMs.median * EARLY_RETURN_SHARE;
  return analysis.eventIsWork || (returnsEarly && !hasFinding(analysis, 'too-short', 'inconsistent-clocks'));
}

export const isSlowFirstCall = (firstMs: number, usualMs: number): boolean =>
  firstMs > usualMs * SLOW_FIRST_CALL_FACTOR;
