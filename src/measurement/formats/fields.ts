export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isList(value: unknown): value is unknown[] {
  return Array.isArray(value);
}

/** Python and PowerShell write null where a value is absent. No format has fields deeper than `depth`. */
export function withoutNulls(fields: Fields, depth = 3): Fields {
  return Object.fromEntries(
    Object.entries(fields)
      .filter(([, value]) => value !== null)
      .map(([key, value]) => [key, depth > 1 && isFields(value) ? withoutNulls(value, depth - 1) : value]),
  );
}

/** One spelling for names that look alike: macOS splits accents off, and web pages bring no-break spaces. */
export function tidyName(name: string): string {
  return name
    .normalize('NFC')
    .replace(/\p{Space_Separator}/gu, ' ')
    .trim();
}
