const formats = new Map<string, Intl.NumberFormat>();

/** As `toLocaleString`, but each format is kept: making one takes far longer than using it. */
export function formatLocaleNumber(value: number, tag: string, options: Intl.NumberFormatOptions): string {
  const key = JSON.stringify([tag, options]);
  const format = formats.get(key) ?? new Intl.NumberFormat(tag, options);
  formats.set(key, format);
  return format.format(value);
}
