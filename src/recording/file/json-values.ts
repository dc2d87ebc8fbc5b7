export type JsonObject = Record<string, unknown>;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isList(value: unknown): value is unknown[] {
  return Array.isArray(value);
}

/** Python and PowerShell write null where a value is absent. No format has fields deeper than `depth`. */
export function removeNulls(fields: JsonObject, depth = 3): JsonObject {
  return Object.fromEntries(
    Object.entries(fields)
      .filter(([, value]) => value !== null)
      .map(([key, value]) => [key, depth > 1 && isJsonObject(value) ? removeNulls(value, depth - 1) : value]),
  );
}

/** One spelling for names that look alike: macOS splits accents off, and web pages bring no-break spaces. */
export function normalizeName(name: string): string {
  return name
    .normalize('NFC')
    .replace(/\p{Space_Separator}/gu, ' ')
    .trim();
}
