// Checks props against their schema, and explains each mistake. A measurement file may itself serve as the props,
// as in `remotion render --props=timings.json`; its fields then become the `timings` prop.
import type * as z from 'zod';
import { ExpectedError } from '../common/errors';
import { toPlainText } from '../common/plain-text';
import { findClosestName, isLikelyTypo } from '../common/typos';
import { COLOR_NAMES } from '../parts/colors';
import { isJsonObject } from '../common/json-values';
import { isRecordingDocument } from '../recording/read';
import { addedCardSchema, authorCardSchema } from './card-schema';
import { PROP_NAMES, type Props, propsSchema, type RawProps } from './props';

/** A measurement may have a list that is named like a prop, such as `"shape": [1, 3, 224, 224]`. That is no prop. */
function isProp([name, value]: [string, unknown]): boolean {
  if (!Array.isArray(value) || name === 'timings' || name === 'versus') return PROP_NAMES.includes(name);
  if (name === 'series') return value.every((item) => typeof item === 'string' || isRecordingDocument(item));
  if (name === 'cards') return value.every(isJsonObject);
  return name === 'acts' && value.every((item) => typeof item === 'string' || isJsonObject(item));
}

/** Returns the fields that are not props, if together they make a measurement. */
function findInlineMeasurement(raw: RawProps): Record<string, unknown> | undefined {
  const otherFields = Object.fromEntries(Object.entries(raw).filter((field) => !isProp(field)));
  return isRecordingDocument(otherFields) ? otherFields : undefined;
}

/** A misspelt prop beside a measurement's fields passes for one of them, so it gets a warning and not an error. */
export function listMisspeltPropWarnings(raw: RawProps): string[] {
  return Object.keys(findInlineMeasurement(raw) ?? {}).flatMap((field) => {
    const propName = findClosestName(field, PROP_NAMES);
    if (!isLikelyTypo(field, propName)) return [];
    return `"${toPlainText(field)}" is not a prop, and is ignored. Did you mean "${propName}"?`;
  });
}

/** For each prop that is an object: what messages call its keys, and which keys it may have. */
const NESTED_KEYS: Record<string, { noun: string; names: string[] }> = {
  colors: { noun: 'colour', names: COLOR_NAMES },
  codeChange: { noun: 'key', names: ['before', 'after'] },
  acts: { noun: 'card key', names: Object.keys(authorCardSchema.shape) },
  cards: { noun: 'card key', names: Object.keys(addedCardSchema.shape) },
};

function describeUnknownKeys({ path, keys }: z.core.$ZodIssueUnrecognizedKeys): string {
  const { noun, names } = NESTED_KEYS[String(path[0])] ?? { noun: 'prop', names: PROP_NAMES };
  const sentences = keys.map((key) => {
    if (path[0] === 'acts' && key in addedCardSchema.shape)
      return `A card with "${key}" belongs in the "cards" prop, and not in "acts".`;
    // Authors may call cards "slides", which is spelt like no prop.
    const suggestion = key === 'slides' ? 'cards' : findClosestName(key, names);
    return `Unknown ${noun} "${toPlainText(key)}". Did you mean "${suggestion}"?`;
  });
  return `${sentences.join(' ')} The ${noun}s are: ${names.join(', ')}.`;
}

function describePropIssue(issue: z.core.$ZodIssue): string {
  const path = issue.path.join('.');
  if (issue.code === 'invalid_union' && issue.path[0] === 'acts') {
    const [, cardIssues = []] = issue.errors;
    const cardErrors = cardIssues.map((it) => [...it.path, it.message].join(': ')).join('; ');
    return `Invalid prop "${path}": it must be an act's name, or a card (${cardErrors}).`;
  }
  // The messages about `words` are whole sentences that name their keys themselves.
  if (path === 'words') return issue.message;
  if (issue.code === 'unrecognized_keys') return describeUnknownKeys(issue);
  return `Invalid prop "${path}": ${issue.message}.`;
}

function parseWithSchema<Parsed>(schema: z.ZodType<Parsed>, raw: RawProps): Parsed {
  const timings = findInlineMeasurement(raw);
  const props = timings ? { ...Object.fromEntries(Object.entries(raw).filter(isProp)), timings } : raw;
  const result = schema.safeParse(props);
  if (!result.success) throw new ExpectedError(result.error.issues.map(describePropIssue).join(' '));
  return result.data;
}

export function parseProps(raw: RawProps): Props {
  return parseWithSchema(propsSchema, raw);
}

/** Parses props that will be merged with the defaults, and so need not be complete. */
export function parseSomeProps(raw: RawProps): Partial<Props> {
  return parseWithSchema(propsSchema.partial(), raw);
}
