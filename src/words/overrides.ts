import { findClosestName } from '../common/typos';
import { toPlainText } from '../common/plain-text';
import { isJsonObject } from '../recording/file/json-values';
import { shortenTo } from '../common/shorten';
import { LANGUAGES, type Locale, LOCALES, type TextTree } from '.';
import { isRetired } from './old-keys';
import { PLACEHOLDER, PLACEHOLDERS } from './placeholders';

const LONGEST_LINE = 600;
const KEYS_NAMED = 5;

export const ALL_TEXTS: TextTree = Object.fromEntries(
  Object.entries(LANGUAGES).map(([locale, { texts }]) => [locale, texts]),
);

/** Texts in these groups are labels. A label may use only the placeholder that its built-in text has. */
const LABEL_GROUPS = /\.(labels|readings|evidence|comments|caveats)\./;

const namesIn = (text: string) => [...text.matchAll(PLACEHOLDER)].map(([, name = '']) => name);

const shown = (text: string) => shortenTo(toPlainText(text), 60);

function pathsIn(tree: TextTree): string[] {
  return Object.entries(tree).flatMap(([key, value]) => [
    key,
    ...(typeof value === 'object' ? pathsIn(value).map((path) => `${key}.${path}`) : []),
  ]);
}

/** The key to suggest. The same key at another depth wins over one that is only spelt alike. */
function nearestKey(key: string, tree: TextTree): string {
  const paths = pathsIn(tree);
  return paths.find((path) => path.endsWith(`.${key}`)) ?? findClosestName(key, paths);
}

function lineFaults(line: unknown, builtIn: string, path: string): string[] {
  if (typeof line !== 'string') return [`"${path}" must be a text.`];
  if (line.length > LONGEST_LINE) return [`"${path}" is longer than ${LONGEST_LINE} characters.`];
  const isLabel = LABEL_GROUPS.test(path);
  const names = isLabel ? namesIn(builtIn) : Object.keys(PLACEHOLDERS);
  const advice = (name: string) =>
    names.length > 0 ? `Did you mean {${findClosestName(name, names)}}?` : 'It takes none.';
  return namesIn(line)
    .filter((name) => !names.includes(name))
    .map((name) => `Unknown placeholder {${shown(name)}} in "${path}". ${advice(name)}`);
}

/** The keys of the author's texts that are not the built-in ones. */
function changedKeys(own: TextTree = {}, builtIn: TextTree): string[] {
  return Object.entries(own).flatMap(([key, value]) =>
    typeof value === 'object' && Object.hasOwn(builtIn, key)
      ? changedKeys(value, builtIn[key] as TextTree).map((it) => `${key}.${it}`)
      : value === undefined || value === builtIn[key]
        ? []
        : key,
  );
}

/** Warns of the author's words that the video did not use. Another language's count only if this one has none. */
export function listUnusedWordsWarnings(
  { locale, words }: { locale: Locale; words?: Partial<Record<Locale, TextTree>> },
  used: Map<string, string>,
): string[] {
  const keysIn = (language: Locale) => changedKeys(words?.[language], LANGUAGES[language].texts);
  const other = keysIn(locale).length === 0 && LOCALES.find((it) => keysIn(it).length > 0);
  if (other)
    return [`"words" changes only "${other}", and this video is in "${locale}". Set the locale to use them.`];
  const unused = keysIn(locale).filter((key) => !used.has(key));
  if (unused.length === 0) return [];
  const list =
    unused.slice(0, KEYS_NAMED).join(', ') +
    (unused.length > KEYS_NAMED ? ` and ${unused.length - KEYS_NAMED} more` : '');
  return [`This video does not use your words for ${list}. \`words --used\` prints the lines that it does.`];
}

/** What is wrong with the `words` prop, a sentence each. */
export function listWordsErrors(own: unknown, tree = ALL_TEXTS, path = 'words'): string[] {
  if (!isJsonObject(own))
    return [`"${path}" must be an object with any of the keys ${Object.keys(tree).join(', ')}.`];
  return Object.entries(own).flatMap(([key, value]) => {
    if (isRetired(path, key)) return [];
    const builtIn = Object.hasOwn(tree, key) ? tree[key] : undefined;
    if (builtIn === undefined && key.includes('.') && pathsIn(tree).includes(key)) {
      const nested = key.split('.').reduceRight((inner, part) => `{"${part}": ${inner}}`, '…');
      return [`The key "${key}" in "${path}" must be nested: ${nested}.`];
    }
    if (builtIn === undefined) {
      return [`Unknown key "${path}.${shown(key)}". Did you mean "${path}.${nearestKey(key, tree)}"?`];
    }
    if (value === undefined) return [];
    const at = `${path}.${key}`;
    return typeof builtIn === 'string' ? lineFaults(value, builtIn, at) : listWordsErrors(value, builtIn, at);
  });
}
