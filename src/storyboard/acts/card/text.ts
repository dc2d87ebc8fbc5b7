// The words of the author's card: its placeholders, and its paragraph in the post.
import { ExpectedError } from '../../../common/errors';
import { isLikelyTypo, findClosestName } from '../../../common/typos';
import { toScreenText } from '../../../common/screen-text';
import { splitCodeLines } from '../../../parts/code/listing';
import { PLACEHOLDERS, type TextFormatter } from '../../../words/placeholders';
import { formatCodeBlock } from '../../post/markup';
import type { PostDraft, PostFormatter } from '../../post/draft';
import { fitPost } from '../../post/fit-post';
import type { AuthorCard } from './schema';

const NAMES = Object.keys(PLACEHOLDERS);
/** A word in doubled braces, or in single ones. Other braces, as in {x} or {a, b}, are plain text. */
const BRACED_WORD = /\{(\{\p{L}[\p{L}\w]+\})\}|\{(\p{L}[\p{L}\w]+)\}/gu;
/** A Russian figure brings its own preposition, as in «в 7 раз», which the author may have typed too. */
const AFTER_PREPOSITION = /(?<!\p{L})(в|на)\s(\{\w+\})/giu;
const HOW_TO_ESCAPE = 'To show the braces themselves, double them.';

/** Throws at a word in braces that is surely a misspelt placeholder. This needs no measurement. */
export function checkCardPlaceholders({ title, text }: AuthorCard): void {
  for (const [, , name] of [title, text].join(' ').matchAll(BRACED_WORD)) {
    if (!name) continue;
    const meant = findClosestName(name, NAMES);
    if (isLikelyTypo(name, meant))
      throw new ExpectedError(
        `Unknown placeholder {${name}} in a card. Did you mean {${meant}}? ${HOW_TO_ESCAPE}`,
      );
  }
}

/**
 * Fills the placeholders of the title and the text. Any other word in braces stays, as in an f-string.
 * A card that a render has saved may be older than placeholders, so its braces are never refused.
 */
export function fillCardPlaceholders(
  card: AuthorCard,
  say: TextFormatter,
  warnings: Set<string>,
  isSaved = false,
): AuthorCard {
  if (!isSaved) checkCardPlaceholders(card);
  const figureOf = (name: string) => say(() => `{${name}}`);
  function fill(whole: string, escaped?: string, name = ''): string {
    const isKnown = NAMES.includes(name);
    const filled = escaped ?? (isKnown && figureOf(name));
    if (filled) return filled;
    if (isKnown && !isSaved) {
      const known = `This film has {${NAMES.filter(figureOf).join('}, {')}}.`;
      throw new ExpectedError(`There is no figure for ${whole} in a card. ${known} ${HOW_TO_ESCAPE}`);
    }
    if (!isKnown)
      warnings.add(`Unknown placeholder ${whole} in a card: it is shown as typed. ${HOW_TO_ESCAPE}`);
    return whole;
  }
  function withOnePreposition(whole: string, preposition: string, placeholder: string): string {
    const [own, ...rest] = placeholder.replace(BRACED_WORD, fill).split(/(\s)/);
    return own === preposition.toLowerCase() ? preposition + rest.join('') : whole;
  }
  const [title, text] = [card.title, card.text].map((it) =>
    it?.replace(AFTER_PREPOSITION, withOnePreposition).replace(BRACED_WORD, fill),
  );
  return { ...card, title, text };
}

export const listCardParagraphs = ({ text = '' }: AuthorCard): string[] =>
  text.split('\n').map(toScreenText).filter(Boolean);

function postOfCard(card: AuthorCard, quote: PostFormatter): string[] {
  const code = splitCodeLines(card.code ?? '');
  return [
    ...[toScreenText(card.title), ...listCardParagraphs(card)].map(quote.prose),
    code.length > 0 ? quote.ownCode(formatCodeBlock('python', code)) : '',
  ];
}

/** The post with the cards that ask to be in it, above its last paragraph. */
export function addCardsToPost(draft: PostDraft, cards: AuthorCard[]): PostDraft {
  const posted = cards.filter((it) => it.post);
  return (quote, brief) => draft(quote, brief).toSpliced(-1, 0, ...posted.map((it) => postOfCard(it, quote)));
}

/** Throws if the cards and the signature are too long for a post, whatever the measurement will be. */
export function checkCardsFitPost(cards: AuthorCard[], channel: string): void {
  const withoutFigures = cards.map((card) => ({
    ...card,
    title: card.title?.replace(BRACED_WORD, ''),
    text: card.text?.replace(BRACED_WORD, ''),
  }));
  const signature: PostDraft = () => [[], [toScreenText(channel)]];
  const { postRefusal } = fitPost(addCardsToPost(signature, withoutFigures), new Set());
  if (postRefusal) throw new ExpectedError(postRefusal);
}
