// Picks the events that matter out of a trace's `traceEvents`, and sorts them into lists by what they are.
// A trace may have millions of events, of which few fields are used, so they are checked by hand and not by a schema.
import { min } from 'd3-array';
import { createFileError, describeValue, formatJsonPath } from '../file/errors';
import { isJsonObject, type JsonObject } from '../../common/json-values';
import { createSpan, type Span, type WorkKind } from '../timeline';
import { normalizeSymbol } from '../windows-names';

/** Categories are compared in lower case, because older files write Kernel, Memcpy, Memset and Runtime. */
const WORK_CATEGORIES = new Map<string, WorkKind>([
  ['kernel', 'kernel'],
  ['gpu_memcpy', 'copy'],
  ['memcpy', 'copy'],
  ['gpu_memset', 'fill'],
  ['memset', 'fill'],
]);
const API_CATEGORIES = new Set(['cuda_runtime', 'cuda_driver', 'runtime']);
const HOST_CATEGORIES = new Set(['cpu_op', 'operator', 'user_annotation']);

/** Some ROCm releases spell out the direction of a copy, and some give the number of its hipMemcpyKind. */
const UPLOAD = /^(?:Memcpy (?:Hto[DA]|1)\b|CopyHostToDevice$)/;
const READBACK = /^(?:Memcpy (?:[DA]toH|2)\b|CopyDeviceToHost$)/;

const MODULE_PREFIX = 'nn.Module: ';

/** This is far beyond any clock, and small enough for every sum to stay finite. */
const MAX_TIME_US = 1e20;

/** A kernel, copy or fill on the GPU. */
export interface WorkEvent extends Span {
  kind: WorkKind;
  symbol: string;
  device: string;
  stream: string;
  /** The API call that launched the work has the same correlation id. */
  correlation?: string;
  bytes?: number;
}

/** A call to CUDA's runtime or driver, such as cudaLaunchKernel. */
export interface ApiCall extends Span {
  name: string;
  thread?: string;
  correlation?: string;
}

/** An operator on the CPU, or a label that PyTorch or the user gave to record_function. */
export interface HostEvent extends Span {
  name: string;
  thread?: string;
  isOperator: boolean;
  args: JsonObject;
}

/** Each list is in order of start, and times count from the first event. */
export interface TraceEvents {
  work: WorkEvent[];
  apiCalls: ApiCall[];
  /** The calls that our own probe has labelled. */
  timedCalls: HostEvent[];
  /** The steps of a profiler's schedule. */
  steps: Span[];
  /** Where the profiler held up the CPU for its own purposes. */
  overhead: Span[];
  /** Where CUDA loads a module or a kernel at its first use. */
  loading: Span[];
  hostEvents: HostEvent[];
  /** The calls of modules, with names such as "Linear_3". Only a trace made with with_stack=True has them. */
  modules: HostEvent[];
}

function classifyWork(category: string, name: string): WorkKind | undefined {
  const kind = WORK_CATEGORIES.get(category);
  if (kind === undefined) return undefined;
  if (UPLOAD.test(name)) return 'upload';
  return READBACK.test(name) ? 'readback' : kind;
}

/** The profiler writes an id as a number in some releases, and as text in others. */
export function readId(value: unknown): string | undefined {
  return typeof value === 'number' || typeof value === 'string' ? String(value) : undefined;
}

const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && Number(value) >= 0;

function readMicroseconds(written: unknown): number | undefined {
  const value = typeof written === 'string' && written.trim() !== '' ? Number(written) : written;
  return typeof value === 'number' && value >= 0 && value < MAX_TIME_US ? value : undefined;
}

/** Adds an event that is neither GPU work nor an API call to the list that it belongs in, if there is one. */
function addOtherEvent(events: TraceEvents, category: string, event: HostEvent): void {
  const { name } = event;
  const toSpan = () => createSpan(event.startUs, event.durationUs);
  if (name === 'timed call') events.timedCalls.push(event);
  else if (name.startsWith('ProfilerStep#')) events.steps.push(toSpan());
  else if (HOST_CATEGORIES.has(category)) events.hostEvents.push(event);
  else if (category === 'python_function') {
    if (name.startsWith(MODULE_PREFIX))
      events.modules.push({ ...event, name: name.slice(MODULE_PREFIX.length) });
  } else if (/Module Loading|Lazy Function Loading/.test(name)) events.loading.push(toSpan());
  // The profiler lists a full launch queue as its overhead too, but that wait is the program's own.
  else if (category === 'overhead' && !name.includes('Command Buffer Full')) events.overhead.push(toSpan());
}

/** Times are counted from the first event, because a duration added to a Unix time would lose its fraction. */
function sortAndShiftToZero(events: TraceEvents): void {
  const lists = Object.values(events) as Span[][];
  for (const list of lists) list.sort((a, b) => a.startUs - b.startUs || b.durationUs - a.durationUs);
  const firstUs = min(lists, (list) => list[0]?.startUs) ?? 0;
  for (const list of lists) for (const span of list) span.startUs -= firstUs;
}

/** `path` is where the list of events stands in its file, for messages. */
export function readEvents(traceEvents: unknown[], fileName: string, path: string[]): TraceEvents {
  function requireTime(event: JsonObject, key: 'ts' | 'dur', index: number): number {
    const value = readMicroseconds(event[key]);
    if (value !== undefined) return value;
    const found = event[key] === undefined ? 'missing' : describeValue(event[key]);
    const place = formatJsonPath([...path, index, key]);
    throw createFileError(
      fileName,
      `is not valid: ${place} is ${found}, but must be a finite time, not negative.`,
    );
  }

  const events: TraceEvents = {
    work: [],
    apiCalls: [],
    timedCalls: [],
    steps: [],
    overhead: [],
    loading: [],
    hostEvents: [],
    modules: [],
  };
  const demangledSymbols = new Map<string, string>();
  for (const [index, event] of traceEvents.entries()) {
    // The phase "X" marks an event with a start and a duration.
    if (!isJsonObject(event) || event.ph !== 'X' || typeof event.cat !== 'string') continue;
    const category = event.cat.toLowerCase();
    const args = isJsonObject(event.args) ? event.args : {};
    const name = typeof event.name === 'string' ? event.name : '';
    const thread = readId(event.tid);
    const correlation = readId(args.correlation);
    const startUs = readMicroseconds(event.ts);
    const durationUs = readMicroseconds(event.dur) ?? 0;
    const kind = classifyWork(category, name);
    if (kind) {
      const symbol = demangledSymbols.get(name) ?? normalizeSymbol(name);
      demangledSymbols.set(name, symbol);
      events.work.push({
        kind,
        symbol,
        device: readId(args.device) ?? readId(event.pid) ?? '0',
        stream: readId(args.stream) ?? thread ?? '',
        correlation,
        bytes: isCount(args.bytes) ? args.bytes : undefined,
        ...createSpan(requireTime(event, 'ts', index), requireTime(event, 'dur', index)),
      });
    } else if (API_CATEGORIES.has(category) && (correlation !== undefined || startUs !== undefined)) {
      const span = createSpan(requireTime(event, 'ts', index), durationUs);
      events.apiCalls.push({ name, thread, correlation, ...span });
    } else if (startUs !== undefined && category !== 'gpu_user_annotation') {
      const isOperator = category === 'cpu_op' || category === 'operator';
      addOtherEvent(events, category, { name, thread, isOperator, args, ...createSpan(startUs, durationUs) });
    }
  }
  sortAndShiftToZero(events);
  return events;
}
