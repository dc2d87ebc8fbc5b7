import { summarize } from './statistics';
import { computeWorkTotals } from '../analysis/work-totals';
import type { Clock, Run } from './run';
import { createFileError, type JsonPath, formatJsonPath, validateWithSchema } from './file/errors';
import { type JsonObject, isJsonObject, isList, normalizeName, removeNulls } from './file/json-values';
import { MAX_SAMPLES } from './file/limits';
import { measurementSchema } from './schema/measurement';
import { readSavedTimeline } from './schema/timeline';

const MEASUREMENT_KEYS = ['version', 'source', 'measuredAt', 'device', 'workload', 'samples'];
const CLOCKS = ['submitMs', 'eventMs', 'wallMs'];
const READINGS = Object.keys(measurementSchema.shape.telemetry.unwrap().shape);
/** What Python, `date` and databases write: a space for the T, no seconds, an offset without its colon. */
const LOOSE_DATE = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d(?:[.,]\d+)?)? ?(?:Z|UTC|([+-]\d\d):?(\d\d)?)$/i;

export function isMeasurement(fields: JsonObject): boolean {
  return typeof fields.version === 'number' || MEASUREMENT_KEYS.filter((key) => key in fields).length > 1;
}

function normalizeDate(date: unknown): unknown {
  const parts = typeof date === 'string' ? LOOSE_DATE.exec(date.trim()) : null;
  if (!parts) return date;
  const [, day = '', time = '', seconds = ':00', zoneHours = '+00', zoneMinutes = '00'] = parts;
  return `${day}T${time}${seconds.replace(',', '.')}${zoneHours}:${zoneMinutes}`;
}

function normalizeNameField(part: unknown): unknown {
  return isJsonObject(part) && typeof part.name === 'string'
    ? { ...part, name: normalizeName(part.name) }
    : part;
}

/** Runs before the schema, which would check every number first, and whose message lacks the lengths. */
function checkLengths(group: unknown, keys: string[], name: string, path: JsonPath): void {
  const series = keys.flatMap((key) => {
    const list = isJsonObject(group) ? group[key] : undefined;
    return isList(list) ? [{ key, length: list.length }] : [];
  });
  const longest = Math.max(...series.map((it) => it.length));
  const place = formatJsonPath(path);
  if (longest > MAX_SAMPLES) {
    throw createFileError(
      name,
      `has ${longest} values in a list of ${place}, above the limit of ${MAX_SAMPLES}.`,
    );
  }
  if (series.some((it) => it.length !== longest)) {
    const lengths = series.map((it) => `${it.key} has ${it.length}`).join(', ');
    throw createFileError(
      name,
      `is not valid: the lists in ${place} must be of equal length, but ${lengths}.`,
    );
  }
}

function buildClock(samples: number[]): Clock {
  return { ...summarize(samples), samples };
}

/** Reads the format that `measure` writes. */
export function readMeasurement(written: JsonObject, name: string, path: JsonPath): Run {
  if (typeof written.version === 'number' && written.version > 1) {
    throw createFileError(
      name,
      `has format version ${written.version}, and this program reads version 1. ` +
        'If it is a measurement, update gpu-timing-explainer.',
    );
  }
  checkLengths(written.samples, CLOCKS, name, [...path, 'samples']);
  checkLengths(written.samples, ['gpuMs'], name, [...path, 'samples']);
  checkLengths(written.telemetry, READINGS, name, [...path, 'telemetry']);
  const fields = removeNulls(written);
  const tidied = {
    ...fields,
    measuredAt: normalizeDate(fields.measuredAt),
    device: normalizeNameField(fields.device),
    workload: normalizeNameField(fields.workload),
  };
  const { samples, timeline, ...facts } = validateWithSchema(measurementSchema, tidied, name, path);
  const kernels = timeline && computeWorkTotals(timeline.totals).kernels;
  return {
    kind: 'run',
    kernels: kernels && { count: kernels.count, sumMs: kernels.sumMs },
    ...facts,
    measuredAt: new Date(facts.measuredAt).toISOString(),
    sampleCount: samples.eventMs.length,
    submitMs: buildClock(samples.submitMs),
    eventMs: buildClock(samples.eventMs),
    wallMs: buildClock(samples.wallMs),
    gpuMs: samples.gpuMs && buildClock(samples.gpuMs),
    timeline: timeline && readSavedTimeline(timeline),
  };
}
