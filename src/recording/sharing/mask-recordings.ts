// A file may hold secrets: in an older probe's lines and errors, or in fields of its own. The terminal shows it
// whole. All that is made to be shared (a film, its post and props, a page) is made from what this lets through.
import * as z from 'zod';
import type { Run } from '../run';
import type { Trace } from '../timeline';
import { isJsonObject, isList } from '../file/json-values';
import { NameMasker } from './name-masker';
import { measurementSchema } from '../schema/measurement';
import { readRecordings } from '../read';
import { replaceRuns } from '../read-runs';
import { savedStepSchema } from '../trace/saved-step';
import { maskStrings } from './mask-strings';
import { isSummaryEntry, pickShareableSettings, summaryEntrySchema } from '../read-summary';

/** Stands in for a list or an object where none belongs, so that the reader can still name the fault. */
const emptied = (value: unknown) => (isList(value) ? [] : isJsonObject(value) ? {} : value);

/** Drops the fields that `schema` lacks. It checks nothing, and does not walk through a list of numbers. */
function knownPart(schema: z.core.$ZodType, value: unknown): unknown {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable)
    return knownPart(schema.unwrap(), value);
  if (schema instanceof z.ZodPipe) return knownPart(schema.in, value);
  if (schema instanceof z.ZodArray && isList(value))
    return typeof value[0] === 'number' ? value : value.map((item) => knownPart(schema.element, item));
  if (!(schema instanceof z.ZodObject && isJsonObject(value))) return emptied(value);
  const shape: Record<string, z.core.$ZodType> = schema.shape;
  return Object.fromEntries(
    Object.entries(shape).flatMap(([key, part]) =>
      key in value ? [[key, knownPart(part, value[key])]] : [],
    ),
  );
}

const shareablePart = (schema: z.ZodType, value: unknown, hidden: NameMasker) =>
  maskStrings(knownPart(schema, value) as object, hidden);

/** What may be shared of measurements, summaries or a saved step. Anything else is left for its reader to refuse. */
export function maskDocument<Document>(document: Document, hidden = new NameMasker()): Document {
  if (isJsonObject(document) && 'traceStep' in document)
    return shareablePart(savedStepSchema, document, hidden) as Document;
  return replaceRuns(document, (runs) => {
    const settings = pickShareableSettings(runs);
    return runs.map((run, at) =>
      isSummaryEntry(run)
        ? { ...shareablePart(summaryEntrySchema, run, hidden), ...settings[at] }
        : shareablePart(measurementSchema, run, hidden),
    );
  }) as Document;
}

/** As `shareableDocument`, for recordings that are already read, so that a large file is not read twice. */
export function maskRecordings(
  recordings: (Run | Trace)[],
  document: unknown,
  gpuName?: string,
  hidden = new NameMasker(),
): (Run | Trace)[] {
  // A summary's entries are named after fields that only the document has.
  return recordings.some((it) => it.kind === 'run' && it.source === 'summary')
    ? readRecordings(maskDocument(document, hidden), '', gpuName)
    : maskStrings(recordings, hidden);
}
