import type { Run } from './run';
import { createFileError, describeValue, type JsonPath, formatJsonPath, shortenQuote } from './file/errors';
import { type JsonObject, isJsonObject, isList } from './file/json-values';
import { MAX_ENTRIES } from './file/limits';
import { isMeasurement, readMeasurement } from './read-measurement';
import { isSummaryEntry, nameEntries, readSummaryEntry } from './read-summary';

const KEYS_SHOWN = 6;

interface Entry {
  value: unknown;
  /** The file's name for messages, with the entry's number if the document is a list. */
  name: string;
  path: JsonPath;
}

function isRun(value: unknown): value is JsonObject {
  return isJsonObject(value) && (isSummaryEntry(value) || isMeasurement(value));
}

function isReportEntry(value: unknown): boolean {
  return isJsonObject(value) && 'kind' in value && 'findings' in value && !('samples' in value);
}

/** The entries under a summary's `results`. A measurement's own field of that name is not taken for them. */
function findResults(value: unknown): unknown[] | undefined {
  if (!isJsonObject(value) || !isList(value.results)) return undefined;
  return !isRun(value) || value.results.some((it) => isRun(it) || isReportEntry(it))
    ? value.results
    : undefined;
}

/** A document is one run, a summary with `results`, or a list of either. */
function listEntries(document: unknown, fileName: string): Entry[] {
  const listed = isList(document) ? document.slice(0, MAX_ENTRIES + 1) : [document];
  return listed.flatMap((value, index): Entry | Entry[] => {
    const name = isList(document) ? `${fileName} (entry ${index + 1})` : fileName;
    const results = findResults(value)?.slice(0, MAX_ENTRIES + 1);
    if (!results) return { value, name, path: [] };
    return results.map((it, at): Entry => ({ value: it, name, path: ['results', at] }));
  });
}

export function hasRuns(document: unknown): boolean {
  return listEntries(document, '').some(({ value }) => isRun(value));
}

/** Replaces a document's runs by `change`, and drops all else. A document of another kind is returned as it is. */
export function replaceRuns(document: unknown, change: (runs: JsonObject[]) => object[]): unknown {
  const runs = listEntries(document, '').map(({ value }) => value);
  if (runs.length > MAX_ENTRIES || !runs.every(isRun) || runs.some(isReportEntry)) return document;
  const changed = change(runs).values();
  const replaced = (value: unknown) => {
    const results = findResults(value)?.map(() => changed.next().value);
    return results ? { results } : changed.next().value;
  };
  return isList(document) ? document.slice(0, MAX_ENTRIES + 1).map(replaced) : replaced(document);
}

function describeUnknownEntry({ value, path }: Entry): string {
  const place = formatJsonPath(path) || 'it';
  if (!isJsonObject(value)) return `${place} is ${describeValue(value)}`;
  const keys = Object.keys(value);
  if (keys.length === 0) return `${place} is an empty object`;
  const shown = keys.slice(0, KEYS_SHOWN).map(shortenQuote).join(', ');
  return `${place} has the keys ${shown}${keys.length > KEYS_SHOWN ? ' and others' : ''}`;
}

function requireRunFields(entry: Entry): JsonObject {
  const { value, name } = entry;
  if (isReportEntry(value)) {
    throw createFileError(
      name,
      'is the output of report --json. Name the file that the report was made from.',
    );
  }
  if (isRun(value)) return value;
  throw createFileError(
    name,
    `is not a measurement, a summary or a profiler trace: ${describeUnknownEntry(entry)}. ` +
      'A measurement has version and samples, a summary has cuda_event_span, a trace has traceEvents.',
  );
}

/** Every run of a document that is not a trace. Never empty. */
export function readRuns(document: unknown, fileName: string): Run[] {
  const entries = listEntries(document, fileName).map((entry) => ({
    ...entry,
    fields: requireRunFields(entry),
  }));
  if (entries.length === 0) throw createFileError(fileName, 'holds an empty list, and so no measurement.');
  if (entries.length > MAX_ENTRIES)
    throw createFileError(fileName, `has more than the limit of ${MAX_ENTRIES} entries.`);
  const workloadNames = nameEntries(entries.map(({ fields }) => fields));
  return entries.map(({ fields, name, path }, index) =>
    isSummaryEntry(fields)
      ? readSummaryEntry(fields, workloadNames[index] ?? '', name, path)
      : readMeasurement(fields, name, path),
  );
}
