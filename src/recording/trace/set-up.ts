// Finds the set-up in a trace, which is the work that only the first calls do: loading kernels, starting libraries
// and compiling. Calls that hold set-up are cold, and the others are warm.
import { bisectLeft, max, median, sort } from 'd3-array';
import { mergeSpans, subtractIntervals, sumIntervalLengths } from '../intervals';
import {
  type Call,
  getEndUs,
  getLaunchUs,
  type GpuWork,
  type HostWork,
  measureCallUs,
  type Span,
} from '../timeline';
import type { ApiCall, TraceEvents } from './events';

/** The first launch of a kernel takes this long only if it loads the kernel's code. */
const KERNEL_LOADING_US = 5000;
/** Any other call to CUDA takes this long on an idle GPU only while a library starts up. */
const LIBRARY_START_US = 100_000;
/** Set-up may last for this many calls, because a compiler's first graph is often not its last. */
const MAX_COLD_CALLS = 3;
/** Fewer launches after the set-up show too little to be judged. */
const MIN_WARM_LAUNCHES = 8;
/** A later call that loads a kernel counts as cold if it takes this many times as long as the usual call. */
const LOADING_SLOWDOWN = 2;

/** The stretches in which CUDA, a library or the compiler did what is needed only once. */
export function findSetUpSpans({ apiCalls, work, loading }: TraceEvents, hostWork: HostWork[]): Span[] {
  // A Map keeps the last value of each key, so the reversed list leaves the first launch of each symbol.
  const firstLaunchBySymbol = new Map(work.toReversed().map((event) => [event.symbol, event.correlation]));
  const firstLaunches = new Set(firstLaunchBySymbol.values());
  const slowCalls = apiCalls.filter(({ name, correlation, durationUs }) => {
    const isFirstLaunch = correlation !== undefined && firstLaunches.has(correlation);
    const isSlowByNature = /Synchronize|Memcpy|GraphLaunch/.test(name);
    return !isSlowByNature && durationUs >= (isFirstLaunch ? KERNEL_LOADING_US : LIBRARY_START_US);
  });
  // A slow call on a busy GPU is no set-up: it waits for a full queue, or for earlier work.
  const gpuBusy = slowCalls.length > 0 ? mergeSpans(work) : [];
  const isGpuMostlyIdle = (call: ApiCall) =>
    sumIntervalLengths(subtractIntervals(mergeSpans([call]), gpuBusy)) > call.durationUs / 2;
  const compiling = hostWork.filter((span) => span.under === 'dynamo');
  return [...slowCalls.filter(isGpuMostlyIdle), ...loading, ...compiling];
}

/** When the set-up is over, if the first call holds any. A stall after a warm call is not set-up. */
function findSetUpEnd(setUp: Span[], calls: Call[]): number | undefined {
  const listSetUpBefore = (callIndex: number) =>
    setUp.filter((span) => span.startUs < (calls[callIndex]?.startUs ?? Infinity));
  if (listSetUpBefore(1).length === 0) return undefined;
  const holdsSetUp = (callIndex: number) =>
    listSetUpBefore(callIndex + 1).length > listSetUpBefore(callIndex).length;
  let firstWarmIndex = 1;
  while (firstWarmIndex < Math.min(MAX_COLD_CALLS, calls.length - 1) && holdsSetUp(firstWarmIndex)) {
    firstWarmIndex += 1;
  }
  return max(listSetUpBefore(firstWarmIndex), getEndUs);
}

/** Cuts the only call of a trace in two where its set-up ends, if most of its launches come after that. */
function splitOffSetUp(call: Call, untilUs: number, work: GpuWork[]): Call[] {
  const coldWork = work.filter((piece) => getLaunchUs(piece) < untilUs);
  const warmCount = work.length - coldWork.length;
  if (warmCount < Math.max(MIN_WARM_LAUNCHES, coldWork.length)) return [call];
  const coldEndUs = Math.max(untilUs, max(coldWork, getEndUs) ?? 0);
  return [
    { ...call, returnUs: untilUs, endUs: coldEndUs },
    { ...call, startUs: untilUs, queuedUntilUs: coldEndUs, isPartial: true },
  ];
}

const startsDuring = (span: Span, call: Call) => call.startUs <= span.startUs && span.startUs < call.returnUs;

interface SeparatedSetUp {
  /** When the set-up of the first calls is over. */
  untilUs?: number;
  calls: Call[];
  /** The only warm call of a trace may still be filling the allocator's cache, which a later call would not. */
  allocations: Span[];
}

/** Tells the warm calls from the cold ones. */
export function separateSetUp(
  setUp: Span[],
  foundCalls: Call[],
  work: GpuWork[],
  apiCalls: ApiCall[],
): SeparatedSetUp {
  const untilUs = findSetUpEnd(setUp, foundCalls);
  const onlyCall = foundCalls.length === 1 ? foundCalls[0] : undefined;
  const calls = onlyCall && untilUs !== undefined ? splitOffSetUp(onlyCall, untilUs, work) : foundCalls;
  const isAfterSetUp = (call: Call) => call.startUs >= (untilUs ?? 0);
  const warmCalls = calls.filter(isAfterSetUp);

  // The compiler's spans have `under`. Compiling again in a later call is a fault to report, and no set-up.
  const loadTimes = sort(setUp.filter((span) => !('under' in span)).map((span) => span.startUs));
  const holdsLoad = (call: Call) =>
    bisectLeft(loadTimes, call.returnUs) > bisectLeft(loadTimes, call.startUs);
  const slowCallUs = LOADING_SLOWDOWN * (median(warmCalls, measureCallUs) ?? Infinity);
  const loadsKernel = (call: Call) =>
    isAfterSetUp(call) && measureCallUs(call) > slowCallUs && holdsLoad(call);

  const onlyWarmCall = untilUs !== undefined && warmCalls.length === 1 ? warmCalls[0] : undefined;
  return {
    untilUs,
    calls: calls.map((call) => (loadsKernel(call) ? { ...call, loadsKernel: true } : call)),
    allocations: onlyWarmCall
      ? apiCalls.filter((apiCall) => apiCall.name.includes('Malloc') && startsDuring(apiCall, onlyWarmCall))
      : [],
  };
}
