import { summarize } from '../analysis/statistics';
import { workTotalsOf } from '../analysis/work-totals';
import type { Clock, Run } from '../run';
import { badFile, type Path, placeOf, validate } from './faults';
import { type Fields, isFields, isList, tidyName, withoutNulls } from './fields';
import { MAX_SAMPLES } from './limits';
import { measurementV1 } from './measurement-v1';
import { timelineOf } from './saved-timeline';

const TELLTALE_KEYS = ['version', 'source', 'measuredAt', 'device', 'workload', 'samples'];
const CLOCKS = ['submitMs', 'eventMs', 'wallMs'];
const READINGS = Object.keys(measurementV1.shape.telemetry.unwrap().shape);
/** What Python, `date` and databases write: a space for the T, no seconds, an offset without its colon. */
const LOOSE_DATE = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d(?:[.,]\d+)?)? ?(?:Z|UTC|([+-]\d\d):?(\d\d)?)$/i;

export function isMeasurement(fields: Fields): boolean {
  return typeof fields.version === 'number' || TELLTALE_KEYS.filter((key) => key in fields).length > 1;
}

function strictDate(date: unknown): unknown {
  const parts = typeof date === 'string' ? LOOSE_DATE.exec(date.trim()) : null;
  if (!parts) return date;
  const [, day = '', time = '', seconds = ':00', zoneHours = '+00', zoneMinutes = '00'] = parts;
  return `${day}T${time}${seconds.replace(',', '.')}${zoneHours}:${zoneMinutes}`;
}

function withTidyName(part: unknown): unknown {
  return isFields(part) && typeof part.name === 'string' ? { ...part, name: tidyName(part.name) } : part;
}

/** Runs before the schema, which would check every number first, and whose message lacks the lengths. */
function checkLengths(group: unknown, keys: string[], name: string, path: Path): void {
  const series = keys.flatMap((key) => {
    const list = isFields(group) ? group[key] : undefined;
    return isList(list) ? [{ key, length: list.length }] : [];
  });
  const longest = Math.max(...series.map((it) => it.length));
  const place = placeOf(path);
  if (longest > MAX_SAMPLES) {
    throw badFile(name, `has ${longest} values in a list of ${place}, above the limit of ${MAX_SAMPLES}.`);
  }
  if (series.some((it) => it.length !== longest)) {
    const lengths = series.map((it) => `${it.key} has ${it.length}`).join(', ');
    throw badFile(name, `is not valid: the lists in ${place} must be of equal length, but ${lengths}.`);
  }
}

function clockOf(samples: number[]): Clock {
  return { ...summarize(samples), samples };
}

/** Reads the format that `measure` writes. */
export function readMeasurement(written: Fields, name: string, path: Path): Run {
  if (typeof written.version === 'number' && written.version > 1) {
    throw badFile(
      name,
      `has format version ${written.version}, and this program reads version 1. ` +
        'If it is a measurement, update gpu-timing-explainer.',
    );
  }
  checkLengths(written.samples, CLOCKS, name, [...path, 'samples']);
  checkLengths(written.samples, ['gpuMs'], name, [...path, 'samples']);
  checkLengths(written.telemetry, READINGS, name, [...path, 'telemetry']);
  const fields = withoutNulls(written);
  const tidied = {
    ...fields,
    measuredAt: strictDate(fields.measuredAt),
    device: withTidyName(fields.device),
    workload: withTidyName(fields.workload),
  };
  const { samples, timeline, ...facts } = validate(measurementV1, tidied, name, path);
  const kernels = timeline && workTotalsOf(timeline.totals).kernels;
  return {
    kind: 'run',
    kernels: kernels && { count: kernels.count, sumMs: kernels.sumMs },
    ...facts,
    measuredAt: new Date(facts.measuredAt).toISOString(),
    sampleCount: samples.eventMs.length,
    submitMs: clockOf(samples.submitMs),
    eventMs: clockOf(samples.eventMs),
    wallMs: clockOf(samples.wallMs),
    gpuMs: samples.gpuMs && clockOf(samples.gpuMs),
    timeline: timeline && timelineOf(timeline),
  };
}
