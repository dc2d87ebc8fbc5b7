import type { Clock, Run } from '../../run';
import { formatDuration } from '../../../common/units';
import type { Breakdown } from '../breakdown';
import { clockBeyondWall } from '../clocks';
import type { Cure } from '../cures';
import type { HoldCause, Lesson } from '../lesson';
import { counted, type Finding, finding, wholePercent } from './finding';
import { eventsIn } from '../../timeline';

/** Why a call holds the CPU. No cure is given here: a cause that has one also has a finding of its own. */
const CAUSES: Record<HoldCause, string> = {
  'launch-blocking': 'CUDA_LAUNCH_BLOCKING makes every launch wait for its kernel.',
  'no-gpu-work': 'The profiler saw no kernel.',
  'hidden-sync': 'It waits for the GPU inside.',
  'host-work': 'The CPU does other work than launching.',
  'many-launches': 'The GPU finishes its kernels faster than the CPU launches them.',
  'full-queue': 'The launch queue holds about 1,000 kernels, and once it is full each launch waits.',
};

function whyHeld({ timeline, kernels, syncs = [] }: Run, breakdown?: Breakdown): string {
  const waits = eventsIn(syncs);
  if (waits > 1) return `It waits for the GPU ${counted(waits, 'time')}, so it never gets far ahead.`;
  if (timeline && kernels)
    return `Launching its ${counted(kernels.count, 'kernel')} takes about as long as the work.`;
  const busy =
    breakdown && kernels?.count
      ? `The GPU is busy for ${wholePercent(1 - breakdown.idleShare)} of that time. `
      : '';
  return `${busy}The file does not show what held the CPU. The torch probe's timeline does.`;
}

function tooShort({ eventMs, gpuMs, kernels, batch }: Run): Finding {
  const fact = `The events span only ${formatDuration(eventMs.median)}, much of which is the launch.`;
  if (gpuMs) {
    const answer = `With the launch hidden, the GPU alone takes ${formatDuration(gpuMs.median)}.`;
    const note = `The time to quote for the work itself is ${formatDuration(gpuMs.median)}.`;
    return finding('too-short', `${fact} ${answer}`, { code: 'batch-calls', note });
  }
  const profiled = kernels?.count && `Under the profiler, the kernels take ${formatDuration(kernels.sumMs)}.`;
  const answer = profiled || (batch && `In a batch, a call took ${formatDuration(batch.eventMs)}.`);
  const note = 'Measure again with this version, which times the GPU alone.';
  return finding('too-short', answer ? `${fact} ${answer}` : fact, { code: 'batch-calls', note });
}

/** PyTorch can wait only for a stream that it knows. */
function missedWorkCure({ execution, output }: Run): Cure {
  if (execution?.arrays?.startsWith('jax')) return { code: 'block-until-ready' };
  const mayBeForeign = execution?.arrays !== undefined || (!execution && output?.check === 'none');
  return { code: mayBeForeign ? 'sync-library' : 'wait-stream' };
}

/** What the three clocks say together: one finding at most. */
export function clockFindings(run: Run, lesson: Lesson, breakdown?: Breakdown): Finding[] {
  const shown = (clock: Clock) => formatDuration(clock.median);
  const [submit, event, wall] = [shown(run.submitMs), shown(run.eventMs), shown(run.wallMs)];
  switch (lesson.kind) {
    case 'asynchronous':
      return [];
    case 'inconsistent-clocks': {
      const longer =
        clockBeyondWall(run) === 'eventMs'
          ? `The events span ${event}`
          : `The call held the CPU for ${submit}`;
      const fact = `${longer}, but the wall time around it is only ${wall}. No ratio can be drawn from this file.`;
      return [finding(lesson.kind, fact, { code: 'measure-again' })];
    }
    case 'missed-work': {
      const where = run.timeline ? 'which runs on another stream or GPU' : 'which may run on another stream';
      const fact = `The events span ${event}, but the device was idle only after ${wall}: they did not cover all the work, ${where}.`;
      return [finding(lesson.kind, fact, missedWorkCure(run))];
    }
    case 'too-short':
      return [tooShort(run)];
    case 'no-early-return': {
      const why = lesson.cause ? CAUSES[lesson.cause] : whyHeld(run, breakdown);
      const fact =
        `The call held the CPU for ${submit}, with ${event} between the events, so a timer without a sync ` +
        `${lesson.timersAgree ? 'happens to agree' : 'misses little'} here; do not count on it. ${why}`;
      return [finding(lesson.kind, fact)];
    }
  }
}
