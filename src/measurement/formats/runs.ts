import type { Run } from '../run';
import { badFile, describeValue, type Path, placeOf, shortened } from './faults';
import { type Fields, isFields, isList } from './fields';
import { MAX_ENTRIES } from './limits';
import { isMeasurement, readMeasurement } from './measurement';
import { isSummaryEntry, nameEntries, readSummaryEntry } from './summary';

const KEYS_SHOWN = 6;

interface Entry {
  value: unknown;
  /** The file's name for messages, with the entry's number if the document is a list. */
  name: string;
  path: Path;
}

function isRun(value: unknown): value is Fields {
  return isFields(value) && (isSummaryEntry(value) || isMeasurement(value));
}

function isReportEntry(value: unknown): boolean {
  return isFields(value) && 'kind' in value && 'findings' in value && !('samples' in value);
}

/** The entries under a summary's `results`. A measurement's own field of that name is not taken for them. */
function resultsOf(value: unknown): unknown[] | undefined {
  if (!isFields(value) || !isList(value.results)) return undefined;
  return !isRun(value) || value.results.some((it) => isRun(it) || isReportEntry(it))
    ? value.results
    : undefined;
}

/** A document is one run, a summary with `results`, or a list of either. */
function entriesOf(document: unknown, fileName: string): Entry[] {
  const listed = isList(document) ? document.slice(0, MAX_ENTRIES + 1) : [document];
  return listed.flatMap((value, index): Entry | Entry[] => {
    const name = isList(document) ? `${fileName} (entry ${index + 1})` : fileName;
    const results = resultsOf(value)?.slice(0, MAX_ENTRIES + 1);
    if (!results) return { value, name, path: [] };
    return results.map((it, at): Entry => ({ value: it, name, path: ['results', at] }));
  });
}

export function holdsRuns(document: unknown): boolean {
  return entriesOf(document, '').some(({ value }) => isRun(value));
}

/** Replaces a document's runs by `change`, and drops all else. A document of another kind is returned as it is. */
export function withEachRun(document: unknown, change: (runs: Fields[]) => object[]): unknown {
  const runs = entriesOf(document, '').map(({ value }) => value);
  if (runs.length > MAX_ENTRIES || !runs.every(isRun) || runs.some(isReportEntry)) return document;
  const changed = change(runs).values();
  const replaced = (value: unknown) => {
    const results = resultsOf(value)?.map(() => changed.next().value);
    return results ? { results } : changed.next().value;
  };
  return isList(document) ? document.slice(0, MAX_ENTRIES + 1).map(replaced) : replaced(document);
}

function describeStranger({ value, path }: Entry): string {
  const place = placeOf(path) || 'it';
  if (!isFields(value)) return `${place} is ${describeValue(value)}`;
  const keys = Object.keys(value);
  if (keys.length === 0) return `${place} is an empty object`;
  const shown = keys.slice(0, KEYS_SHOWN).map(shortened).join(', ');
  return `${place} has the keys ${shown}${keys.length > KEYS_SHOWN ? ' and others' : ''}`;
}

function fieldsOf(entry: Entry): Fields {
  const { value, name } = entry;
  if (isReportEntry(value)) {
    throw badFile(name, 'is the output of report --json. Name the file that the report was made from.');
  }
  if (isRun(value)) return value;
  throw badFile(
    name,
    `is not a measurement, a summary or a profiler trace: ${describeStranger(entry)}. ` +
      'A measurement has version and samples, a summary has cuda_event_span, a trace has traceEvents.',
  );
}

/** Every run of a document that is not a trace. Never empty. */
export function readRuns(document: unknown, fileName: string): Run[] {
  const entries = entriesOf(document, fileName).map((entry) => ({ ...entry, fields: fieldsOf(entry) }));
  if (entries.length === 0) throw badFile(fileName, 'holds an empty list, and so no measurement.');
  if (entries.length > MAX_ENTRIES)
    throw badFile(fileName, `has more than the limit of ${MAX_ENTRIES} entries.`);
  const workloadNames = nameEntries(entries.map(({ fields }) => fields));
  return entries.map(({ fields, name, path }, index) =>
    isSummaryEntry(fields)
      ? readSummaryEntry(fields, workloadNames[index] ?? '', name, path)
      : readMeasurement(fields, name, path),
  );
}
