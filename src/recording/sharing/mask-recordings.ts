// The entry to this folder. A file may hold secrets: in the lines and errors that an older probe recorded, in a
// trace's labels, or in fields of the user's own. The terminal shows a file whole. Everything that is made to be
// shared (a video, its post, its props and a page) is made from what these functions let through.
import type * as z from 'zod';
import { isJsonObject, isList, type JsonObject } from '../../common/json-values';
import { readRecordings } from '../read';
import { replaceRuns } from '../read-runs';
import { isSummaryEntry } from '../read-summary';
import type { Recording } from '../run';
import { measurementSchema } from '../schema/measurement';
import { summaryEntrySchema } from '../schema/summary';
import { savedStepSchema } from '../schema/trace-step';
import { upgradeMeasurement } from '../upgrade';
import { mapValues } from '../../common/collections';
import { dropUndeclaredFields, listStringKinds } from './declared-fields';
import { createMaskingRules, type MaskingRules, maskStrings } from './mask-strings';
import { maskTrace } from './mask-trace';
import { NameMasker } from './name-masker';
import { pickShareableSettings } from './summary-settings';

/** Keeps only the fields that the schema declares, and masks each string by its declared kind. */
export function maskBySchema(schema: z.ZodObject, fields: JsonObject, rules: MaskingRules): JsonObject {
  const kinds = listStringKinds(schema, schema.meta()?.id ?? 'The schema');
  return maskStrings(dropUndeclaredFields(schema, fields), kinds, rules) as JsonObject;
}

/** Drops the text of a line's callers, except for the nearest one that reads differently, which the video shows. */
function dropUnshownCallerText(line: unknown): unknown {
  if (!isJsonObject(line) || !isList(line.callers)) return line;
  const shown = line.callers.find(
    (caller) => isJsonObject(caller) && caller.text && caller.text !== line.text,
  );
  const callers = line.callers.map((caller) =>
    isJsonObject(caller) && caller !== shown ? { ...caller, text: undefined } : caller,
  );
  return { ...line, callers };
}

function maskMeasurement(measurement: JsonObject, masker: NameMasker): JsonObject {
  const rules = createMaskingRules(masker, measurement.timeline);
  const masked = maskBySchema(measurementSchema, upgradeMeasurement(measurement), rules);
  if (!isJsonObject(masked.cpuLines)) return masked;
  const cpuLines = mapValues(masked.cpuLines, (lines) =>
    isList(lines) ? lines.map(dropUnshownCallerText) : lines,
  );
  return { ...masked, cpuLines };
}

function maskSavedStep(document: JsonObject, masker: NameMasker): JsonObject {
  const timeline = isJsonObject(document.traceStep) && document.traceStep.timeline;
  const rules = { ...createMaskingRules(masker, timeline), 'layer path': masker.maskSavedLayerPath };
  return maskBySchema(savedStepSchema, document, rules);
}

function maskRuns(runs: JsonObject[], masker: NameMasker): JsonObject[] {
  const settings = pickShareableSettings(runs);
  return runs.map((run, index) =>
    isSummaryEntry(run)
      ? { ...maskBySchema(summaryEntrySchema, run, createMaskingRules(masker)), ...settings[index] }
      : maskMeasurement(run, masker),
  );
}

/**
 * Returns what may be shared of a document that holds measurements, a summary or a saved trace step. Any other
 * document is returned as it is, so that its reader can refuse it.
 */
export function maskDocument<Document>(document: Document, masker = new NameMasker()): Document {
  const isSavedStep = isJsonObject(document) && 'traceStep' in document;
  if (isSavedStep) return maskSavedStep(document, masker) as Document;
  return replaceRuns(document, (runs) => maskRuns(runs, masker)) as Document;
}

/**
 * Returns what may be shared of the recordings that were read from `document`. Runs are read again from the masked
 * document. A trace is too large to read twice, so it is masked as it is.
 */
export function maskRecordings(
  recordings: Recording[],
  document: unknown,
  gpuName?: string,
  masker = new NameMasker(),
): Recording[] {
  const [first] = recordings;
  if (first?.kind === 'trace') return [maskTrace(first, masker)];
  return readRecordings(maskDocument(document, masker), '', gpuName);
}
