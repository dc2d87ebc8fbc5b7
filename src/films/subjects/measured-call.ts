import type { Analysis } from '../../measurement/analysis/analyze';
import { keepsGpuBusy, mainActivityOf } from '../../measurement/analysis/outline';
import type { DrawnCall, Work } from '../../parts/plot/call';
import type { Facts } from './facts';
import { replay } from './replay';

function streamsOf({ event, wall, busy, found }: Facts, analysis: Analysis): DrawnCall['streams'] {
  const work = (kind: Work['kind'], from: number, to: number): Work => ({ kind, from, to, launched: 0 });
  if (found('no-gpu-work')) return [[]];
  if (found('missed-work')) return [[work('window', 0, event)], [work('unseen', event, wall)]];
  if (keepsGpuBusy(analysis)) return [[work('unseen', 0, event)]];
  return [[work('window', 0, event), ...(busy ? [work('total', Math.max(0, event - busy), event)] : [])]];
}

/** The recorded call on the clean clocks, or without a timeline, as much as the clocks alone show. */
export function measuredCall(facts: Facts, analysis: Analysis): DrawnCall {
  const { breakdown } = analysis;
  const { run, submit, event, wall } = facts;
  const times = { returned: submit, end: Math.max(submit, event, wall) };
  if (run.timeline && breakdown) return { ...times, ...replay(run.timeline, facts, breakdown) };
  const cpu = [{ doing: mainActivityOf(analysis), from: 0, to: submit, name: facts.waitName }];
  return { ...times, cpu, streams: streamsOf(facts, analysis), launches: facts.kernels ?? 1 };
}
