// Fits a storyboard's messages and lines to what a user of Studio sees.
import { isEmbedded } from '../parts/picture/picture';

/** A message names a setting as: --flag or the "name" prop. Studio and Remotion's commands have only the prop. */
export const removeFlagNames = (message: string) => message.replace(/--[a-z-]+ or (?=the "\w+" prop)/g, '');

const textsIn = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(textsIn);

/** Without case and punctuation, and with a space on each side of every word. */
const wordsOf = (text: string) => ` ${text.toLowerCase()} `.replace(/[^\p{L}]+/gu, ' ');

/** Those of `lines` whose words are in `shown`, as "key: text". A film also reads lines that it then has no use for. */
export function listShownLines(shown: unknown, lines: Record<string, string>): string[] {
  const words = wordsOf(
    textsIn(shown)
      .filter((text) => !isEmbedded(text))
      .join(' '),
  );
  const isShown = (text: string) => text.split(/\{\w+\}/).every((piece) => words.includes(wordsOf(piece)));
  return Object.entries(lines).flatMap(([key, text]) => (isShown(text) ? `${key}: ${text}` : []));
}
