// What the three clocks say together. At most one of these is found.
import { countEvents } from '../../recording/timeline';
import { findClockBeyondWall } from '../clocks';
import type { Known } from './known';

export function detectInconsistentClocks({ run }: Known) {
  const longer = run && findClockBeyondWall(run);
  return longer && { longer, longerMs: run[longer].median, wallMs: run.wallMs.median };
}

export function detectMissedWork({ run, lesson }: Known) {
  if (!run || lesson?.kind !== 'missed-work') return undefined;
  const { execution, output, timeline } = run;
  // An older file does not name the result's library, but PyTorch's own result would have been checked.
  const isUnchecked = !execution && output?.check === 'none';
  return {
    eventMs: run.eventMs.median,
    wallMs: run.wallMs.median,
    isSeen: timeline !== undefined,
    library: execution?.arrays ?? (isUnchecked ? 'unknown' : undefined),
  };
}

export function detectTooShort({ run, lesson }: Known) {
  if (!run || lesson?.kind !== 'too-short') return undefined;
  return {
    eventMs: run.eventMs.median,
    gpuMs: run.gpuMs?.median,
    kernelsMs: run.kernels?.count ? run.kernels.sumMs : undefined,
    batchMs: run.batch?.eventMs,
  };
}

export function detectNoEarlyReturn({ run, lesson, breakdown }: Known) {
  if (!run || lesson?.kind !== 'no-early-return') return undefined;
  const { timeline, kernels, syncs = [] } = run;
  return {
    submitMs: run.submitMs.median,
    eventMs: run.eventMs.median,
    timersAgree: lesson.timersAgree,
    holder: lesson.cause,
    waits: countEvents(syncs),
    kernels: timeline && kernels?.count,
    busyShare: breakdown && kernels?.count ? 1 - breakdown.idleShare : undefined,
  };
}
