// The entry to this folder. It reads what torch.profiler's export_chrome_trace writes into a `Trace`.
import { distinct } from '../../common/collections';
import { createFileError, describeValue } from '../file/errors';
import { isJsonObject, isList, type JsonObject, normalizeName } from '../../common/json-values';
import type { Trace } from '../timeline';
import { buildTrace } from './build-trace';
import { readEvents, readId, type WorkEvent } from './events';

/** The keys under which different releases of the profiler list the GPUs. */
const DEVICE_KEYS = ['deviceProperties', 'computeProperties', 'devices'];
const HOW_TO_RECORD = 'Record it with torch.profiler.profile and ProfilerActivity.CUDA among the activities.';

/** A trace is an object with `traceEvents`, or a bare list of events. */
export function isTrace(document: unknown): boolean {
  if (isList(document)) return document.some((event) => isJsonObject(event) && 'ph' in event);
  return isJsonObject(document) && 'traceEvents' in document;
}

function listGpuNames(gpus: JsonObject[]): string[] {
  return distinct(gpus.flatMap(({ name }) => (typeof name === 'string' ? normalizeName(name) : [])));
}

/** A trace lists every GPU of the machine, idle ones too. The one to describe is the one that did the work. */
function readDevice(trace: JsonObject, work: WorkEvent[]): Trace['device'] {
  const gpus = (DEVICE_KEYS.map((key) => trace[key]).find(isList) ?? []).filter(isJsonObject);
  const usedIds = new Set<string | undefined>(work.map((event) => event.device));
  const usedGpus = gpus.filter(({ id }) => usedIds.has(readId(id)));
  // The list may number the GPUs differently than the kernels do. That does not matter if all have one name.
  const allNames = listGpuNames(gpus);
  const onlyName = allNames.length === 1 ? allNames[0] : undefined;
  const name = listGpuNames(usedGpus).join(', ') || onlyName || undefined;
  const gpu = usedGpus[0] ?? gpus[0] ?? {};
  const major = readId(gpu.computeMajor ?? gpu.major);
  const minor = readId(gpu.computeMinor ?? gpu.minor) ?? '0';
  return { name, capability: major && `${major}.${minor}` };
}

/** Says why a trace holds no GPU work. The text goes on from the file's name. */
function explainMissingWork(traceEvents: unknown[]): string {
  const events = traceEvents.filter(isJsonObject);
  if (events.some(({ pid }) => pid === 'CUDA functions')) {
    return `is a trace of the legacy autograd profiler, which times operators and not kernels. ${HOW_TO_RECORD}`;
  }
  if (events.some(({ cat }) => cat === 'cuda_profiler_range')) {
    return (
      "is a trace of CUPTI's range profiler, which holds hardware counters and no true times. " +
      'Record it with torch.profiler and no profiler_metrics in its experimental_config.'
    );
  }
  if (events.some(({ name }) => typeof name === 'string' && name.includes('LaunchKernel'))) {
    return (
      'is a profiler trace that holds the launches of kernels, but no kernel: the profiler lost its records of the GPU. ' +
      'That happens where CUPTI does not suit the driver, or another profiler is attached.'
    );
  }
  return `is a profiler trace that holds no GPU work. ${HOW_TO_RECORD}`;
}

export function readTrace(document: unknown, fileName: string): Trace {
  const trace = isJsonObject(document) ? document : { traceEvents: document };
  if (!isList(trace.traceEvents)) {
    const found = describeValue(trace.traceEvents);
    throw createFileError(fileName, `is not valid: traceEvents is ${found}, but must be a list.`);
  }
  const events = readEvents(trace.traceEvents, fileName, isList(document) ? [] : ['traceEvents']);
  if (events.work.length === 0) throw createFileError(fileName, explainMissingWork(trace.traceEvents));
  return { kind: 'trace', device: readDevice(trace, events.work), ...buildTrace(events) };
}
