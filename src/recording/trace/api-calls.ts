// Sorts the CPU's calls to CUDA into launches, which queue work, and waits, which hold the CPU until the GPU is done.
import { createSpan, getEndUs, isHostCopy, type Span, type Wait, type WaitKind } from '../timeline';
import type { ApiCall, TraceEvents, WorkEvent } from './events';

type HostCopy = WorkEvent & { kind: 'upload' | 'readback' };

const FREES_MEMORY = /^(cuda|hip|cuMem)Free(Host)?(_v2)?$/;

/** Why a call held the CPU, if it did. `copy` is what it launched, and `previousCopy` what the call before did. */
function classifyWait(
  { name, durationUs }: ApiCall,
  copy?: HostCopy,
  previousCopy?: HostCopy,
): WaitKind | undefined {
  if (copy?.symbol.includes('Pageable')) {
    // If the copy itself takes less than half of the call, the call mostly waited for earlier work.
    return 2 * copy.durationUs >= durationUs ? 'pageable-copy' : copy.kind;
  }
  if (copy) return name.includes('Async') ? undefined : copy.kind;
  // PyTorch makes a blocking copy out of an asynchronous one and a sync of the stream.
  if (name.includes('StreamSynchronize') && previousCopy) return previousCopy.kind;
  if (name.includes('Synchronize')) return 'sync';
  return FREES_MEMORY.test(name) ? 'allocator' : undefined;
}

export function classifyApiCalls({ apiCalls, work, timedCalls }: TraceEvents) {
  const workCorrelations = new Set(work.map((event) => event.correlation));
  const launchesWork = ({ correlation }: ApiCall) =>
    correlation !== undefined && workCorrelations.has(correlation);
  const copyByCorrelation = new Map(work.filter(isHostCopy).map((copy) => [copy.correlation, copy]));
  // Only the threads that launch work or make a timed call are followed. Any other thread, such as a watchdog,
  // holds nothing up by waiting.
  const lastCallByThread = new Map<string | undefined, { endUs: number; copy?: HostCopy }>(
    [...timedCalls, ...apiCalls.filter(launchesWork)].map((call) => [call.thread, { endUs: -1 }]),
  );

  const launchByCorrelation = new Map<string | undefined, ApiCall>();
  const launches: Span[] = [];
  const graphLaunches: Span[] = [];
  const waits: Wait[] = [];
  for (const call of apiCalls) {
    const isLaunch = launchesWork(call);
    if (isLaunch && !launchByCorrelation.has(call.correlation))
      launchByCorrelation.set(call.correlation, call);
    const lastCall = lastCallByThread.get(call.thread);
    // A call that ends inside the last one is the driver's part of that runtime call.
    if (!lastCall || getEndUs(call) <= lastCall.endUs) continue;
    const copy = isLaunch ? copyByCorrelation.get(call.correlation) : undefined;
    const waitKind = classifyWait(call, copy, lastCall.copy);
    const span = createSpan(call.startUs, call.durationUs);
    lastCallByThread.set(call.thread, { endUs: getEndUs(call), copy });
    if (waitKind) waits.push({ kind: waitKind, ...span });
    else if (isLaunch) launches.push(span);
    if (call.name.includes('GraphLaunch')) graphLaunches.push(span);
  }
  return { launches, graphLaunches, waits, launchByCorrelation };
}
