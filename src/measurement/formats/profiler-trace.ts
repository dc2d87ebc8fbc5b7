import type { GpuWork, Trace, WorkKind } from '../trace';
import { badFile, describeValue, placeOf } from './faults';
import { type Fields, isFields, isList, tidyName } from './fields';

// A trace has up to millions of events, of which few fields matter, so they are checked by hand.

/** In lower case: older files write Kernel, Memcpy, Memset and Runtime. ROCm uses the same categories. */
const WORK_CATEGORIES = new Map<string, WorkKind>([
  ['kernel', 'kernel'],
  ['gpu_memcpy', 'copy'],
  ['memcpy', 'copy'],
  ['gpu_memset', 'fill'],
  ['memset', 'fill'],
]);
const LAUNCH_CATEGORIES = new Set(['cuda_runtime', 'cuda_driver', 'runtime']);

/** Some ROCm releases spell the direction out, and some give the number of its hipMemcpyKind. */
const UPLOAD = /^(?:Memcpy (?:Hto[DA]|1)\b|CopyHostToDevice$)/;
const READBACK = /^(?:Memcpy (?:[DA]toH|2)\b|CopyDeviceToHost$)/;

/** Far beyond any clock, and small enough for every sum to stay finite. */
const LATEST_US = 1e20;

export function isTrace(document: unknown): boolean {
  if (isList(document)) return document.some((event) => isFields(event) && 'ph' in event);
  return isFields(document) && 'traceEvents' in document;
}

function kindOf(category: string, name: string): WorkKind | undefined {
  const kind = WORK_CATEGORIES.get(category);
  if (kind === undefined) return undefined;
  if (UPLOAD.test(name)) return 'upload';
  return READBACK.test(name) ? 'readback' : kind;
}

function idOf(value: unknown): string | undefined {
  return typeof value === 'number' || typeof value === 'string' ? String(value) : undefined;
}

function readWork(events: unknown[], name: string, path: string[]): GpuWork[] {
  const microseconds = (event: Fields, key: 'ts' | 'dur', index: number): number => {
    const written = event[key];
    const value = typeof written === 'string' && written.trim() !== '' ? Number(written) : written;
    if (typeof value === 'number' && value >= 0 && value < LATEST_US) return value;
    const found = written === undefined ? 'missing' : describeValue(written);
    const place = placeOf([...path, index, key]);
    throw badFile(name, `is not valid: ${place} is ${found}, but must be a finite time, not negative.`);
  };

  const work: GpuWork[] = [];
  const correlations: (string | undefined)[] = [];
  const launches = new Map<string | undefined, number>();
  for (const [index, event] of events.entries()) {
    if (!isFields(event) || event.ph !== 'X' || typeof event.cat !== 'string') continue;
    const category = event.cat.toLowerCase();
    const args = isFields(event.args) ? event.args : {};
    const label = typeof event.name === 'string' ? event.name : '';
    const kind = kindOf(category, label);
    const correlation = idOf(args.correlation);
    if (kind) {
      correlations.push(correlation);
      work.push({
        kind,
        name: label,
        device: idOf(args.device) ?? idOf(event.pid) ?? '0',
        startUs: microseconds(event, 'ts', index),
        durationUs: microseconds(event, 'dur', index),
        launchUs: undefined,
        bytes: typeof args.bytes === 'number' && Number.isSafeInteger(args.bytes) ? args.bytes : undefined,
      });
    } else if (LAUNCH_CATEGORIES.has(category) && correlation !== undefined) {
      // A runtime call and the driver call inside it share a number: the outer one is the launch.
      const startUs = microseconds(event, 'ts', index);
      launches.set(correlation, Math.min(startUs, launches.get(correlation) ?? startUs));
    }
  }
  for (const [index, item] of work.entries()) item.launchUs = launches.get(correlations[index]);
  return work;
}

/** A trace lists every GPU of the machine, also those that did nothing. */
function gpuNameOf(properties: unknown, work: GpuWork[]): string | undefined {
  const used = new Set<string | undefined>(work.map((it) => it.device));
  const names = (isList(properties) ? properties : [])
    .filter(isFields)
    .flatMap((gpu) => (used.has(idOf(gpu.id)) && typeof gpu.name === 'string' ? [tidyName(gpu.name)] : []));
  return [...new Set(names)].join(', ') || undefined;
}

/** Reads what torch.profiler's export_chrome_trace writes: an object, or a bare list of events. */
export function readTrace(document: unknown, name: string): Trace {
  const fields = isFields(document) ? document : { traceEvents: document };
  if (!isList(fields.traceEvents)) {
    const found = describeValue(fields.traceEvents);
    throw badFile(name, `is not valid: traceEvents is ${found}, but must be a list.`);
  }
  const work = readWork(fields.traceEvents, name, isList(document) ? [] : ['traceEvents']);
  if (work.length === 0) {
    throw badFile(
      name,
      'is a profiler trace that holds no GPU work. ' +
        'Record it with torch.profiler and ProfilerActivity.CUDA among the activities.',
    );
  }
  return { kind: 'trace', device: { name: gpuNameOf(fields.deviceProperties, work) }, work };
}
