import { min } from 'd3-array';
import { type Span, createSpan, type WorkKind } from '../timeline';
import { createFileError, describeValue, formatJsonPath } from '../file/errors';
import { type JsonObject, isJsonObject, isList } from '../file/json-values';
import { normalizeSymbol, normalizeType } from '../windows-names';

// A trace has up to millions of events, of which few fields matter, so they are checked by hand.

/** In lower case: older files write Kernel, Memcpy, Memset and Runtime. ROCm uses the same categories. */
const WORK_CATEGORIES = new Map<string, WorkKind>([
  ['kernel', 'kernel'],
  ['gpu_memcpy', 'copy'],
  ['memcpy', 'copy'],
  ['gpu_memset', 'fill'],
  ['memset', 'fill'],
]);
const API_CATEGORIES = new Set(['cuda_runtime', 'cuda_driver', 'runtime']);
const HOST_CATEGORIES = new Set(['cpu_op', 'operator', 'user_annotation']);

/** Some ROCm releases spell the direction out, and some give the number of its hipMemcpyKind. */
const UPLOAD = /^(?:Memcpy (?:Hto[DA]|1)\b|CopyHostToDevice$)/;
const READBACK = /^(?:Memcpy (?:[DA]toH|2)\b|CopyDeviceToHost$)/;

const MODULE = 'nn.Module: ';

/** Far beyond any clock, and small enough for every sum to stay finite. */
const LATEST_US = 1e20;

export interface WorkEvent extends Span {
  kind: WorkKind;
  symbol: string;
  device: string;
  stream: string;
  /** Shared with the API call that launched it. */
  correlation?: string;
  bytes?: number;
}

export interface ApiCall extends Span {
  name: string;
  thread?: string;
  correlation?: string;
}

/** An operator, or an annotation such as the optimizer's or the user's own. */
export interface HostEvent extends Span {
  name: string;
  thread?: string;
  isOperator: boolean;
  args: JsonObject;
}

/** An operator's inputs, where the profiler was asked to record them. A list of tensors gets an empty shape. */
export function readOperatorInputs({ args }: HostEvent): { shapes?: number[][]; types?: string[] } {
  const [shapes, types] = [args['Input Dims'], args['Input type']];
  const isShape = (it: unknown): it is number[] => isList(it) && it.every((size) => typeof size === 'number');
  if (!isList(shapes) || !isList(types)) return {};
  return {
    shapes: shapes.map((it) => (isShape(it) ? it : [])),
    types: types.map((it) => normalizeType(readId(it) ?? '')),
  };
}

/** The events that matter, each list in order of start. */
export interface TraceEvents {
  work: WorkEvent[];
  apiCalls: ApiCall[];
  /** The calls of this project's probe, which labels them. */
  timedCalls: Span[];
  /** The steps of a profiler's schedule. */
  steps: Span[];
  overhead: Span[];
  /** Where CUDA loads a module or a kernel at its first use. */
  loading: Span[];
  hostEvents: HostEvent[];
  /** The calls of modules, named like "Linear_3". Only a trace made with_stack has them. */
  modules: HostEvent[];
}

function classifyWork(category: string, name: string): WorkKind | undefined {
  const kind = WORK_CATEGORIES.get(category);
  if (kind === undefined) return undefined;
  if (UPLOAD.test(name)) return 'upload';
  return READBACK.test(name) ? 'readback' : kind;
}

export function readId(value: unknown): string | undefined {
  return typeof value === 'number' || typeof value === 'string' ? String(value) : undefined;
}

const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && Number(value) >= 0;

function readMicroseconds(written: unknown): number | undefined {
  const value = typeof written === 'string' && written.trim() !== '' ? Number(written) : written;
  return typeof value === 'number' && value >= 0 && value < LATEST_US ? value : undefined;
}

/** Times count from the first event: added to a Unix time in microseconds, a duration would lose its fraction. */
function shiftToFirstEvent(events: TraceEvents): TraceEvents {
  const lists = Object.values(events) as Span[][];
  for (const list of lists) list.sort((a, b) => a.startUs - b.startUs || b.durationUs - a.durationUs);
  const origin = min(lists, (list) => list[0]?.startUs) ?? 0;
  for (const list of lists) for (const span of list) span.startUs -= origin;
  return events;
}

export function readEvents(written: unknown[], fileName: string, path: string[]): TraceEvents {
  const required = (event: JsonObject, key: 'ts' | 'dur', index: number): number => {
    const value = readMicroseconds(event[key]);
    if (value !== undefined) return value;
    const found = event[key] === undefined ? 'missing' : describeValue(event[key]);
    const place = formatJsonPath([...path, index, key]);
    throw createFileError(
      fileName,
      `is not valid: ${place} is ${found}, but must be a finite time, not negative.`,
    );
  };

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
  const symbols = new Map<string, string>();
  for (const [index, event] of written.entries()) {
    if (!isJsonObject(event) || event.ph !== 'X' || typeof event.cat !== 'string') continue;
    const category = event.cat.toLowerCase();
    const args = isJsonObject(event.args) ? event.args : {};
    const name = typeof event.name === 'string' ? event.name : '';
    const kind = classifyWork(category, name);
    const correlation = readId(args.correlation);
    const [startUs, durationUs] = [readMicroseconds(event.ts), readMicroseconds(event.dur) ?? 0];
    if (kind) {
      if (!symbols.has(name)) symbols.set(name, normalizeSymbol(name));
      events.work.push({
        kind,
        symbol: symbols.get(name) ?? name,
        device: readId(args.device) ?? readId(event.pid) ?? '0',
        stream: readId(args.stream) ?? readId(event.tid) ?? '',
        correlation,
        bytes: isCount(args.bytes) ? args.bytes : undefined,
        ...createSpan(required(event, 'ts', index), required(event, 'dur', index)),
      });
    } else if (API_CATEGORIES.has(category) && (correlation !== undefined || startUs !== undefined)) {
      const span = createSpan(required(event, 'ts', index), durationUs);
      events.apiCalls.push({ name, thread: readId(event.tid), correlation, ...span });
    } else if (startUs !== undefined && category !== 'gpu_user_annotation') {
      const span = createSpan(startUs, durationUs);
      if (name === 'timed call') events.timedCalls.push(span);
      else if (name.startsWith('ProfilerStep#')) events.steps.push(span);
      else if (HOST_CATEGORIES.has(category)) {
        const isOperator = category !== 'user_annotation';
        events.hostEvents.push({ name, thread: readId(event.tid), isOperator, args, ...span });
      } else if (category === 'python_function') {
        if (!name.startsWith(MODULE)) continue;
        const module = { name: name.slice(MODULE.length), isOperator: false };
        events.modules.push({ ...module, thread: readId(event.tid), args, ...span });
      } else if (/Module Loading|Lazy Function Loading/.test(name)) events.loading.push(span);
      // The profiler lists a full queue as its overhead too, but that wait is the program's own.
      else if (category === 'overhead' && !name.includes('Command Buffer Full')) events.overhead.push(span);
    }
  }
  return shiftToFirstEvent(events);
}
