// A profiler slows the CPU down, so its timeline shows the right order of events but the wrong times. This file
// replays the timeline at the speed of the runs without a profiler, so that the picture agrees with the figures.
import { greatest, rollups, sum } from 'd3-array';
import { toScreenText } from '../common/screen-text';
import type { DrawnCall, GpuSpan } from '../parts/timeline/drawn-call';
import {
  countEvents,
  getEndUs,
  type GpuWork,
  TIMED_STREAM,
  type Timeline,
  US_PER_MS,
  type WorkOrigin,
} from '../recording/timeline';
import { type CpuTarget, replayCpu } from './replay-cpu';

/** The longest time that is drawn between a launch and its kernel, when the GPU is idle. */
const MAX_LAUNCH_LATENCY_MS = 0.005;
/** With this many kernels, the tiny gaps between them add up to a visible part of the call. */
const MANY_KERNELS = 100;
const MAX_LANES = 3;
/** A stream with a smaller share of the GPU's work than this is drawn in the first lane. */
const MIN_LANE_SHARE = 0.05;

export type ReplayedWork = GpuSpan & { origin?: WorkOrigin };

/** The measured call that the replay must match. */
interface ReplayTarget extends CpuTarget {
  /** When all of the call's work has ended. */
  totalMs: number;
  busyMs: number;
  kernelCount: number;
  /** Whether some work ran on a stream that the CUDA events do not cover. */
  hasMissedWork: boolean;
}

/**
 * Lists the streams that get a lane of their own. If the events missed work, the picture must show why, so
 * the timed stream and the busiest other stream each get a lane, however little work they have.
 */
function chooseLaneStreams(work: GpuWork[], hasMissedWork: boolean): string[] {
  const sumBusyUs = (items: GpuWork[]) => sum(items, (it) => it.busyUs);
  const minBusyUs = sumBusyUs(work) * MIN_LANE_SHARE;
  const streams = rollups(work, sumBusyUs, (it) => it.stream)
    .map(([name, busyUs]) => ({ name, busyUs }))
    .sort((first, second) => second.busyUs - first.busyUs);
  const hasTimedLane =
    hasMissedWork || streams.some(({ name, busyUs }) => name === TIMED_STREAM && busyUs >= minBusyUs);
  const otherStreams = streams
    .filter(({ name }) => name !== TIMED_STREAM)
    .filter(({ busyUs }, rank) => busyUs >= minBusyUs || (hasMissedWork && rank === 0))
    .map(({ name }) => name);
  return (hasTimedLane ? [TIMED_STREAM, ...otherStreams] : otherStreams).slice(0, MAX_LANES);
}

/** Returns a function that moves each span so that the last one ends at the measured time. */
function createSpanFitter(spans: GpuSpan[], target: ReplayTarget): (span: GpuSpan) => GpuSpan {
  const { totalMs, submitMs, kernelCount } = target;
  const last = greatest(spans, (it) => it.to);
  // A replay that ends late is squeezed.
  if (last && last.to > totalMs)
    return (span) => ({ ...span, from: (span.from * totalMs) / last.to, to: (span.to * totalMs) / last.to });
  if (!last || last.to < submitMs || kernelCount < MANY_KERNELS) return (span) => span;
  // A long queue that ends early is spread out, which restores the gaps between its kernels.
  return (span) => {
    const delayMs = ((totalMs - last.to) * span.from) / last.from;
    return { ...span, from: span.from + delayMs, to: Math.min(totalMs, span.to + delayMs) };
  };
}

/** Each kernel or copy starts after its launch, and after all the work that had ended before it in the recording. */
function replayGpuWork(timeline: Timeline, busyMs: number, toReplayedMs: (recordedUs: number) => number) {
  const msPerUs = busyMs / timeline.busyUs || 0;
  const latestByStream = new Map<string, { recorded: GpuWork; span: GpuSpan }>();
  return timeline.work.map((recorded) => {
    const { stream, startUs, launchUs = startUs } = recorded;
    const launched = toReplayedMs(launchUs);
    const latencyMs = Math.min(MAX_LAUNCH_LATENCY_MS, (startUs - launchUs) / US_PER_MS);
    const earliestStarts = [...latestByStream.values()].map((earlier) => {
      const mustEndFirst = earlier.recorded.stream === stream || getEndUs(earlier.recorded) <= startUs;
      return mustEndFirst ? earlier.span.to : earlier.span.from;
    });
    const from = Math.max(launched + latencyMs, ...earliestStarts);
    const span: ReplayedWork = {
      kind: recorded.kind === 'kernel' || recorded.kind === 'fill' ? 'kernel' : 'copy',
      launched,
      from,
      to: from + recorded.busyUs * msPerUs,
      name: toScreenText(recorded.name),
      origin: recorded,
    };
    latestByStream.set(stream, { recorded, span });
    return { stream, span };
  });
}

export function replayTimeline(
  timeline: Timeline,
  target: ReplayTarget,
): Pick<DrawnCall, 'cpu' | 'streams' | 'launches'> {
  const cpu = replayCpu(timeline, target);
  // A trace of the GPU alone has no launches for the work to follow, so it keeps its recorded times.
  const hasLaunches = target.cpu !== undefined || target.submitMs > 0;
  const work = replayGpuWork(
    timeline,
    target.busyMs,
    hasLaunches ? cpu.toReplayedMs : (us) => us / US_PER_MS,
  );

  const laneStreams = chooseLaneStreams(timeline.work, target.hasMissedWork);
  const spans = work.map((it) => it.span);
  const fitSpan = createSpanFitter(spans, target);
  const lanes: DrawnCall['streams'] = [[], ...laneStreams.slice(1).map(() => [])];
  for (const { stream, span } of work) {
    const lane = lanes[laneStreams.indexOf(stream)] ?? lanes[0];
    lane.push(fitSpan(span));
  }
  return { cpu: cpu.spans, streams: lanes, launches: countEvents(timeline.launches) };
}
