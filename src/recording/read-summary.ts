import * as z from 'zod';
import type { Run } from './run';
import { type JsonPath, validateWithSchema } from './file/errors';
import { type JsonObject, normalizeName, removeNulls } from './file/json-values';
import { findPrivateText } from './sharing/private-text';

const milliseconds = z.number().nonnegative();

const clock = z
  .object({ min_ms: milliseconds, median_ms: milliseconds, p95_ms: milliseconds, max_ms: milliseconds })
  .refine((it) => it.min_ms <= it.median_ms && it.median_ms <= it.p95_ms && it.p95_ms <= it.max_ms, {
    error: 'min_ms, median_ms, p95_ms and max_ms must ascend',
    when: ({ issues }) => issues.length === 0,
  })
  .transform((it) => ({ min: it.min_ms, median: it.median_ms, p95: it.p95_ms, max: it.max_ms }));

export const summaryEntrySchema = z.object({
  width: z.number().positive().optional(),
  height: z.number().positive().optional(),
  samples: z.number().int().positive().optional(),
  warmup: z.number().int().nonnegative().optional(),
  host_submit: clock,
  cuda_event_span: clock,
  wall_completion: clock,
  batch_cuda_ms_per_frame: milliseconds.optional(),
  batch_wall_ms_per_frame: milliseconds.optional(),
  output_matches_synchronous_reference: z.boolean().optional(),
  output_sha256: z.string().optional(),
});

export function isSummaryEntry(fields: JsonObject): boolean {
  return ['host_submit', 'cuda_event_span', 'wall_completion'].some((key) => key in fields);
}

function formatFrameSize({ width, height }: JsonObject): string[] {
  return typeof width === 'number' && typeof height === 'number' ? [`${width}×${height}`] : [];
}

function isScalar(value: unknown): boolean {
  return ['string', 'number', 'boolean'].includes(typeof value);
}

const formatEntryName = (entry: JsonObject, keys: string[]) =>
  [...formatFrameSize(entry), ...keys.map((key) => `${key}=${String(entry[key])}`)].join(', ');

/** The extra fields that tell apart entries of one frame size. Only those that every entry has are used. */
function findDistinguishingKeys(
  entries: readonly JsonObject[],
  isUsable: (value: unknown, key: string) => boolean,
): string[] {
  const distinct = (valueOf: (entry: JsonObject) => unknown): number => new Set(entries.map(valueOf)).size;
  const namesWith = (keys: string[]) => distinct((entry) => formatEntryName(entry, keys));
  return Object.keys(entries[0] ?? {})
    .filter(
      (key) => !(key in summaryEntrySchema.shape) && entries.every((entry) => isUsable(entry[key], key)),
    )
    .map((key) => ({ key, variety: distinct((entry) => entry[key]) }))
    .sort((a, b) => a.variety - b.variety || (a.key < b.key ? -1 : 1))
    .reduce<string[]>(
      (keys, { key }) => (namesWith([...keys, key]) > namesWith(keys) ? [...keys, key] : keys),
      [],
    );
}

/** The format has no names. An entry is called by its frame size and, only where those repeat, by its settings. */
export function nameEntries(entries: readonly JsonObject[]): string[] {
  const keys = findDistinguishingKeys(entries, isScalar);
  return entries.map((entry, index) => normalizeName(formatEntryName(entry, keys)) || `#${index + 1}`);
}

const PLAIN_KEY = /^[\p{L}\d_. -]{1,32}$/u;
/** Such as "fp16", "channels last" or "2.1". A dot between letters would let in the names of files and hosts. */
const PLAIN_WORDS = /^(?!.*([a-z\d]{17}|\.\D))[\p{L}\d_.+ -]{1,24}$/iu;
const PRIVATE_KEY =
  /env|token|key|secret|passw|pwd|auth|cred|login|user|host|path|dir|(?<!pro)file|url|mail/i;

function isPlain(value: unknown, key: string): boolean {
  // A fraction is a setting whatever its length, but a whole number may be an account or a phone.
  const texts = typeof value === 'string' || Number.isInteger(value) ? [key, String(value)] : [key];
  if (texts.some((text) => findPrivateText(text))) return false;
  if (typeof value !== 'string') return isScalar(value) && PLAIN_KEY.test(key);
  return PLAIN_KEY.test(key) && !PRIVATE_KEY.test(key) && PLAIN_WORDS.test(value);
}

/** Of each entry's own settings, those that it needs for its name and that cannot be a path or a token. */
export function pickShareableSettings(entries: readonly JsonObject[]): JsonObject[] {
  const keys = findDistinguishingKeys(entries, isPlain);
  return entries.map((entry) => Object.fromEntries(keys.map((key) => [key, entry[key]])));
}

/** Reads one configuration of the summary format, which has statistics but no samples. */
export function readSummaryEntry(
  fields: JsonObject,
  workloadName: string,
  name: string,
  path: JsonPath,
): Run {
  const entry = validateWithSchema(summaryEntrySchema, removeNulls(fields), name, path);
  const { width, height, batch_cuda_ms_per_frame: batchMs, output_sha256: sha256 } = entry;
  const matches = entry.output_matches_synchronous_reference;
  const check = matches === undefined ? 'none' : matches ? 'matches' : 'differs';
  return {
    kind: 'run',
    source: 'summary',
    device: {},
    workload: { name: workloadName, size: width && height && width * height },
    warmupRuns: entry.warmup,
    sampleCount: entry.samples,
    submitMs: entry.host_submit,
    eventMs: entry.cuda_event_span,
    wallMs: entry.wall_completion,
    batch: batchMs === undefined ? undefined : { eventMs: batchMs, wallMs: entry.batch_wall_ms_per_frame },
    output: matches === undefined && sha256 === undefined ? undefined : { check, sha256 },
  };
}
