import { type Locale, type TextTree, loadWords } from '.';

/** Of the lines that a film has read, by key, those that the `words` prop has changed. */
export function listOwnLines(usedLines: Map<string, string>, locale: Locale): [key: string, text: string][] {
  const builtIn: unknown = loadWords(locale);
  const findBuiltIn = (key: string) =>
    key.split('.').reduce((tree, part) => (tree as TextTree)[part], builtIn);
  return [...usedLines].filter(([key, text]) => text !== findBuiltIn(key));
}
