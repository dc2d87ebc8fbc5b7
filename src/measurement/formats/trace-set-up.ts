import { max } from 'd3-array';
import { covered, lengthOf, without } from '../analysis/intervals';
import { type Call, endOf, type HostWork, type Span } from '../timeline';
import type { ApiCall, TraceEvents } from './trace-events';

/** The first launch of a kernel takes this long only if it loads the kernel's code. */
const LOADING_US = 5000;
/** Any other call to CUDA takes this long on an idle GPU only while a library starts up. */
const STARTING_US = 100_000;

/** The stretches in which CUDA, a library or the compiler did what is needed only once. */
export function setUpSpans({ apiCalls, work, loading }: TraceEvents, hostWork: HostWork[]): Span[] {
  const firstLaunches = new Set(new Map(work.toReversed().map((it) => [it.symbol, it.correlation])).values());
  const isLong = ({ name, correlation, durationUs }: ApiCall) =>
    !/Synchronize|Memcpy|GraphLaunch/.test(name) &&
    durationUs >= (correlation !== undefined && firstLaunches.has(correlation) ? LOADING_US : STARTING_US);
  const long = apiCalls.filter(isLong);
  const busy = long.length > 0 ? covered(work) : [];
  // A long call on a busy GPU is no set-up: it waits for a full queue, or for earlier work.
  const onIdleGpu = long.filter((it) => lengthOf(without(covered([it]), busy)) > it.durationUs / 2);
  return [...onIdleGpu, ...loading, ...hostWork.filter((it) => it.under === 'dynamo')];
}

/** Set-up may last for this many calls: a compiler's first graph is often not its last. */
const COLD_CALLS = 3;

/** When the set-up is over. A stall after a warm call is not set-up. */
export function setUpEnd(spans: Span[], calls: Call[], apiCalls: ApiCall[]): number | undefined {
  const before = (call: number) => spans.filter((it) => it.startUs < (calls[call]?.startUs ?? Infinity));
  if (before(1).length === 0) return undefined;
  let warm = 1;
  while (warm < Math.min(COLD_CALLS, calls.length - 1) && before(warm + 1).length > before(warm).length)
    warm++;
  // If only one call follows the set-up, and it spends most of its time in cudaMalloc, it is set-up too.
  const [only, another] = calls.slice(warm);
  const mallocs =
    only && !another ? apiCalls.filter((it) => it.startUs >= only.startUs && /Malloc/.test(it.name)) : [];
  const takesMemory = only && lengthOf(covered(mallocs)) > (only.endUs - only.startUs) / 2;
  return max(takesMemory ? mallocs : before(warm), endOf);
}
