// Reads off a schema which fields a document may have, and which kind of string each string field holds.
import * as z from 'zod';
import { isJsonObject, isList } from '../../common/json-values';
import { declaredStringKinds, type StringKind } from '../schema/values';

/** The kinds of the strings in a value, nested as the value is. A list has the kinds of its items. */
export type StringKinds = StringKind | { [key: string]: StringKinds | undefined };

type Schema = z.core.$ZodType;

const listFields = (schema: z.ZodObject) => Object.entries<Schema>(schema.shape);

function unwrapOptional(schema: Schema): Schema {
  const isWrapper = schema instanceof z.ZodOptional || schema instanceof z.ZodNullable;
  return isWrapper ? unwrapOptional(schema.unwrap()) : schema;
}

/** The types that hold no free text. An enum's values are fixed words, which may always be shared. */
const TEXTLESS_TYPES = [z.ZodNumber, z.ZodBoolean, z.ZodEnum, z.ZodLiteral];

/** Throws if a field could hold text and does not say of which kind. `path` names the schema in that message. */
export function listStringKinds(wrapped: Schema, path: string): StringKinds | undefined {
  const schema = unwrapOptional(wrapped);
  if (schema instanceof z.ZodArray) return listStringKinds(schema.element, path);
  if (schema instanceof z.ZodObject) {
    const fields = listFields(schema);
    return Object.fromEntries(fields.map(([key, field]) => [key, listStringKinds(field, `${path}.${key}`)]));
  }
  if (TEXTLESS_TYPES.some((type) => schema instanceof type)) return undefined;
  const declared = declaredStringKinds.get(schema);
  if (declared) return declared.kind;
  throw new Error(
    `${path} does not say whether it may be shared. Declare a string with text(kind) from ` +
      'src/recording/schema/values.ts, and build any other field from numbers, booleans, enums, lists and objects.',
  );
}

/**
 * Drops the fields that the schema lacks, at any depth. It validates nothing: the result is read later, and the
 * reader names any fault. So a list or an object in the wrong place is emptied, and not dropped.
 */
export function dropUndeclaredFields(wrapped: Schema, value: unknown): unknown {
  const schema = unwrapOptional(wrapped);
  if (isList(value)) {
    if (!(schema instanceof z.ZodArray)) return [];
    // A list of samples may hold a million numbers, and is not copied.
    if (typeof value[0] === 'number') return value;
    return value.map((item) => dropUndeclaredFields(schema.element, item));
  }
  if (!isJsonObject(value)) return value;
  if (!(schema instanceof z.ZodObject)) return {};
  const presentFields = listFields(schema).filter(([key]) => key in value);
  return Object.fromEntries(
    presentFields.map(([key, field]) => [key, dropUndeclaredFields(field, value[key])]),
  );
}
