// The text of an author's card: filling its placeholders, such as {gpu}, and splitting it into paragraphs.
import { ExpectedError } from '../../../common/errors';
import { toScreenText } from '../../../common/screen-text';
import { findClosestName, isLikelyTypo } from '../../../common/typos';
import { PLACEHOLDERS, type TextFormatter } from '../../../words/placeholders';
import type { AuthorCard } from '../../../props/card-schema';

const PLACEHOLDER_NAMES = Object.keys(PLACEHOLDERS);
/** Matches a word in doubled braces or in single ones. Other braces, as in {x} or {a, b}, are plain text. */
export const BRACED_WORD = /\{(\{\p{L}[\p{L}\w]+\})\}|\{(\p{L}[\p{L}\w]+)\}/gu;
/** A Russian figure brings its own preposition, as in «в 7 раз», which the author may have typed too. */
const PLACEHOLDER_AFTER_PREPOSITION = /(?<!\p{L})(в|на)\s(\{\w+\})/giu;
const HOW_TO_ESCAPE = 'To show the braces themselves, double them.';

/** Throws if a word in braces is surely a misspelt placeholder. This check needs no measurement. */
export function checkCardPlaceholders({ title, text }: AuthorCard): void {
  for (const [, , name] of [title, text].join(' ').matchAll(BRACED_WORD)) {
    if (!name) continue;
    const closestName = findClosestName(name, PLACEHOLDER_NAMES);
    if (isLikelyTypo(name, closestName))
      throw new ExpectedError(
        `Unknown placeholder {${name}} in a card. Did you mean {${closestName}}? ${HOW_TO_ESCAPE}`,
      );
  }
}

/**
 * Fills the placeholders of the title and the text. Any other word in braces stays as typed, with a warning.
 * A card that a render has saved (`isSaved`) may be older than placeholders, so its braces are never refused.
 */
export function fillCardPlaceholders(
  card: AuthorCard,
  say: TextFormatter,
  warnings: Set<string>,
  isSaved = false,
): AuthorCard {
  if (!isSaved) checkCardPlaceholders(card);
  const findFigure = (name: string) => say(() => `{${name}}`, String, 'is shown as typed');

  function fillBracedWord(match: string, escaped?: string, name = ''): string {
    if (escaped) return escaped;
    if (!PLACEHOLDER_NAMES.includes(name)) {
      warnings.add(`Unknown placeholder ${match} in a card: it is shown as typed. ${HOW_TO_ESCAPE}`);
      return match;
    }
    const figure = findFigure(name);
    if (figure) return figure;
    if (isSaved) return match;
    const available = `This film has {${PLACEHOLDER_NAMES.filter(findFigure).join('}, {')}}.`;
    throw new ExpectedError(`There is no figure for ${match} in a card. ${available} ${HOW_TO_ESCAPE}`);
  }

  function dropDoubledPreposition(match: string, preposition: string, placeholder: string): string {
    const [firstWord, ...rest] = placeholder.replace(BRACED_WORD, fillBracedWord).split(/(\s)/);
    return firstWord === preposition.toLowerCase() ? preposition + rest.join('') : match;
  }

  const fill = (text?: string) =>
    text?.replace(PLACEHOLDER_AFTER_PREPOSITION, dropDoubledPreposition).replace(BRACED_WORD, fillBracedWord);
  return { ...card, title: fill(card.title), text: fill(card.text) };
}

export const listCardParagraphs = ({ text = '' }: AuthorCard): string[] =>
  text.split('\n').map(toScreenText).filter(Boolean);
