// Checks the `words` prop, in which an author overrides built-in texts, and explains each mistake.
import { toPlainText } from '../common/plain-text';
import { shortenTo } from '../common/shorten';
import { findClosestName } from '../common/typos';
import { isJsonObject } from '../common/json-values';
import { LANGUAGES, type TextTree } from '.';
import { isRetired } from './old-keys';
import { listPlaceholders, PLACEHOLDERS } from './placeholders';

const MAX_TEXT_LENGTH = 600;

/** The built-in texts of every language, in the shape of the `words` prop. */
export const ALL_TEXTS: TextTree = Object.fromEntries(
  Object.entries(LANGUAGES).map(([locale, { texts }]) => [locale, texts]),
);

/** The texts in these groups are labels. A label may use only the placeholder that its built-in text has. */
const LABEL_GROUPS = /\.(labels|readings|evidence|comments|caveats)\./;

/** Makes the author's text safe and short enough for a message. */
const formatForMessage = (text: string) => shortenTo(toPlainText(text), 60);

/** Lists the path of every group and text, such as "call" and "call.title". */
function listPaths(tree: TextTree): string[] {
  return Object.entries(tree).flatMap(([key, value]) => {
    const innerPaths = typeof value === 'object' ? listPaths(value) : [];
    return [key, ...innerPaths.map((path) => `${key}.${path}`)];
  });
}

function describeUnknownKey(key: string, builtIn: TextTree, path: string): string {
  const paths = listPaths(builtIn);
  if (key.includes('.') && paths.includes(key)) {
    const example = key.split('.').reduceRight((inner, part) => `{"${part}": ${inner}}`, '…');
    return `The key "${key}" in "${path}" must be nested: ${example}.`;
  }
  // The same key in a deeper group is a better guess than a key that is only spelt alike.
  const suggestion = paths.find((it) => it.endsWith(`.${key}`)) ?? findClosestName(key, paths);
  return `Unknown key "${path}.${formatForMessage(key)}". Did you mean "${path}.${suggestion}"?`;
}

function listTextErrors(text: unknown, builtInText: string, path: string): string[] {
  if (typeof text !== 'string') return [`"${path}" must be a text.`];
  if (text.length > MAX_TEXT_LENGTH) return [`"${path}" is longer than ${MAX_TEXT_LENGTH} characters.`];
  const allowed = LABEL_GROUPS.test(path) ? listPlaceholders(builtInText) : Object.keys(PLACEHOLDERS);
  return listPlaceholders(text)
    .filter((name) => !allowed.includes(name))
    .map((name) => {
      const advice =
        allowed.length > 0 ? `Did you mean {${findClosestName(name, allowed)}}?` : 'It takes none.';
      return `Unknown placeholder {${formatForMessage(name)}} in "${path}". ${advice}`;
    });
}

/** Lists what is wrong with the `words` prop, or with the group of it at `path`. */
export function listWordsErrors(own: unknown, builtIn = ALL_TEXTS, path = 'words'): string[] {
  if (!isJsonObject(own))
    return [`"${path}" must be an object with any of the keys ${Object.keys(builtIn).join(', ')}.`];
  return Object.entries(own).flatMap(([key, value]) => {
    if (isRetired(path, key)) return [];
    const builtInValue = Object.hasOwn(builtIn, key) ? builtIn[key] : undefined;
    if (builtInValue === undefined) return describeUnknownKey(key, builtIn, path);
    if (value === undefined) return [];
    return typeof builtInValue === 'string'
      ? listTextErrors(value, builtInValue, `${path}.${key}`)
      : listWordsErrors(value, builtInValue, `${path}.${key}`);
  });
}
