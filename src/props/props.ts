import * as z from 'zod';
import { ExpectedError } from '../common/errors';
import { isLikelyTypo, findClosestName } from '../common/typos';
import { toPlainText } from '../common/plain-text';
import { isJsonObject } from '../recording/file/json-values';
import { isRecordingDocument } from '../recording/read';
import { COLOR_NAMES, isOpaqueColor } from '../parts/colors';
import { SHAPES } from '../parts/layout';
import { type Locale, LOCALES, type TextTree } from '../words';
import { ALL_TEXTS, listWordsErrors } from '../words/overrides';
import { renameOldKeys } from '../words/old-keys';
import { type AuthorCard, authorCardSchema } from '../storyboard/acts/card/schema';
import { FILM_NAMES } from '../storyboard/film-names';
import { MAX_ACTS } from '../storyboard/schedule';

const line = z.string().max(200);
const color = z.string().refine(isOpaqueColor, 'must be an opaque colour, such as "white" or "#1a1a2e"');

const measurement = (file: z.ZodString) =>
  z.union([file, z.record(z.string(), z.unknown()), z.array(z.unknown())], {
    error: 'must name a file under public/, or hold the measurement itself',
  });

/** The defaults of the props that are not optional stand in Root.tsx. */
export const propsSchema = z.strictObject({
  locale: z.enum(LOCALES),
  timings: measurement(z.string().min(1)),
  /** The measurement after, for the comparison film. */
  versus: measurement(z.string()).optional(),
  versusName: z.string().optional(),
  /** The author's own lines, for the act "change". */
  codeChange: z.strictObject({ before: z.string().max(2000), after: z.string().max(2000) }).optional(),
  /** Several measurements, for the series film. They take the place of `timings` and `versus`. */
  series: z.array(measurement(z.string())).optional(),
  film: z.enum(FILM_NAMES).optional(),
  /** Names are checked in films/acts, which has the list. */
  acts: z
    .array(z.union([z.string(), authorCardSchema]))
    .max(MAX_ACTS)
    .optional(),
  channel: line,
  /** The timed line of the snippets. */
  code: line.regex(/\S/, 'must not be blank'),
  slowdown: z.number().min(1).max(10),
  /** Added to the last act. */
  holdSeconds: z.number().min(0).max(600),
  silentAudio: z.boolean(),
  shape: z.enum(SHAPES).optional(),
  videoFps: z.number().int().min(12).max(60).optional(),
  entry: z.number().int().min(1).optional(),
  /** Studio's form starts an optional text as an empty one, which counts as none. */
  gpuName: z.string().optional(),
  workloadName: z.string().optional(),
  /** A file's name, or the picture itself as a data URL. */
  logo: z.string().optional(),
  colors: z.strictObject(Object.fromEntries(COLOR_NAMES.map((name) => [name, color.optional()]))).optional(),
  words: z
    .preprocess(
      (words) => renameOldKeys(words, ALL_TEXTS),
      z
        .custom<Partial<Record<Locale, TextTree>>>()
        .superRefine((words, context) => listWordsErrors(words).forEach((fault) => context.addIssue(fault))),
    )
    .optional(),
  /** Draws the cover in place of the video. */
  cover: z.boolean().optional(),
  /** Studio's record of the files that each saved description was written for. See video/written-for.ts. */
  writtenFor: z.record(z.string(), z.string()).optional(),
});

export type Props = z.infer<typeof propsSchema>;
export const listCards = ({ acts = [] }: Props): AuthorCard[] =>
  acts.filter((act) => typeof act !== 'string');
export type RawProps = Record<string, unknown>;

export const PROP_NAMES = Object.keys(propsSchema.shape);

/** A file's own lists, such as `"shape": [1, 3, 224, 224]` or `"series": [0.1, 0.2]`, are not props. */
function isProp([name, value]: [string, unknown]): boolean {
  if (!Array.isArray(value) || name === 'timings' || name === 'versus') return PROP_NAMES.includes(name);
  if (name === 'series') return value.every((item) => typeof item === 'string' || isRecordingDocument(item));
  return name === 'acts' && value.every((item) => typeof item === 'string' || isJsonObject(item));
}

/** A measurement file can be the props: these are its own fields. */
function findInlineMeasurement(raw: Record<string, unknown>): Record<string, unknown> | undefined {
  const others = Object.fromEntries(Object.entries(raw).filter((entry) => !isProp(entry)));
  return isRecordingDocument(others) ? others : undefined;
}

