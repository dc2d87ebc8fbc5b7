import { distinct } from '../../common/collections';
import type { Trace } from '../timeline';
import { createFileError, describeValue } from '../file/errors';
import { type JsonObject, isJsonObject, isList, normalizeName } from '../file/json-values';
import { readId, readEvents, type WorkEvent } from './events';
import { buildTrace } from './build-trace';

/** Where the profiler's releases have listed the GPUs. */
const DEVICE_KEYS = ['deviceProperties', 'computeProperties', 'devices'];
const RECORD_CUDA = 'Record it with torch.profiler.profile and ProfilerActivity.CUDA among the activities.';

export function isTrace(document: unknown): boolean {
  if (isList(document)) return document.some((event) => isJsonObject(event) && 'ph' in event);
  return isJsonObject(document) && 'traceEvents' in document;
}

/** A trace lists every GPU of the machine, also those that did nothing, and not always by the kernels' numbers. */
function readDevice(fields: JsonObject, work: WorkEvent[]): Trace['device'] {
  const listed = (DEVICE_KEYS.map((key) => fields[key]).find(isList) ?? []).filter(isJsonObject);
  const namesOf = (gpus: JsonObject[]) =>
    distinct(gpus.flatMap(({ name }) => (typeof name === 'string' ? normalizeName(name) : [])));
  const used = new Set<string | undefined>(work.map((it) => it.device));
  const [ofUsed, ofAll] = [namesOf(listed.filter(({ id }) => used.has(readId(id)))), namesOf(listed)];
  const name = ofUsed.join(', ') || (ofAll.length === 1 ? ofAll[0] : undefined) || undefined;
  const [gpu = {}] = listed;
  const [major, minor = 0] = [gpu.computeMajor ?? gpu.major, gpu.computeMinor ?? gpu.minor].map(readId);
  return { name, capability: major && `${major}.${minor}` };
}

/** The event that tells why a trace holds no GPU work, and what to say. */
const WHY_NO_WORK: [isSign: (event: JsonObject) => boolean, cause: string][] = [
  [
    ({ pid }) => pid === 'CUDA functions',
    `is a trace of the legacy autograd profiler, which times operators and not kernels. ${RECORD_CUDA}`,
  ],
  [
    ({ cat }) => cat === 'cuda_profiler_range',
    "is a trace of CUPTI's range profiler, which holds hardware counters and no true times. " +
      'Record it with torch.profiler and no profiler_metrics in its experimental_config.',
  ],
  [
    ({ name }) => typeof name === 'string' && name.includes('LaunchKernel'),
    'is a profiler trace that holds the launches of kernels, but no kernel: the profiler lost its records of the GPU. ' +
      'That happens where CUPTI does not suit the driver, or another profiler is attached.',
  ],
];

function explainMissingWork(events: unknown[]): string {
  const known = WHY_NO_WORK.find(([isSign]) => events.filter(isJsonObject).some(isSign));
  return known?.[1] ?? `is a profiler trace that holds no GPU work. ${RECORD_CUDA}`;
}

/** Reads what torch.profiler's export_chrome_trace writes: an object, or a bare list of events. */
export function readTrace(document: unknown, name: string): Trace {
  const fields = isJsonObject(document) ? document : { traceEvents: document };
  if (!isList(fields.traceEvents)) {
    const found = describeValue(fields.traceEvents);
    throw createFileError(name, `is not valid: traceEvents is ${found}, but must be a list.`);
  }
  const events = readEvents(fields.traceEvents, name, isList(document) ? [] : ['traceEvents']);
  if (events.work.length === 0) throw createFileError(name, explainMissingWork(fields.traceEvents));
  return { kind: 'trace', device: readDevice(fields, events.work), ...buildTrace(events) };
}
