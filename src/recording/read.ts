// The entry to this folder. It reads a file in two steps:
//
// 1. `decodeDocument` turns the file's bytes into a document, which is its JSON value, not yet validated.
// 2. `readRecordings` turns a document into recordings: one `Trace`, or one `Run` or more.
//
// A props file holds documents, so a video starts at the second step. Throughout this folder, `fileName` is what
// error messages call the file.
import { toPlainText } from '../common/plain-text';
import { ExpectedError } from '../common/errors';
import { formatDuration } from '../common/units';
import { decodeText, decompress } from './file/bytes';
import { createFileError } from './file/errors';
import { isJsonObject, normalizeName } from '../common/json-values';
import { type OnRepeatedKey, parseJson } from './file/parse-json';
import { formatLineAndColumn } from './file/syntax-errors';
import { hasRuns, readRuns } from './read-runs';
import type { Recording, Run } from './run';
import { isTrace, readTrace } from './trace/read-trace';

/** How Nsight's files start. Users try them, and need to hear what to record instead. */
const NSIGHT_FILES = [
  { start: 'SQLite format 3', description: 'an SQLite database, such as Nsight Systems exports' },
  { start: 'NVIDIA Tegra Profiler Report', description: 'an Nsight Systems report' },
  { start: 'NVR\0', description: 'an Nsight Compute report' },
];
const USE_A_TRACE = 'That cannot be read: run measure, or export a trace from torch.profiler.';

/** Refuses a file in another encoding, such as Windows-1251. Guessing the encoding could garble its names. */
function checkEncoding(bytes: Uint8Array, text: string, fileName: string): void {
  // The decoder puts U+FFFD in place of an invalid byte, but a valid file may hold that character too.
  const replacedAt = text.indexOf('\ufffd');
  if (replacedAt < 0) return;
  try {
    decodeText(bytes, true);
  } catch {
    const place = formatLineAndColumn(text, replacedAt);
    throw createFileError(fileName, `is not valid UTF-8 or UTF-16 at ${place}. Save it as UTF-8.`);
  }
}

/** Turns the bytes of a file, which may be gzipped, into one JSON value. */
export async function decodeDocument(
  file: Uint8Array,
  fileName: string,
  onRepeatedKey?: OnRepeatedKey,
): Promise<unknown> {
  const bytes = await decompress(file, fileName);
  const text = decodeText(bytes);
  const nsightFile = NSIGHT_FILES.find(({ start }) => text.startsWith(start));
  if (nsightFile) throw createFileError(fileName, `is ${nsightFile.description}. ${USE_A_TRACE}`);
  const document = parseJson(text, fileName, onRepeatedKey);
  // The profiler itself may write invalid bytes into a trace's names.
  if (!isTrace(document)) checkEncoding(bytes, text, fileName);
  // Python's json.dump(json.dumps(data)) wraps the whole document in a string.
  const isWrapped = typeof document === 'string' && /^\s*[{[]/.test(document);
  return isWrapped ? parseJson(document, fileName) : document;
}

/** Whether a document is meant as a recording, and not as props. It need not be a valid one. */
export function isRecordingDocument(document: unknown): boolean {
  if (isJsonObject(document) && ('samples' in document || 'results' in document)) return true;
  return isTrace(document) || hasRuns(document);
}

function fillInGpuName<Kind extends Recording>(recording: Kind, gpuName = ''): Kind {
  const name = recording.device.name ?? normalizeName(gpuName);
  return name ? { ...recording, device: { ...recording.device, name } } : recording;
}

/** Reads all that a document holds. `gpuName` is used where the file names no GPU. */
export function readRecordings(document: unknown, fileName: string, gpuName?: string): Recording[] {
  const recordings = isTrace(document) ? [readTrace(document, fileName)] : readRuns(document, fileName);
  return recordings.map((recording) => fillInGpuName(recording, gpuName));
}

/** The error for a file with several runs and no choice among them, or for a choice that the file lacks. */
function createEntryError(runs: Run[], fileName: string, entry?: number): ExpectedError {
  const holds = runs.length === 1 ? 'holds one measurement only' : `holds ${runs.length} measurements`;
  const lacks = entry === undefined ? '' : `, so there is no entry ${entry}`;
  const choices = runs.map(
    (run, index) => `  ${index + 1}: ${run.workload.name}, ${formatDuration(run.eventMs.median)}`,
  );
  const lines = [
    `${fileName} ${holds}${lacks}. Choose a number with --entry or the "entry" prop:`,
    ...choices,
  ];
  return new ExpectedError(lines.map(toPlainText).join('\n'));
}

interface RunChoice {
  /** Which run to take from a file that holds several, counted from 1. */
  entry?: number;
  /** This name is used where the file names no GPU. */
  gpuName?: string;
}

/** Reads the one run of a document that a video shows. */
export function chooseRun(document: unknown, fileName: string, { entry, gpuName }: RunChoice = {}): Run {
  if (isTrace(document)) {
    throw createFileError(
      fileName,
      'is a profiler trace. A trace holds no CUDA event timing, and the profiler inflates its times, so it ' +
        'cannot be set beside another. By itself, it makes the profile film.',
    );
  }
  const runs = readRuns(document, fileName);
  const chosen = runs[(entry ?? 1) - 1];
  if (!chosen || (entry === undefined && runs.length > 1)) throw createEntryError(runs, fileName, entry);
  return fillInGpuName(chosen, gpuName);
}
