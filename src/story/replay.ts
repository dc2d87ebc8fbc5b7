// A profiler slows the CPU, so its timeline gives only the order of things. The recorded call is played again
// here at the pace of the clean runs: the CPU's stretches and the GPU's work each add up to the analysis's times.
import { bisector, greatest, rollups, sum } from 'd3-array';
import { toScreenText } from '../common/screen-text';
import type { Breakdown } from '../analysis/breakdown';
import { mergeSpans, subtractIntervals } from '../recording/intervals';
import {
  getEndUs,
  countEvents,
  type GpuWork,
  TIMED_STREAM,
  type Timeline,
  US_PER_MS,
  type WorkOrigin,
} from '../recording/timeline';
import type { DrawnCall, CpuSpan, GpuSpan } from '../parts/timeline/drawn-call';
import type { RunSummary } from './run-summary';

/** A pause shorter than this share of the call is drawn with the launches. */
const NAMED_PAUSE_SHARE = 0.04;
/** From a launch to its kernel on an idle GPU, at most. */
const LATENCY_MS = 0.005;
const MANY_KERNELS = 100;
const MOST_LANES = 3;
/** A stream with less of the work than this shares the first lane. */
const LANE_SHARE = 0.05;

export type ReplayedWork = GpuSpan & { origin?: WorkOrigin };

/** The times to which a call is fitted. */
type Pacing = Pick<RunSummary, 'submit' | 'whole' | 'busy' | 'kernels' | 'found'> & { waitName?: string };

/** A part of the recorded call. The profiler's own stalls take no time in the replay. */
interface Piece {
  doing: CpuSpan['doing'] | 'stall';
  fromUs: number;
  toUs: number;
}

function piecesOf({ calls, launches, waits, overhead }: Timeline, hasOtherWork: boolean): Piece[] {
  const returnUs = calls[0]?.returnUs ?? 0;
  const stalls = mergeSpans(overhead);
  const waiting = subtractIntervals(mergeSpans(waits), stalls);
  const pauses = subtractIntervals([[0, returnUs]], mergeSpans([...launches, ...waits, ...overhead])).filter(
    ([from, to]) => hasOtherWork && to - from > returnUs * NAMED_PAUSE_SHARE,
  );
  const launching = [stalls, waiting, pauses].reduce(
    (rest, taken) => subtractIntervals(rest, taken),
    [[0, returnUs]],
  );
  const kinds = { stall: stalls, wait: waiting, work: pauses, launch: launching };
  return Object.entries(kinds)
    .flatMap(([doing, spans]) =>
      spans.map(([fromUs, toUs]) => ({ doing: doing as Piece['doing'], fromUs, toUs })),
    )
    .filter(({ fromUs }) => fromUs < returnUs)
    .sort((a, b) => a.fromUs - b.fromUs);
}

/** The CPU's lane, and where a moment of the recording falls on it. */
function replayCpu(timeline: Timeline, { submit, waitName }: Pacing, { cpu }: Breakdown) {
  const { waitMs = 0, otherMs = 0 } = cpu ?? {};
  const pieces = piecesOf(timeline, otherMs > submit * NAMED_PAUSE_SHARE);
  const recordedUs = (doing: Piece['doing']) =>
    sum(pieces, (it) => (it.doing === doing ? it.toUs - it.fromUs : 0));
  const wait = recordedUs('wait') > 0 ? waitMs : 0;
  const longestMs = recordedUs('work') > recordedUs('launch') ? Infinity : recordedUs('work') / US_PER_MS;
  const work = recordedUs('launch') > 0 ? Math.min(otherMs, longestMs) : submit - wait;
  const totals = { wait, work, launch: Math.max(0, submit - wait - work), busy: 0, stall: 0 };
  const paces = new Map(
    rollups(
      pieces,
      (those) => sum(those, (it) => it.toUs - it.fromUs),
      (it) => it.doing,
    ).map(([doing, us]) => [doing, totals[doing] / us || 0]),
  );
  // If the CPU's other work lies in many small pauses, it and the launches are drawn together as "busy".
  const launching = otherMs - work > totals.launch / 2 ? 'busy' : 'launch';

  let now = 0;
  const played = pieces.map((piece) => {
    const [from, pace] = [now, paces.get(piece.doing) ?? 0];
    now += (piece.toUs - piece.fromUs) * pace;
    return { ...piece, from, to: now, pace };
  });
  const stretches = played.flatMap(({ doing, from, to }): CpuSpan[] =>
    doing === 'stall' ? [] : [{ doing: doing === 'launch' ? launching : doing, from, to, name: waitName }],
  );
  const byStart = bisector((piece: Piece) => piece.fromUs);
  function timeOf(us: number): number {
    const piece = played[byStart.right(played, us) - 1];
    return piece ? Math.min(piece.to, piece.from + (us - piece.fromUs) * piece.pace) : 0;
  }
  return { stretches, timeOf };
}

