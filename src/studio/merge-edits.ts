// Studio's form and a text editor may both change the saved file. A three-way merge keeps the edits of both.
import type { RawProps } from '../props/props';

export const isSameJson = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

export const isJsonObject = (value: unknown): value is RawProps =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** `base` is the version that both started from. Where both changed one value, the form wins. */
export function mergeEdits(base: unknown, form: unknown, file: unknown, onConflict = () => {}): unknown {
  if (isSameJson(form, base) || isSameJson(form, file)) return file;
  if (isSameJson(file, base)) return form;
  if (!isJsonObject(form) || !isJsonObject(file)) {
    onConflict();
    return form;
  }
  const before = isJsonObject(base) ? base : {};
  const keys = Object.keys({ ...file, ...form });
  return Object.fromEntries(
    keys.map((key) => [key, mergeEdits(before[key], form[key], file[key], onConflict)]),
  );
}
