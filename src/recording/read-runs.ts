// Finds the runs in a document that is not a trace. The document may be one run, an object that lists runs under
// `results`, or a list of either. Each run is a measurement or an entry of a summary.
import { createFileError, describeValue, formatJsonPath, type JsonPath, shortenQuote } from './file/errors';
import { isJsonObject, isList, type JsonObject } from '../common/json-values';
import { MAX_ENTRIES } from './file/limits';
import { isMeasurement, readMeasurement } from './read-measurement';
import { isSummaryEntry, nameEntries, readSummaryEntry } from './read-summary';
import type { Run } from './run';

const MAX_KEYS_SHOWN = 6;

/** A value that stands where a run belongs. */
interface Entry {
  value: unknown;
  /** The file's name for messages, with the entry's number if the document is a list. */
  fileName: string;
  path: JsonPath;
}

/** Keeps one item more than the limit allows, which is enough to see that a list is too long. */
const cutOverlongList = (list: unknown[]) => list.slice(0, MAX_ENTRIES + 1);

function isRun(value: unknown): value is JsonObject {
  return isJsonObject(value) && (isSummaryEntry(value) || isMeasurement(value));
}

/** Whether the value is a result of `report --json`, which repeats many fields of a measurement. */
function isReportEntry(value: unknown): boolean {
  return isJsonObject(value) && 'kind' in value && 'findings' in value && !('samples' in value);
}

/** The entries under `results`. A run may have a field of its own by that name, which is not taken for them. */
function findResults(value: unknown): unknown[] | undefined {
  if (!isJsonObject(value) || !isList(value.results)) return undefined;
  const isOwnField = isRun(value) && !value.results.some((item) => isRun(item) || isReportEntry(item));
  return isOwnField ? undefined : cutOverlongList(value.results);
}

function listEntries(document: unknown, fileName: string): Entry[] {
  const items = isList(document) ? cutOverlongList(document) : [document];
  return items.flatMap((item, itemIndex): Entry[] => {
    const itemName = isList(document) ? `${fileName} (entry ${itemIndex + 1})` : fileName;
    const results = findResults(item);
    if (!results) return [{ value: item, fileName: itemName, path: [] }];
    return results.map((value, index) => ({ value, fileName: itemName, path: ['results', index] }));
  });
}

export function hasRuns(document: unknown): boolean {
  return listEntries(document, '').some(({ value }) => isRun(value));
}

/**
 * Returns a document of the same shape that holds only the runs, as `change` returns them. A document that holds
 * anything else in a run's place is returned as it is.
 */
export function replaceRuns(document: unknown, change: (runs: JsonObject[]) => object[]): unknown {
  const runs = listEntries(document, '').map(({ value }) => value);
  if (runs.length > MAX_ENTRIES || !runs.every(isRun) || runs.some(isReportEntry)) return document;
  const changedRuns = change(runs).values();
  const takeNextRun = () => changedRuns.next().value;
  function replaceItem(item: unknown): unknown {
    const results = findResults(item);
    return results ? { results: results.map(takeNextRun) } : takeNextRun();
  }
  return isList(document) ? cutOverlongList(document).map(replaceItem) : replaceItem(document);
}

/** Such as "results[2] has the keys a, b". */
function describeUnknownEntry({ value, path }: Entry): string {
  const place = formatJsonPath(path) || 'it';
  if (!isJsonObject(value)) return `${place} is ${describeValue(value)}`;
  const keys = Object.keys(value);
  if (keys.length === 0) return `${place} is an empty object`;
  const shownKeys = keys.slice(0, MAX_KEYS_SHOWN).map(shortenQuote).join(', ');
  return `${place} has the keys ${shownKeys}${keys.length > MAX_KEYS_SHOWN ? ' and others' : ''}`;
}

function requireRunFields(entry: Entry): JsonObject {
  const { value, fileName } = entry;
  if (isReportEntry(value)) {
    throw createFileError(
      fileName,
      'is the output of report --json. Name the file that the report was made from.',
    );
  }
  if (isRun(value)) return value;
  throw createFileError(
    fileName,
    `is not a measurement, a summary or a profiler trace: ${describeUnknownEntry(entry)}. ` +
      'A measurement has version and samples, a summary has cuda_event_span, a trace has traceEvents.',
  );
}

/** Reads every run of a document. It returns at least one, or throws. */
export function readRuns(document: unknown, fileName: string): Run[] {
  const entries = listEntries(document, fileName).map((entry) => ({
    ...entry,
    fields: requireRunFields(entry),
  }));
  if (entries.length === 0) throw createFileError(fileName, 'holds an empty list, and so no measurement.');
  if (entries.length > MAX_ENTRIES) {
    throw createFileError(fileName, `has more than the limit of ${MAX_ENTRIES} entries.`);
  }
  const workloadNames = nameEntries(entries.map(({ fields }) => fields));
  return entries.map((entry, index) =>
    isSummaryEntry(entry.fields)
      ? readSummaryEntry(entry.fields, workloadNames[index] ?? '', entry.fileName, entry.path)
      : readMeasurement(entry.fields, entry.fileName, entry.path),
  );
}
