// What the three clocks say together. At most one of these is found.
import { eventsIn } from '../../timeline';
import { clockBeyondWall } from '../clocks';
import type { Known } from './known';

export function inconsistentClocks({ run }: Known) {
  const longer = run && clockBeyondWall(run);
  return longer && { longer, longerMs: run[longer].median, wallMs: run.wallMs.median };
}

export function missedWork({ run, lesson }: Known) {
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

export function tooShort({ run, lesson }: Known) {
  if (!run || lesson?.kind !== 'too-short') return undefined;
  return {
    eventMs: run.eventMs.median,
    gpuMs: run.gpuMs?.median,
    kernelsMs: run.kernels?.count ? run.kernels.sumMs : undefined,
    batchMs: run.batch?.eventMs,
  };
}

export function noEarlyReturn({ run, lesson, breakdown }: Known) {
  if (!run || lesson?.kind !== 'no-early-return') return undefined;
  const { timeline, kernels, syncs = [] } = run;
  return {
    submitMs: run.submitMs.median,
    eventMs: run.eventMs.median,
    timersAgree: lesson.timersAgree,
    holder: lesson.cause,
    waits: eventsIn(syncs),
    kernels: timeline && kernels?.count,
    busyShare: breakdown && kernels?.count ? 1 - breakdown.idleShare : undefined,
  };
}
