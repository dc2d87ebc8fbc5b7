// Studio's form and a text editor may both change the saved file. A three-way merge keeps the edits of both.
import type { RawProps } from '../films/props';

export const isSame = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

export const isGroup = (value: unknown): value is RawProps =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** `base` is the version that both started from. Where both changed one value, the form wins. */
export function mergeEdits(base: unknown, form: unknown, file: unknown, onConflict = () => {}): unknown {
  if (isSame(form, base) || isSame(form, file)) return file;
  if (isSame(file, base)) return form;
  if (!isGroup(form) || !isGroup(file)) {
    onConflict();
    return form;
  }
  const before = isGroup(base) ? base : {};
  const keys = Object.keys({ ...file, ...form });
  return Object.fromEntries(
    keys.map((key) => [key, mergeEdits(before[key], form[key], file[key], onConflict)]),
  );
}
