// Reads one entry of a summary into a `Run`. The format has no names, so the entries are named after their fields.
import { type JsonPath, validateWithSchema } from './file/errors';
import { type JsonObject, normalizeName, removeNulls } from '../common/json-values';
import type { Run } from './run';
import { type SummaryClock, summaryEntrySchema } from './schema/summary';
import type { Statistics } from './statistics';

/** Whether an object is meant as an entry of a summary. It need not be a valid one. */
export function isSummaryEntry(fields: JsonObject): boolean {
  return ['host_submit', 'cuda_event_span', 'wall_completion'].some((key) => key in fields);
}

export function isScalar(value: unknown): boolean {
  return ['string', 'number', 'boolean'].includes(typeof value);
}

/** Such as "1920×1080, type=fp16". */
function formatEntryName(entry: JsonObject, keys: string[]): string {
  const { width, height } = entry;
  const frameSize = typeof width === 'number' && typeof height === 'number' ? [`${width}×${height}`] : [];
  return [...frameSize, ...keys.map((key) => `${key}=${String(entry[key])}`)].join(', ');
}

/**
 * Finds the user's own fields that tell apart entries of one frame size. Fields with few different values are
 * tried first, since they are likely to be settings and not results.
 */
export function findDistinguishingKeys(
  entries: readonly JsonObject[],
  isUsable: (value: unknown, key: string) => boolean,
): string[] {
  const countValues = (key: string) => new Set(entries.map((entry) => entry[key])).size;
  const countNames = (keys: string[]) => new Set(entries.map((entry) => formatEntryName(entry, keys))).size;
  const candidates = Object.keys(entries[0] ?? {})
    .filter((key) => !(key in summaryEntrySchema.shape))
    .filter((key) => entries.every((entry) => isUsable(entry[key], key)))
    .map((key) => ({ key, valueCount: countValues(key) }))
    .sort((a, b) => a.valueCount - b.valueCount || (a.key < b.key ? -1 : 1));
  const chosen: string[] = [];
  for (const { key } of candidates) {
    if (countNames([...chosen, key]) > countNames(chosen)) chosen.push(key);
  }
  return chosen;
}

/** Names each entry after its frame size and, where sizes repeat, after its settings. */
export function nameEntries(entries: readonly JsonObject[]): string[] {
  const keys = findDistinguishingKeys(entries, isScalar);
  return entries.map((entry, index) => normalizeName(formatEntryName(entry, keys)) || `#${index + 1}`);
}

function readClock(clock: SummaryClock): Statistics {
  return { min: clock.min_ms, median: clock.median_ms, p95: clock.p95_ms, max: clock.max_ms };
}

function readOutput(matches: boolean | undefined, sha256: string | undefined): Run['output'] {
  if (matches !== undefined) return { check: matches ? 'matches' : 'differs', sha256 };
  return sha256 === undefined ? undefined : { check: 'none', sha256 };
}

/** `path` is where the entry stands in its file, for messages. */
export function readSummaryEntry(
  fields: JsonObject,
  workloadName: string,
  fileName: string,
  path: JsonPath,
): Run {
  const entry = validateWithSchema(summaryEntrySchema, removeNulls(fields), fileName, path);
  const { width, height, batch_cuda_ms_per_frame: batchMs } = entry;
  return {
    kind: 'run',
    source: 'summary',
    device: {},
    workload: { name: workloadName, size: width && height && width * height },
    warmupRuns: entry.warmup,
    sampleCount: entry.samples,
    submitMs: readClock(entry.host_submit),
    eventMs: readClock(entry.cuda_event_span),
    wallMs: readClock(entry.wall_completion),
    batch: batchMs === undefined ? undefined : { eventMs: batchMs, wallMs: entry.batch_wall_ms_per_frame },
    output: readOutput(entry.output_matches_synchronous_reference, entry.output_sha256),
  };
}
