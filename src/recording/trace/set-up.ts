import { max, median } from 'd3-array';
import { mergeSpans, sumIntervalLengths, subtractIntervals } from '../intervals';
import { type Call, getEndUs, type GpuWork, type HostWork, type Span } from '../timeline';
import type { ApiCall, TraceEvents } from './events';

/** The first launch of a kernel takes this long only if it loads the kernel's code. */
const LOADING_US = 5000;
/** Any other call to CUDA takes this long on an idle GPU only while a library starts up. */
const STARTING_US = 100_000;

/** The stretches in which CUDA, a library or the compiler did what is needed only once. */
export function findSetUpSpans({ apiCalls, work, loading }: TraceEvents, hostWork: HostWork[]): Span[] {
  const firstLaunches = new Set(new Map(work.toReversed().map((it) => [it.symbol, it.correlation])).values());
  const isLong = ({ name, correlation, durationUs }: ApiCall) =>
    !/Synchronize|Memcpy|GraphLaunch/.test(name) &&
    durationUs >= (correlation !== undefined && firstLaunches.has(correlation) ? LOADING_US : STARTING_US);
  const long = apiCalls.filter(isLong);
  const busy = long.length > 0 ? mergeSpans(work) : [];
  // A long call on a busy GPU is no set-up: it waits for a full queue, or for earlier work.
  const onIdleGpu = long.filter(
    (it) => sumIntervalLengths(subtractIntervals(mergeSpans([it]), busy)) > it.durationUs / 2,
  );
  return [...onIdleGpu, ...loading, ...hostWork.filter((it) => it.under === 'dynamo')];
}

/** Set-up may last for this many calls: a compiler's first graph is often not its last. */
const COLD_CALLS = 3;
/** Fewer launches after the set-up show too little to be judged. */
const LEAST_WARM_LAUNCHES = 8;
/** A later call that loads a kernel is set-up too once it takes this many times as long as the usual call. */
const LOADING_SLOWDOWN = 2;

/** When the set-up is over. A stall after a warm call is not set-up. */
function findSetUpEnd(spans: Span[], calls: Call[]): number | undefined {
  const before = (call: number) => spans.filter((it) => it.startUs < (calls[call]?.startUs ?? Infinity));
  if (before(1).length === 0) return undefined;
  let warm = 1;
  while (warm < Math.min(COLD_CALLS, calls.length - 1) && before(warm + 1).length > before(warm).length)
    warm++;
  return max(before(warm), getEndUs);
}

/** The only call of a trace, cut in two where its set-up ends, if most of its launches come after that. */
function splitOffSetUp(call: Call, untilUs: number, work: GpuWork[]): Call[] {
  const [cold, warm] = [true, false].map((isCold) =>
    work.filter((it) => (it.launchUs ?? it.startUs) < untilUs === isCold),
  );
  if (!cold || !warm || warm.length < Math.max(LEAST_WARM_LAUNCHES, cold.length)) return [call];
  const endUs = Math.max(untilUs, max(cold, getEndUs) ?? 0);
  return [
    { ...call, returnUs: untilUs, endUs },
    { ...call, startUs: untilUs, queuedUntilUs: endUs, isPartial: true },
  ];
}

/** Tells the warm calls from the set-up. `allocations` is set-up inside the only warm call. */
export function separateSetUp(spans: Span[], found: Call[], work: GpuWork[], { apiCalls }: TraceEvents) {
  const untilUs = findSetUpEnd(spans, found);
  const [first] = found;
  const isAllCold = first && untilUs !== undefined && found.length === 1;
  const calls = isAllCold ? splitOffSetUp(first, untilUs, work) : found;
  const warm = calls.filter((call) => call.startUs >= (untilUs ?? 0));
  const lengthUs = (call: Call) => call.endUs - Math.max(call.startUs, call.queuedUntilUs ?? 0);
  const slowUs = LOADING_SLOWDOWN * (median(warm, lengthUs) ?? Infinity);
  const isIn = (call: Call) => (span: Span) => call.startUs <= span.startUs && span.startUs < call.returnUs;
  const loads = spans.filter((span) => !('under' in span));
  const loadsKernel = (call: Call) =>
    call.startUs >= (untilUs ?? 0) && lengthUs(call) > slowUs && loads.some(isIn(call));
  // The only call after the set-up may still be filling the allocator's cache, which a later call would not.
  const [only] = untilUs !== undefined && warm.length === 1 ? warm : [];
  return {
    untilUs,
    calls: calls.map((call) => (loadsKernel(call) ? { ...call, loadsKernel: true } : call)),
    allocations: only ? apiCalls.filter((it) => /Malloc/.test(it.name)).filter(isIn(only)) : [],
  };
}
