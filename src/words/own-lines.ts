import { type Locale, type Tree, wordsOf } from '.';

/** Of the lines that a film has read, by key, those that the `words` prop has changed. */
export function listOwnLines(usedLines: Map<string, string>, locale: Locale): [key: string, text: string][] {
  const builtIn: unknown = wordsOf(locale);
  const findBuiltIn = (key: string) => key.split('.').reduce((tree, part) => (tree as Tree)[part], builtIn);
  return [...usedLines].filter(([key, text]) => text !== findBuiltIn(key));
}
