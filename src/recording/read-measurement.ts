// Reads the format that `measure` writes into a `Run`. People also write it by hand or from their own scripts, so
// harmless slips, such as a null or a loosely written date, are accepted.
import { createFileError, formatJsonPath, type JsonPath, validateWithSchema } from './file/errors';
import { isJsonObject, isList, type JsonObject, normalizeName, removeNulls } from '../common/json-values';
import { MAX_SAMPLES } from './file/limits';
import { readLineCosts } from './read-lines';
import { readSavedTimeline } from './read-timeline';
import type { Clock, Run } from './run';
import { type Measurement, measurementSchema } from './schema/measurement';
import { summarize } from './statistics';
import { sumWorkTotals, US_PER_MS, type WorkTotal } from './timeline';
import { upgradeMeasurement } from './upgrade';

const REQUIRED_KEYS = ['version', 'source', 'measuredAt', 'device', 'workload', 'samples'];
const TELEMETRY_KEYS = Object.keys(measurementSchema.shape.telemetry.unwrap().shape);
/** Dates as Python, `date` and databases write them: with a space for the T, no seconds, or a zone like +0300. */
const LOOSE_DATE = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d(?:[.,]\d+)?)? ?(?:Z|UTC|([+-]\d\d):?(\d\d)?)$/i;

/** Whether an object is meant as a measurement. It need not be a valid one. */
export function isMeasurement(fields: JsonObject): boolean {
  return typeof fields.version === 'number' || REQUIRED_KEYS.filter((key) => key in fields).length > 1;
}

function normalizeDate(date: unknown): unknown {
  const parts = typeof date === 'string' ? LOOSE_DATE.exec(date.trim()) : null;
  if (!parts) return date;
  const [, day = '', time = '', seconds = ':00', zoneHours = '+00', zoneMinutes = '00'] = parts;
  return `${day}T${time}${seconds.replace(',', '.')}${zoneHours}:${zoneMinutes}`;
}

function normalizeNameField(owner: unknown): unknown {
  if (!isJsonObject(owner) || typeof owner.name !== 'string') return owner;
  return { ...owner, name: normalizeName(owner.name) };
}

function normalizeMeasurement(written: JsonObject): JsonObject {
  const fields = removeNulls(written);
  return {
    ...fields,
    measuredAt: normalizeDate(fields.measuredAt),
    device: normalizeNameField(fields.device),
    workload: normalizeNameField(fields.workload),
  };
}

/**
 * Refuses lists that are too long, or that differ in length. It runs before the schema does, because the schema
 * would check every number first, and its message would lack the lengths.
 */
function checkLengths(owner: unknown, keys: string[], fileName: string, path: JsonPath): void {
  const lists = keys.flatMap((key) => {
    const list = isJsonObject(owner) ? owner[key] : undefined;
    return isList(list) ? [{ key, length: list.length }] : [];
  });
  const longest = Math.max(...lists.map((list) => list.length));
  const place = formatJsonPath(path);
  if (longest > MAX_SAMPLES) {
    throw createFileError(
      fileName,
      `has ${longest} values in a list of ${place}, above the limit of ${MAX_SAMPLES}.`,
    );
  }
  if (lists.some((list) => list.length !== longest)) {
    const lengths = lists.map(({ key, length }) => `${key} has ${length}`).join(', ');
    throw createFileError(
      fileName,
      `is not valid: the lists in ${place} must be of equal length, but ${lengths}.`,
    );
  }
}

function buildClock(samples: number[]): Clock {
  return { ...summarize(samples), samples };
}

/** Stands in for `kernels` in a file that has only the timeline. */
function sumKernels(totals: WorkTotal[]): Measurement['kernels'] {
  const { count, sumUs } = sumWorkTotals(totals.filter((total) => total.kind === 'kernel'));
  return { count, sumMs: sumUs / US_PER_MS };
}

/** `path` is where the measurement stands in its file, for messages. */
export function readMeasurement(written: JsonObject, fileName: string, path: JsonPath): Run {
  if (typeof written.version === 'number' && written.version > 1) {
    throw createFileError(
      fileName,
      `has format version ${written.version}, and this program reads version 1. ` +
        'If it is a measurement, update gpu-timing-explainer.',
    );
  }
  checkLengths(written.samples, ['submitMs', 'eventMs', 'wallMs'], fileName, [...path, 'samples']);
  for (const clock of ['gpuMs', 'freeMs'])
    checkLengths(written.samples, [clock], fileName, [...path, 'samples']);
  checkLengths(written.telemetry, TELEMETRY_KEYS, fileName, [...path, 'telemetry']);
  const upgraded = upgradeMeasurement(normalizeMeasurement(written));
  const { samples, timeline, ...facts } = validateWithSchema(measurementSchema, upgraded, fileName, path);
  const submitMs = buildClock(samples.submitMs);
  return {
    kind: 'run',
    kernels: timeline && sumKernels(timeline.totals),
    ...facts,
    measuredAt: new Date(facts.measuredAt).toISOString(),
    sampleCount: samples.eventMs.length,
    lineCosts: readLineCosts(facts, submitMs.median),
    submitMs,
    eventMs: buildClock(samples.eventMs),
    wallMs: buildClock(samples.wallMs),
    gpuMs: samples.gpuMs && buildClock(samples.gpuMs),
    freeMs: samples.freeMs && buildClock(samples.freeMs),
    timeline: timeline && readSavedTimeline(timeline),
  };
}
