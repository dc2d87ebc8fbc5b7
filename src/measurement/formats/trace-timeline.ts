import { groups, sum } from 'd3-array';
import { covered, lengthOf } from '../analysis/intervals';
import {
  endOf,
  type Span,
  spanOf,
  type Timeline,
  type Wait,
  type WaitKind,
  type WorkTotal,
} from '../timeline';
import { readableName } from './kernel-names';
import { callsOf } from './trace-calls';
import type { ApiCall, TraceEvents, WorkEvent } from './trace-events';

// The Python probe sorts its one call by the same rules. A test holds the two together.

/** `copy` is what this call copied to or from the host, and `copyBefore` what the call before did. */
function waitKind(
  { name, durationUs }: ApiCall,
  copy?: HostCopy,
  copyBefore?: HostCopy,
): WaitKind | undefined {
  if (copy?.symbol.includes('Pageable'))
    return 2 * copy.durationUs >= durationUs ? 'pageable-copy' : copy.kind;
  if (copy) return name.includes('Async') ? undefined : copy.kind;
  if (name.includes('StreamSynchronize') && copyBefore) return copyBefore.kind;
  if (name.includes('Synchronize')) return 'sync';
  return /^(cuda|hip|cuMem)Free(Host)?(_v2)?$/.test(name) ? 'allocator' : undefined;
}

type HostCopy = WorkEvent & { kind: 'upload' | 'readback' };

const isHostCopy = (work: WorkEvent): work is HostCopy => work.kind === 'upload' || work.kind === 'readback';

function hostSpans({ apiCalls, work }: TraceEvents) {
  const launched = new Set(work.map((it) => it.correlation));
  const launchesWork = ({ correlation }: ApiCall) => correlation !== undefined && launched.has(correlation);
  const copies = new Map(work.filter(isHostCopy).map((it) => [it.correlation, it]));
  // A thread that launches nothing, such as a watchdog's, holds nothing up by waiting.
  const threads = new Map<unknown, { busyUntilUs: number; copy?: HostCopy }>(
    apiCalls.filter(launchesWork).map((it) => [it.thread, { busyUntilUs: -1 }]),
  );
  const launchTimes = new Map<unknown, number>();
  const [launches, graphLaunches, waits]: [Span[], Span[], Wait[]] = [[], [], []];
  for (const call of apiCalls) {
    const thread = threads.get(call.thread);
    if (launchesWork(call) && !launchTimes.has(call.correlation))
      launchTimes.set(call.correlation, call.startUs);
    // A driver call inside a runtime call is part of it.
    if (!thread || endOf(call) <= thread.busyUntilUs) continue;
    const copy = launchesWork(call) ? copies.get(call.correlation) : undefined;
    const kind = waitKind(call, copy, thread.copy);
    const span = spanOf(call.startUs, call.durationUs);
    threads.set(call.thread, { busyUntilUs: endOf(call), copy });
    if (kind) waits.push({ kind, ...span });
    else if (launchesWork(call)) launches.push(span);
    if (call.name.includes('GraphLaunch')) graphLaunches.push(span);
  }
  return { launches, graphLaunches, waits, launchTimes };
}

function totalsOf(work: WorkEvent[]): WorkTotal[] {
  const byKindAndSymbol = groups(
    work,
    (it) => it.kind,
    (it) => it.symbol,
  );
  return byKindAndSymbol
    .flatMap(([kind, symbols]) =>
      symbols.map(([symbol, events]) => ({
        kind,
        name: kind === 'kernel' ? readableName(symbol) : kind,
        symbol,
        count: events.length,
        sumUs: sum(events, (it) => it.durationUs),
        bytes: events.every((it) => it.bytes !== undefined) ? sum(events, (it) => it.bytes) : undefined,
      })),
    )
    .sort((a, b) => b.sumUs - a.sumUs);
}

export function timelineOfEvents(events: TraceEvents): Timeline {
  const { launches, graphLaunches, waits, launchTimes } = hostSpans(events);
  const totals = totalsOf(events.work);
  const names = new Map(totals.map(({ symbol, name }) => [symbol, name]));
  const work = events.work.map(({ kind, symbol, device, stream, correlation, startUs, durationUs }) => ({
    kind,
    name: names.get(symbol) ?? kind,
    device,
    stream,
    launchUs: launchTimes.get(correlation),
    ...spanOf(startUs, durationUs),
  }));
  return {
    ...callsOf(events, work, waits),
    work,
    launches,
    // The profiler makes a graph's launch some ten times slower, since it prepares to trace every node.
    overhead: [...events.overhead, ...graphLaunches],
    totals,
    operators: totals,
    busyUs: lengthOf(covered(work)),
  };
}