/** Warns of a measurement's fields that look like misspelt props. Like all unknown fields, they are ignored. */
export function listMisspeltPropWarnings(raw: Record<string, unknown>): string[] {
  return Object.keys(findInlineMeasurement(raw) ?? {}).flatMap((field) => {
    const name = findClosestName(field, PROP_NAMES);
    return isLikelyTypo(field, name)
      ? [`"${toPlainText(field)}" is not a prop, and is ignored. Did you mean "${name}"?`]
      : [];
  });
}

function describePropIssue(issue: z.core.$ZodIssue): string {
  const path = issue.path.join('.');
  if (issue.code === 'invalid_union' && issue.path[0] === 'acts') {
    const ofCard = issue.errors[1]?.map((it) => [...it.path, it.message].join(': ')).join('; ');
    return `Invalid prop "${path}": it must be an act's name, or a card (${ofCard ?? ''}).`;
  }
  if (path === 'words') return issue.message;
  if (issue.code !== 'unrecognized_keys') return `Invalid prop "${path}": ${issue.message}.`;
  const kinds: Record<string, [string, string[]]> = {
    colors: ['colour', COLOR_NAMES],
    codeChange: ['key', ['before', 'after']],
    acts: ['card key', Object.keys(authorCardSchema.shape)],
  };
  const [kind, names] = kinds[String(issue.path[0])] ?? ['prop', PROP_NAMES];
  const strangers = issue.keys.map(
    (key) =>
      `Unknown ${kind} "${toPlainText(key)}". Did you mean "${/^(card|slide)s$/.test(key) ? 'acts' : findClosestName(key, names)}"?`,
  );
  return `${strangers.join(' ')} The ${kind}s are: ${names.join(', ')}.`;
}

function parseWithSchema<Parsed>(schema: z.ZodType<Parsed>, raw: Record<string, unknown>): Parsed {
  const timings = findInlineMeasurement(raw);
  const parsed = schema.safeParse(
    timings ? { ...Object.fromEntries(Object.entries(raw).filter(isProp)), timings } : raw,
  );
  if (parsed.success) return parsed.data;
  throw new ExpectedError(parsed.error.issues.map(describePropIssue).join(' '));
}

export const parseProps = (raw: RawProps): Props => parseWithSchema(propsSchema, raw);

export const hasAllProps = (props: Partial<Props>): boolean => propsSchema.safeParse(props).success;

/** For props that will be laid over the defaults. */
export const parseSomeProps = (raw: RawProps): Partial<Props> => parseWithSchema(propsSchema.partial(), raw);

/** These props say something about one recording, and are wrong for any other. */
export const RECORDING_PROPS = ['entry', 'gpuName', 'workloadName', 'versusName', 'codeChange'] as const;
export type RecordingProp = (typeof RECORDING_PROPS)[number];

/** These props go with one measurement, so they are dropped when another is given. */
const OF_ONE_MEASUREMENT = [...RECORDING_PROPS, 'versus', 'series'];

/** Switches off the `series` and the `film` of `base` that would hide the files which `over` has just named. */
export function resetConflictingProps(over: Partial<Props>, base: Partial<Props>): Partial<Props> {
  const isSeries = over.series?.some(Boolean);
  // A series with no file of its own in `timings` has nothing to pair a lone `versus` with.
  const isPair = over.versus && (over.timings !== undefined || typeof base.timings === 'string');
  if (!isSeries && !isPair && !over.timings) return {};
  const films = isSeries ? ['series'] : isPair ? ['comparison'] : ['explainer', 'profile'];
  return {
    series: over.series,
    film: over.film ?? (films.includes(base.film ?? '') ? base.film : undefined),
  };
}

/** The props of `base`, with those of `over` in their place. */
export function mergeProps<Base extends Partial<Props>>(base: Base, over: Partial<Props>): Base {
  const hasFiles = ({ timings, series }: Partial<Props>) => timings !== undefined || series?.length;
  const isReplaced = hasFiles(base) && hasFiles(over);
  const kept = Object.entries({ ...base, ...(hasFiles(base) && resetConflictingProps(over, base)) }).filter(
    ([name]) => !(isReplaced && OF_ONE_MEASUREMENT.includes(name)),
  );
  const all = [...kept, ...Object.entries<unknown>(over)];
  return Object.fromEntries(all.filter(([, value]) => value !== undefined)) as Base;
}
