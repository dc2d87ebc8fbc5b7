// Turns one measured call into the spans that the CPU's and the GPU's lanes show.
import { hasFinding } from '../analysis/findings';
import { findMainCpuActivity, isGpuKeptBusy } from '../analysis/clock-summary';
import type { Analysis } from '../analysis/run-analysis';
import type { DrawnCall, GpuSpan } from '../parts/timeline/drawn-call';
import { getCpuMs } from '../recording/run';
import { replayTimeline } from './replay';
import { getGpuBusyMs, getKernelCount, nameWaitingFunction } from './run-facts';

function createGpuSpan(kind: GpuSpan['kind'], from: number, to: number): GpuSpan {
  return { kind, from, to, launched: 0 };
}

/** With no timeline, the clocks show only the window in which the GPU's work lies, and perhaps the sum of that work. */
function buildStreamsFromClocks(analysis: Analysis): DrawnCall['streams'] {
  const eventMs = analysis.run.eventMs.median;
  const window = createGpuSpan('window', 0, eventMs);
  if (hasFinding(analysis, 'no-gpu-work')) return [[]];
  if (hasFinding(analysis, 'missed-work'))
    return [[window], [createGpuSpan('unseen', eventMs, analysis.run.wallMs.median)]];
  if (isGpuKeptBusy(analysis)) return [[createGpuSpan('unseen', 0, eventMs)]];
  const busyMs = getGpuBusyMs(analysis);
  return busyMs ? [[window, createGpuSpan('total', Math.max(0, eventMs - busyMs), eventMs)]] : [[window]];
}

/** Replays the call's timeline at the measured speed. With no timeline, it draws only what the clocks show. */
export function buildDrawnCall(analysis: Analysis): DrawnCall {
  const { run, breakdown, clock } = analysis;
  const submitMs = getCpuMs(run);
  const times = {
    returned: submitMs,
    end: run.freeMs?.median ?? Math.max(submitMs, run.eventMs.median, run.wallMs.median),
  };
  const waitName = nameWaitingFunction(analysis);
  const kernelCount = getKernelCount(analysis);
  if (run.timeline && breakdown) {
    const target = {
      submitMs,
      totalMs: clock.median,
      busyMs: getGpuBusyMs(analysis) ?? 0,
      kernelCount: kernelCount ?? 0,
      cpu: breakdown.cpu,
      hasMissedWork: hasFinding(analysis, 'missed-work'),
      waitName,
    };
    return { ...times, ...replayTimeline(run.timeline, target) };
  }
  return {
    ...times,
    cpu: [{ doing: findMainCpuActivity(analysis), from: 0, to: submitMs, name: waitName }],
    streams: buildStreamsFromClocks(analysis),
    launches: kernelCount ?? 1,
  };
}
