// Finds which keys of `words` a video or a post really shows, so that Studio can list them for the author.
import { isEmbedded } from '../parts/picture/picture';

const collectStrings = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(collectStrings);

/** Keeps only the words, in lower case and with a space on each side: "Hello, GPU!" becomes " hello gpu ". */
const normalizeWords = (text: string) => ` ${text.toLowerCase()} `.replace(/[^\p{L}]+/gu, ' ');

/**
 * `lines` holds every text that the film looked up, including some that it did not use. This returns, as
 * "key: text", those whose words appear somewhere in `shown`, which is any part of a storyboard.
 */
export function listShownLines(shown: unknown, lines: Record<string, string>): string[] {
  const shownTexts = collectStrings(shown).filter((text) => !isEmbedded(text));
  const shownWords = normalizeWords(shownTexts.join(' '));
  const isShown = (text: string) =>
    text.split(/\{\w+\}/).every((piece) => shownWords.includes(normalizeWords(piece)));
  return Object.entries(lines)
    .filter(([, text]) => isShown(text))
    .map(([key, text]) => `${key}: ${text}`);
}
