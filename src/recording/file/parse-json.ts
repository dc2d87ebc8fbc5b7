// Parses JSON as people and profilers really write it. JSON.parse reads a clean file. Where it fails, the text is
// repaired (repair-json.ts) and parsed again, and a fault that remains is explained (syntax-errors.ts).
import { createFileError } from './errors';
import { MAX_OBJECTS, MAX_VALUES } from './limits';
import { splitTopLevelValues, type TopLevelValue } from './repair-json';
import { checkSyntax } from './syntax-errors';

/** A longer file was written by a program, and is not searched for repeated keys. */
const MAX_HANDWRITTEN_LENGTH = 1_000_000;

/** Receives the path of a key that an object has twice, such as "words.title". */
export type OnRepeatedKey = (path: string) => void;

/** For speed, this also counts the characters inside strings. The limits leave room for that. */
function hasMoreThan(limit: number, characters: string, text: string): boolean {
  if (text.length <= limit) return false;
  let count = 0;
  for (const character of characters) {
    for (let index = text.indexOf(character); index >= 0; index = text.indexOf(character, index + 1)) {
      count += 1;
      if (count > limit) return true;
    }
  }
  return false;
}

function checkSize(text: string, fileName: string): void {
  if (!hasMoreThan(MAX_OBJECTS, '{[', text) && !hasMoreThan(MAX_VALUES, ',', text)) return;
  const limits = `${MAX_OBJECTS / 1e6} million objects and lists, or ${MAX_VALUES / 1e6} million values`;
  throw createFileError(
    fileName,
    `holds more than the limit of ${limits}. If it is a trace, profile fewer steps.`,
  );
}

function parseRepaired(value: TopLevelValue, text: string, fileName: string): unknown {
  try {
    return JSON.parse(value.json);
  } catch (error) {
    checkSyntax(value, text, fileName);
    throw error;
  }
}

/** Returns the text's one value. Several values in a row, as in JSON lines, are returned as a list. */
export function parseJson(text: string, fileName: string, onRepeatedKey?: OnRepeatedKey): unknown {
  checkSize(text, fileName);
  // JSON.parse silently keeps the last of two equal keys.
  if (onRepeatedKey && text.length < MAX_HANDWRITTEN_LENGTH) {
    for (const value of splitTopLevelValues(text)) checkSyntax(value, text, fileName, onRepeatedKey);
  }
  try {
    return JSON.parse(text);
  } catch {
    const values = Array.from(splitTopLevelValues(text), (value) => parseRepaired(value, text, fileName));
    if (values.length === 0) throw createFileError(fileName, 'is empty.');
    return values.length === 1 ? values[0] : values;
  }
}
