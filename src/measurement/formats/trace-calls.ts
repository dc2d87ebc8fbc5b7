import { bisectLeft, bisector, max } from 'd3-array';
import { type Call, endOf, type GpuWork, type Span, type Wait } from '../timeline';
import type { TraceEvents } from './trace-events';

/** Stretches between syncs that differ by less than this in their number of kernels are the same call again. */
const SAME_CALL = 0.2;

const byStart = bisector((span: Span) => span.startUs);

function spanAround(spans: Span[], atUs: number): Span | undefined {
  const span = spans[byStart.right(spans, atUs) - 1];
  return span && atUs < endOf(span) ? span : undefined;
}

/** A trace from another program does not say where a call ends, but the sync there is not a hidden one. */
function endingSyncs(waits: Wait[], steps: Span[], launchTimes: number[]): Set<Wait> {
  const launchedBefore = (atUs: number) => bisectLeft(launchTimes, atUs);
  const nothingFollows = (wait: Wait, untilUs: number) =>
    launchedBefore(endOf(wait)) >= launchedBefore(untilUs);
  const syncs = waits.filter((it) => it.kind === 'sync');
  const marks = [...new Set([0, ...syncs.map((it) => launchedBefore(it.startUs)), launchTimes.length])];
  const stretch = (index: number) => (marks[index] ?? NaN) - (marks[index - 1] ?? NaN);

  function endsCall(sync: Wait): boolean {
    const step = spanAround(steps, sync.startUs);
    if (step) return nothingFollows(sync, endOf(step));
    const index = bisectLeft(marks, launchedBefore(sync.startUs));
    const repeats = (other: number) => Math.abs(stretch(other) / stretch(index) - 1) <= SAME_CALL;
    return index === 0 || repeats(index - 1) || repeats(index + 1);
  }

  const endsRecording = (wait: Wait) => wait.kind !== 'pageable-copy' && nothingFollows(wait, Infinity);
  return new Set([...syncs.filter(endsCall), ...waits.filter(endsRecording)]);
}

/** The calls of a trace, and the waits inside them. */
export function callsOf(
  { timedCalls, steps }: TraceEvents,
  work: GpuWork[],
  allWaits: Wait[],
): { calls: Call[]; waits: Wait[] } {
  const launchOf = (it: GpuWork) => it.launchUs ?? it.startUs;
  const launched = work.toSorted((a, b) => launchOf(a) - launchOf(b));
  const launchTimes = launched.map(launchOf);
  const callsFrom = (hostParts: [number, number][]) =>
    hostParts.flatMap(([startUs, returnUs], index): Call[] => {
      const nextUs = hostParts[index + 1]?.[0] ?? Infinity;
      const own = launched.slice(bisectLeft(launchTimes, startUs), bisectLeft(launchTimes, nextUs));
      const endUs = max(own, endOf);
      return endUs === undefined ? [] : [{ startUs, returnUs, endUs: Math.max(endUs, returnUs) }];
    });

  const labelled = callsFrom(timedCalls.map((it) => [it.startUs, endOf(it)]));
  if (labelled.length > 0) {
    return { calls: labelled, waits: allWaits.filter((it) => spanAround(timedCalls, it.startUs)) };
  }
  const ending = endingSyncs(allWaits, steps, launchTimes);
  const waits = allWaits.filter((it) => !ending.has(it));
  const firstUs = Math.min(launchTimes[0] ?? 0, steps[0]?.startUs ?? Infinity);
  const lastUs = Math.max(launchTimes.at(-1) ?? 0, max(waits, endOf) ?? 0);
  const borders = allWaits.filter((it) => ending.has(it) && it.startUs > firstUs);
  const starts = [firstUs, ...borders.map(endOf)];
  return { calls: callsFrom(starts.map((it, index) => [it, borders[index]?.startUs ?? lastUs])), waits };
}
