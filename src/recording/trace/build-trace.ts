import { mergeSpans, sumIntervalLengths } from '../intervals';
import {
  getEndUs,
  type GpuWork,
  isHostCopy,
  type Span,
  createSpan,
  type Trace,
  type Wait,
  type WaitKind,
} from '../timeline';
import { nameKernel } from '../kernel-names';
import { splitIntoCalls } from './calls';
import type { ApiCall, HostEvent, TraceEvents, WorkEvent } from './events';
import { fusableOptimizerSchema } from '../schema/measurement';
import { sumTraceWork } from './totals';
import { readLayers } from './layers';
import { readOperatorDetails, readStacks } from './operators';
import { separateSetUp, findSetUpSpans } from './set-up';

// The Python probe tells launches from waits by the same rules. A test checks that the two agree.

type HostCopy = WorkEvent & { kind: 'upload' | 'readback' };

/** Why this API call held the CPU. `copy` is its transfer, and `copyBefore` that of the call before. */
function classifyWait(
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

function classifyApiCalls({ apiCalls, work }: TraceEvents) {
  const launched = new Set(work.map((it) => it.correlation));
  const launchesWork = ({ correlation }: ApiCall) => correlation !== undefined && launched.has(correlation);
  const copies = new Map(work.filter(isHostCopy).map((it) => [it.correlation, it]));
  // A thread that launches nothing, such as a watchdog's, holds nothing up by waiting.
  const threads = new Map<unknown, { busyUntilUs: number; copy?: HostCopy }>(
    apiCalls.filter(launchesWork).map((it) => [it.thread, { busyUntilUs: -1 }]),
  );
  const launchers = new Map<unknown, ApiCall>();
  const [launches, graphLaunches, waits]: [Span[], Span[], Wait[]] = [[], [], []];
  for (const call of apiCalls) {
    const thread = threads.get(call.thread);
    if (launchesWork(call) && !launchers.has(call.correlation)) launchers.set(call.correlation, call);
    // A driver call inside a runtime call is part of it.
    if (!thread || getEndUs(call) <= thread.busyUntilUs) continue;
    const copy = launchesWork(call) ? copies.get(call.correlation) : undefined;
    const kind = classifyWait(call, copy, thread.copy);
    const span = createSpan(call.startUs, call.durationUs);
    threads.set(call.thread, { busyUntilUs: getEndUs(call), copy });
    if (kind) waits.push({ kind, ...span });
    else if (launchesWork(call)) launches.push(span);
    if (call.name.includes('GraphLaunch')) graphLaunches.push(span);
  }
  return { launches, graphLaunches, waits, launchers };
}

/** PyTorch labels each update with its optimizer's class, as in "Optimizer.step#AdamW.step". */
function findFusableOptimizer(hostEvents: HostEvent[]) {
  const classes = hostEvents.flatMap((it) => /^Optimizer\.step#(\w+)/.exec(it.name)?.[1] ?? []);
  const isFused = hostEvents.some((it) => it.name.startsWith('aten::_fused_'));
  // Many releases fuse Adagrad on the CPU alone, and a trace does not record its release.
  const names = fusableOptimizerSchema.exclude(['Adagrad']).array().safeParse(classes).data;
  return isFused ? undefined : names?.[0];
}

export function buildTrace(events: TraceEvents): Omit<Trace, 'kind' | 'device'> {
  const { launches, graphLaunches, waits, launchers } = classifyApiCalls(events);
  const { frames, hostWork } = readStacks(events.hostEvents, events.apiCalls);
  const isTraining =
    [...frames.values()].some((it) => it.phase === 'backward') ||
    events.hostEvents.some((it) => it.name.startsWith('Optimizer.step'));
  const names = new Map([...new Set(events.work.map((it) => it.symbol))].map((it) => [it, nameKernel(it)]));
  const places = readLayers(events);
  const begun = new Set<HostEvent | undefined>();
  const work = events.work.map((event): GpuWork => {
    const { kind, symbol, bytes, device, stream, startUs, durationUs } = event;
    const launcher = launchers.get(event.correlation);
    const frame = launcher && frames.get(launcher);
    // The operator around a graph's replay is not the one that asked for its kernels.
    const operator = launcher?.name.includes('GraphLaunch') ? undefined : frame?.operator;
    const isFirst = !begun.has(operator);
    begun.add(operator);
    return {
      kind,
      name: kind === 'kernel' ? (names.get(symbol) ?? kind) : kind,
      operator: operator?.name,
      phase: !isTraining ? undefined : isHostCopy(event) ? 'copy' : (frame?.phase ?? 'forward'),
      details: { symbol, bytes, ...(operator && readOperatorDetails(operator, isFirst)) },
      place: launcher && places.get(launcher),
      device,
      stream,
      launchUs: launcher?.startUs,
      ...createSpan(startUs, durationUs),
    };
  });
  const spans = findSetUpSpans(events, hostWork);
  const found = splitIntoCalls(events, work, waits, spans);
  const setUp = separateSetUp(spans, found.calls, work, events);
  const timeline = {
    calls: setUp.calls,
    waits: found.waits,
    work,
    launches,
    // The profiler makes a graph's launch some ten times slower, since it prepares to trace every node.
    overhead: [...events.overhead, ...graphLaunches, ...setUp.allocations],
    ...sumTraceWork(work),
    busyUs: sumIntervalLengths(mergeSpans(work)),
  };
  return {
    timeline,
    hostWork,
    setUpUntilUs: setUp.untilUs,
    execution: {
      compiled: events.hostEvents.some((it) => it.name.startsWith('Torch-Compiled Region')) || undefined,
      graphed: graphLaunches.length > 0,
      // In training, only anomaly detection runs this operator, to test each gradient for NaN.
      anomalyMode: events.hostEvents.some((it) => it.name === 'aten::_is_any_true') && isTraining,
      fusableOptimizer: findFusableOptimizer(events.hostEvents),
    },
  };
}
