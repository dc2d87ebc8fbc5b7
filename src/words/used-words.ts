// Compares the author's own texts with the texts that a video has used. `usedLines` holds those by their full keys.
import { LANGUAGES, loadWords, type Locale, LOCALES, type TextTree } from '.';

const MAX_LISTED_KEYS = 5;

/** Lists the texts that the video has used and that the `words` prop has changed. */
export function listOwnLines(usedLines: Map<string, string>, locale: Locale): [key: string, text: string][] {
  const builtIn: unknown = loadWords(locale);
  const findBuiltIn = (key: string) =>
    key.split('.').reduce((tree, part) => (tree as TextTree)[part], builtIn);
  return [...usedLines].filter(([key, text]) => text !== findBuiltIn(key));
}

/** Lists the full keys of the author's texts that differ from the built-in ones. */
function listChangedKeys(own: TextTree = {}, builtIn: TextTree): string[] {
  return Object.entries(own).flatMap(([key, value]) => {
    if (typeof value === 'object' && Object.hasOwn(builtIn, key))
      return listChangedKeys(value, builtIn[key] as TextTree).map((innerKey) => `${key}.${innerKey}`);
    return value === undefined || value === builtIn[key] ? [] : key;
  });
}

/** Warns about the author's texts that the video did not use, or that are all in another language. */
export function listUnusedWordsWarnings(
  { locale, words }: { locale: Locale; words?: Partial<Record<Locale, TextTree>> },
  usedLines: Map<string, string>,
): string[] {
  const listKeys = (language: Locale) => listChangedKeys(words?.[language], LANGUAGES[language].texts);
  const changedKeys = listKeys(locale);
  const otherLocale = changedKeys.length === 0 && LOCALES.find((it) => listKeys(it).length > 0);
  if (otherLocale)
    return [
      `"words" changes only "${otherLocale}", and this video is in "${locale}". Set the locale to use them.`,
    ];

  const unusedKeys = changedKeys.filter((key) => !usedLines.has(key));
  if (unusedKeys.length === 0) return [];
  const listed = unusedKeys.slice(0, MAX_LISTED_KEYS).join(', ');
  const more = unusedKeys.length > MAX_LISTED_KEYS ? ` and ${unusedKeys.length - MAX_LISTED_KEYS} more` : '';
  return [
    `This video does not use your words for ${listed}${more}. \`words --used\` prints the lines that it does.`,
  ];
}
