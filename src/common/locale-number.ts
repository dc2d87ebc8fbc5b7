// Formats numbers for a language, quickly enough to be called for every label of every frame.

const formats = new Map<string, Intl.NumberFormat>();

/** Works as `toLocaleString`, but caches the formats, because creating one takes far longer than using it. */
export function formatLocaleNumber(value: number, tag: string, options: Intl.NumberFormatOptions): string {
  const key = JSON.stringify([tag, options]);
  const format = formats.get(key) ?? new Intl.NumberFormat(tag, options);
  formats.set(key, format);
  return format.format(value);
}
