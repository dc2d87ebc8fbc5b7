// Studio's form and a text editor may both change the saved file. A three-way merge keeps the edits of both.
import { isJsonObject } from '../common/json-values';

export const isSameJson = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

/**
 * `base` is the version that both started from. Where both have changed the same value, the form wins, and
 * `hasConflict` says that an edit in the file was discarded.
 */
export function mergeEdits(
  base: unknown,
  form: unknown,
  file: unknown,
): { merged: unknown; hasConflict: boolean } {
  if (isSameJson(form, base) || isSameJson(form, file)) return { merged: file, hasConflict: false };
  if (isSameJson(file, base)) return { merged: form, hasConflict: false };
  if (!isJsonObject(form) || !isJsonObject(file)) return { merged: form, hasConflict: true };
  const baseFields = isJsonObject(base) ? base : {};
  const keys = Object.keys({ ...file, ...form });
  const fields = keys.map((key) => ({ key, ...mergeEdits(baseFields[key], form[key], file[key]) }));
  return {
    merged: Object.fromEntries(fields.map(({ key, merged }) => [key, merged])),
    hasConflict: fields.some(({ hasConflict }) => hasConflict),
  };
}
