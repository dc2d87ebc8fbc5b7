import type { Breakdown } from '../../measurement/analysis/breakdown';
import type { Facts } from './facts';
import type { DrawnCall, Stretch, Work } from '../../parts/plot/call';
import { replay } from './replay';

/** The CPU's bar is named after an activity that fills at least this share of it. */
const MOSTLY = 0.75;
/** A call that returns this soon has done nothing but launch. */
const LAUNCH_MS = 0.3;
/** Once a call has returned, all its work is queued, and the GPU has no reason to pause. */
const EARLY_RETURN_SHARE = 0.25;

function doingOf({ submit, found }: Facts, cpu: Breakdown['cpu']): Stretch['doing'] {
  if (!cpu) return submit < LAUNCH_MS && !found('launch-blocking') ? 'launch' : 'busy';
  const parts = [
    ['launch', cpu.launchMs],
    ['wait', cpu.waitMs],
    ['work', cpu.otherMs],
  ] as const;
  return parts.find(([, ms]) => ms >= submit * MOSTLY)?.[0] ?? 'busy';
}

function streamsOf({ submit, event, wall, busy, eventIsWork, found }: Facts): DrawnCall['streams'] {
  const work = (kind: Work['kind'], from: number, to: number): Work => ({ kind, from, to, launched: 0 });
  if (found('no-gpu-work')) return [[]];
  if (found('missed-work')) return [[work('window', 0, event)], [work('unseen', event, wall)]];
  const isBusy =
    eventIsWork ||
    (submit < event * EARLY_RETURN_SHARE && !found('too-short') && !found('inconsistent-clocks'));
  if (isBusy) return [[work('unseen', 0, event)]];
  return [[work('window', 0, event), ...(busy ? [work('total', Math.max(0, event - busy), event)] : [])]];
}

/** The recorded call on the clean clocks, or without a timeline, as much as the clocks alone show. */
export function measuredCall(facts: Facts, breakdown: Breakdown | undefined): DrawnCall {
  const { run, submit, event, wall } = facts;
  const times = { returned: submit, end: Math.max(submit, event, wall) };
  if (run.timeline && breakdown) return { ...times, ...replay(run.timeline, facts, breakdown) };
  const cpu = [{ doing: doingOf(facts, breakdown?.cpu), from: 0, to: submit, name: facts.waitName }];
  return { ...times, cpu, streams: streamsOf(facts), launches: facts.kernels ?? 1 };
}