/** The streams that get a lane. If the events missed work, the timed stream gets one even when it is empty. */
function lanesOf(work: GpuWork[], { found }: Pacing): string[] {
  const total = sum(work, (it) => it.busyUs);
  const streams = rollups(
    work,
    (those) => sum(those, (it) => it.busyUs),
    (it) => it.stream,
  ).sort((a, b) => b[1] - a[1]);
  const others = streams.filter(([stream]) => stream !== TIMED_STREAM);
  const matters = ([, us]: [string, number]) => us >= total * LANE_SHARE;
  const missed = found('missed-work');
  const hasTimedLane = missed || streams.some((it) => it[0] === TIMED_STREAM && matters(it));
  const shown = others.filter((it, rank) => matters(it) || (missed && rank === 0)).map(([stream]) => stream);
  return [...(hasTimedLane ? [TIMED_STREAM] : []), ...shown].slice(0, MOST_LANES);
}

/** Fits the replay to the measured time: squeezes it if it ends late, or spreads a long queue out. */
function fitTo(all: GpuSpan[], { whole, submit, kernels = 0 }: Pacing): (work: GpuSpan) => GpuSpan {
  const last = greatest(all, (it) => it.to);
  if (last && last.to > whole)
    return (it) => ({ ...it, from: (it.from * whole) / last.to, to: (it.to * whole) / last.to });
  if (!last || last.to < submit || kernels < MANY_KERNELS) return (it) => it;
  return (it) => {
    const delay = ((whole - last.to) * it.from) / last.from;
    return { ...it, from: it.from + delay, to: Math.min(whole, it.to + delay) };
  };
}

/** Each piece of work starts after its launch, and after everything that had ended before it in the recording. */
function replayGpu(timeline: Timeline, pacing: Pacing, timeOf: (us: number) => number): DrawnCall['streams'] {
  const pace = (pacing.busy ?? 0) / timeline.busyUs || 0;
  const latest = new Map<string, { recorded: GpuWork; played: GpuSpan }>();
  const all = timeline.work.map((recorded) => {
    const { stream, startUs, launchUs = startUs } = recorded;
    const launched = timeOf(launchUs);
    const turns = [...latest.values()].map((it) =>
      it.recorded.stream === stream || getEndUs(it.recorded) <= startUs ? it.played.to : it.played.from,
    );
    const from = Math.max(launched + Math.min(LATENCY_MS, (startUs - launchUs) / US_PER_MS), ...turns);
    const kind = recorded.kind === 'kernel' || recorded.kind === 'fill' ? 'kernel' : 'copy';
    const played: ReplayedWork = {
      kind,
      launched,
      from,
      to: from + recorded.busyUs * pace,
      name: toScreenText(recorded.name),
      origin: recorded,
    };
    latest.set(stream, { recorded, played });
    return { stream, played };
  });

  const lanes = lanesOf(timeline.work, pacing);
  const fit = fitTo(
    all.map(({ played }) => played),
    pacing,
  );
  const streams: DrawnCall['streams'] = [[], ...lanes.slice(1).map(() => [])];
  for (const { stream, played } of all) {
    (streams[lanes.indexOf(stream)] ?? streams[0]).push(fit(played));
  }
  return streams;
}

export function replayTimeline(
  timeline: Timeline,
  pacing: Pacing,
  breakdown: Breakdown,
): Pick<DrawnCall, 'cpu' | 'streams' | 'launches'> {
  const { stretches, timeOf } = replayCpu(timeline, pacing, breakdown);
  // A trace of the GPU alone has no launches to follow, and keeps its own times.
  const hasLaunches = breakdown.cpu !== undefined || pacing.submit > 0;
  return {
    cpu: stretches,
    streams: replayGpu(timeline, pacing, hasLaunches ? timeOf : (us) => us / US_PER_MS),
    launches: countEvents(timeline.launches),
  };
}
