import { ExpectedError } from '../common/errors';
import { toPlainText } from '../common/plain-text';
import type { Run } from './run';
import type { Trace } from './timeline';
import { formatDuration } from '../common/units';
import { decodeText, decompress } from './file/bytes';
import { createFileError } from './file/errors';
import { isJsonObject, normalizeName } from './file/json-values';
import { formatLineAndColumn, type OnRepeatedKey, parseJson } from './file/parse-json';
import { isTrace, readTrace } from './trace/read-trace';
import { hasRuns, readRuns } from './read-runs';

const NSIGHT_FILES: [start: string, kind: string][] = [
  ['SQLite format 3', 'an SQLite database, such as Nsight Systems exports'],
  ['NVIDIA Tegra Profiler Report', 'an Nsight Systems report'],
  ['NVR\0', 'an Nsight Compute report'],
];
const USE_A_TRACE = 'That cannot be read: run measure, or export a trace from torch.profiler.';

interface RunChoice {
  /** Which configuration of a summary file, counted from 1. */
  entry?: number;
  /** Stands in where the file names no GPU. */
  gpuName?: string;
}

/** A file's bytes as one JSON value. `name` is how messages call the file. */
export async function decodeDocument(
  file: Uint8Array,
  name: string,
  onRepeatedKey?: OnRepeatedKey,
): Promise<unknown> {
  const bytes = await decompress(file, name);
  const text = decodeText(bytes);
  const nsight = NSIGHT_FILES.find(([start]) => text.startsWith(start));
  if (nsight) throw createFileError(name, `is ${nsight[1]}. ${USE_A_TRACE}`);
  const document = parseJson(text, name, onRepeatedKey);
  const strayAt = text.indexOf('\ufffd');
  try {
    // A trace may hold invalid bytes in its names. In any other file they mean an encoding that is not guessed.
    if (strayAt >= 0 && !isTrace(document)) decodeText(bytes, true);
  } catch {
    throw createFileError(
      name,
      `is not valid UTF-8 or UTF-16 at ${formatLineAndColumn(text, strayAt)}. Save it as UTF-8.`,
    );
  }
  // Python's json.dump(json.dumps(data)) wraps the whole document in a string.
  return typeof document === 'string' && /^\s*[{[]/.test(document) ? parseJson(document, name) : document;
}

/** Whether a document has the telltale keys of a format, be it valid or not. */
export function isRecordingDocument(document: unknown): boolean {
  if (isJsonObject(document) && ('samples' in document || 'results' in document)) return true;
  return isTrace(document) || hasRuns(document);
}

function fillInGpuName<T extends Run | Trace>(recording: T, gpuName = ''): T {
  const name = recording.device.name ?? normalizeName(gpuName);
  return name ? { ...recording, device: { ...recording.device, name } } : recording;
}

/** All that a document holds: one trace, or one run or more. */
export function readRecordings(document: unknown, name: string, gpuName?: string): (Run | Trace)[] {
  const recordings = isTrace(document) ? [readTrace(document, name)] : readRuns(document, name);
  return recordings.map((recording) => fillInGpuName(recording, gpuName));
}

/** The one run of a document that a video can show. */
export function chooseRun(document: unknown, name: string, { entry, gpuName }: RunChoice = {}): Run {
  if (isTrace(document)) {
    throw createFileError(
      name,
      'is a profiler trace. A trace holds no CUDA event timing, and the profiler inflates its times, so it ' +
        'cannot be set beside another. By itself, it makes the profile film.',
    );
  }
  const runs = readRuns(document, name);
  const chosen = entry === undefined && runs.length > 1 ? undefined : runs[(entry ?? 1) - 1];
  if (chosen) return fillInGpuName(chosen, gpuName);
  const holds = runs.length === 1 ? 'holds one measurement only' : `holds ${runs.length} measurements`;
  const lines = [
    `${name} ${holds}${entry === undefined ? '' : `, so there is no entry ${entry}`}. ` +
      'Choose a number with --entry or the "entry" prop:',
    ...runs.map(
      (run, index) => `  ${index + 1}: ${run.workload.name}, ${formatDuration(run.eventMs.median)}`,
    ),
  ];
  throw new ExpectedError(lines.map(toPlainText).join('\n'));
}
