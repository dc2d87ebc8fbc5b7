// The rules for findings about the three clocks. A measurement gets one of these at most.
import { countEvents } from '../../recording/timeline';
import type { CallFacts } from '../call-facts';
import { findClockBeyondWall } from '../clocks';
import type { Finding } from './types';

export function detectInconsistentClocks({ run }: CallFacts): Finding<'inconsistent-clocks'> | undefined {
  const longer = run && findClockBeyondWall(run);
  if (!longer) return undefined;
  return { code: 'inconsistent-clocks', longer, longerMs: run[longer].median, wallMs: run.wallMs.median };
}

export function detectMissedWork({ run, clockPattern }: CallFacts): Finding<'missed-work'> | undefined {
  if (!run || clockPattern?.kind !== 'missed-work') return undefined;
  const { execution, output, timeline } = run;
  // A file with no `execution` does not name the library. Its result is PyTorch's only if the probe could check it.
  const isLibraryUnknown = !execution && output?.check === 'none';
  return {
    code: 'missed-work',
    eventMs: run.eventMs.median,
    wallMs: run.wallMs.median,
    isSeen: timeline !== undefined,
    library: isLibraryUnknown ? 'unknown' : execution?.arrays,
  };
}

export function detectTooShort({ run, clockPattern }: CallFacts): Finding<'too-short'> | undefined {
  if (!run || clockPattern?.kind !== 'too-short') return undefined;
  return {
    code: 'too-short',
    eventMs: run.eventMs.median,
    gpuMs: run.gpuMs?.median,
    kernelsMs: run.kernels?.count ? run.kernels.sumMs : undefined,
    batchMs: run.batch?.eventMs,
  };
}

export function detectNoEarlyReturn(facts: CallFacts): Finding<'no-early-return'> | undefined {
  const { run, clockPattern, breakdown, syncs } = facts;
  if (!run || clockPattern?.kind !== 'no-early-return') return undefined;
  const { timeline, kernels } = run;
  return {
    code: 'no-early-return',
    submitMs: run.submitMs.median,
    eventMs: run.eventMs.median,
    timersAgree: clockPattern.timersAgree,
    holder: clockPattern.cause,
    waits: countEvents(syncs),
    kernels: timeline && kernels?.count,
    busyShare: breakdown && kernels?.count ? 1 - breakdown.idleShare : undefined,
  };
}
