// Helpers for JSON values that are not validated yet.

export type JsonObject = Record<string, unknown>;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isList(value: unknown): value is unknown[] {
  return Array.isArray(value);
}

/**
 * Python and PowerShell write null where a value is absent, so such fields are dropped. `depth` stops the walk,
 * because an unknown field may be nested without end.
 */
export function removeNulls(fields: JsonObject, depth = 3): JsonObject {
  return Object.fromEntries(
    Object.entries(fields)
      .filter(([, value]) => value !== null)
      .map(([key, value]) => [key, depth > 1 && isJsonObject(value) ? removeNulls(value, depth - 1) : value]),
  );
}

/** Gives one spelling to names that look alike: macOS splits accents off, and web pages bring no-break spaces. */
export function normalizeName(name: string): string {
  return name
    .normalize('NFC')
    .replace(/\p{Space_Separator}/gu, ' ')
    .trim();
}
