// What the clocks alone show of a call, for where no timeline does.
import type { Analysis } from './run-analysis';
import type { FindingCode } from './findings';

/** The CPU's time is named after an activity that fills at least this share of it. */
const MOSTLY = 0.75;
/** A call that returns this soon has done nothing but launch. */
const LAUNCH_MS = 0.3;
/** Once a call has returned, all its work is queued, and the GPU has no reason to pause. */
const EARLY_RETURN_SHARE = 0.25;
/** A first call less slow than this says nothing about warming up. */
const SLOW_FIRST_CALL = 1.2;

const hasAny = ({ findings }: Analysis, ...codes: FindingCode[]) =>
  findings.some(({ code }) => codes.includes(code));

export function findMainCpuActivity(analysis: Analysis): 'launch' | 'wait' | 'work' | 'busy' {
  const [submitMs, cpu] = [analysis.run.submitMs.median, analysis.breakdown?.cpu];
  if (!cpu) return submitMs < LAUNCH_MS && !hasAny(analysis, 'launch-blocking') ? 'launch' : 'busy';
  const parts = { launch: cpu.launchMs, wait: cpu.waitMs, work: cpu.otherMs };
  return (['launch', 'wait', 'work'] as const).find((it) => parts[it] >= submitMs * MOSTLY) ?? 'busy';
}

export function isGpuKeptBusy(analysis: Analysis): boolean {
  const { submitMs, eventMs } = analysis.run;
  const returnsEarly = submitMs.median < eventMs.median * EARLY_RETURN_SHARE;
  return analysis.eventIsWork || (returnsEarly && !hasAny(analysis, 'too-short', 'inconsistent-clocks'));
}

export const isSlowFirstCall = (firstMs: number, usualMs: number): boolean =>
  firstMs > usualMs * SLOW_FIRST_CALL;
