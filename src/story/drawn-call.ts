import { isGpuKeptBusy, findMainCpuActivity } from '../analysis/clock-summary';
import type { DrawnCall, GpuSpan } from '../parts/timeline/drawn-call';
import type { RunSummary } from './run-summary';
import { replayTimeline } from './replay';

function streamsOf(quoted: RunSummary): DrawnCall['streams'] {
  const { event, wall, busy, found } = quoted;
  const work = (kind: GpuSpan['kind'], from: number, to: number): GpuSpan => ({
    kind,
    from,
    to,
    launched: 0,
  });
  if (found('no-gpu-work')) return [[]];
  if (found('missed-work')) return [[work('window', 0, event)], [work('unseen', event, wall)]];
  if (isGpuKeptBusy(quoted)) return [[work('unseen', 0, event)]];
  return [[work('window', 0, event), ...(busy ? [work('total', Math.max(0, event - busy), event)] : [])]];
}

/** The call to draw: its timeline replayed at the measured pace, or else what the clocks alone show. */
export function buildDrawnCall(quoted: RunSummary): DrawnCall {
  const { run, breakdown, submit, event, wall } = quoted;
  const times = { returned: submit, end: Math.max(submit, event, wall) };
  if (run.timeline && breakdown) return { ...times, ...replayTimeline(run.timeline, quoted, breakdown) };
  const cpu = [{ doing: findMainCpuActivity(quoted), from: 0, to: submit, name: quoted.waitName }];
  return { ...times, cpu, streams: streamsOf(quoted), launches: quoted.kernels ?? 1 };
}
