import { keepsGpuBusy, mainActivityOf } from '../../measurement/analysis/outline';
import type { DrawnCall, Work } from '../../parts/plot/call';
import type { Quoted } from './quoted';
import { replay } from './replay';

function streamsOf(quoted: Quoted): DrawnCall['streams'] {
  const { event, wall, busy, found } = quoted;
  const work = (kind: Work['kind'], from: number, to: number): Work => ({ kind, from, to, launched: 0 });
  if (found('no-gpu-work')) return [[]];
  if (found('missed-work')) return [[work('window', 0, event)], [work('unseen', event, wall)]];
  if (keepsGpuBusy(quoted)) return [[work('unseen', 0, event)]];
  return [[work('window', 0, event), ...(busy ? [work('total', Math.max(0, event - busy), event)] : [])]];
}

/** The call to draw: its timeline replayed at the measured pace, or else what the clocks alone show. */
export function measuredCall(quoted: Quoted): DrawnCall {
  const { run, breakdown, submit, event, wall } = quoted;
  const times = { returned: submit, end: Math.max(submit, event, wall) };
  if (run.timeline && breakdown) return { ...times, ...replay(run.timeline, quoted, breakdown) };
  const cpu = [{ doing: mainActivityOf(quoted), from: 0, to: submit, name: quoted.waitName }];
  return { ...times, cpu, streams: streamsOf(quoted), launches: quoted.kernels ?? 1 };
}
