// Puts the author's cards into the post, where they stand in the film.
import { ExpectedError } from '../../common/errors';
import { toScreenText } from '../../common/screen-text';
import { splitCodeLines } from '../../parts/code/listing';
import type { AuthorCard } from '../../props/card-schema';
import type { ActRequest } from '../act-sequence';
import { BRACED_WORD, listCardParagraphs } from '../acts/card/text';
import type { Paragraph, PostDraft, PostFormatter } from './draft';
import { fitPost } from './fit-post';
import { formatCodeBlock } from './markup';

/**
 * Returns the index of the paragraph above which the card at `position` of the film goes. It follows what the post
 * says of the acts before it. With nothing said of those, it follows the opening, and a last card ends the post.
 */
function findCardParagraph(paragraphs: Paragraph[], acts: ActRequest[], position: number): number {
  const credits = paragraphs.length - 1;
  if (acts.slice(position).every((act) => typeof act !== 'string')) return credits;
  const earlierActs = acts.slice(0, position);
  const lastEarlier = paragraphs.findLastIndex(
    (paragraph) => paragraph.some(Boolean) && paragraph.acts?.some((act) => earlierActs.includes(act)),
  );
  if (lastEarlier >= 0) return lastEarlier + 1;
  const firstOfActs = paragraphs.findIndex((paragraph) => paragraph.acts);
  return firstOfActs >= 0 ? firstOfActs : credits;
}

function formatCardForPost(card: AuthorCard, format: PostFormatter): string[] {
  const code = splitCodeLines(card.code ?? '');
  return [
    ...[toScreenText(card.title), ...listCardParagraphs(card)].map(format.prose),
    code.length > 0 ? format.ownCode(formatCodeBlock('python', code)) : '',
  ];
}

/** Puts the cards that have `post: true` into the post, where they stand among the film's `acts`. */
export function addCardsToPost(draft: PostDraft, acts: ActRequest[]): PostDraft {
  return (format, isBrief) => {
    const paragraphs = draft(format, isBrief);
    const listCardsAbove = (index: number) =>
      acts.flatMap((card, position) =>
        typeof card !== 'string' && card.post && findCardParagraph(paragraphs, acts, position) === index
          ? [formatCardForPost(card, format)]
          : [],
      );
    return paragraphs.flatMap((paragraph, index) => [...listCardsAbove(index), paragraph]);
  };
}

/** Throws if the cards and the channel's name alone are too long for a post. This check needs no measurement. */
export function checkCardsFitPost(cards: AuthorCard[], channel: string): void {
  const cardsWithoutFigures = cards.map((card) => ({
    ...card,
    title: card.title?.replace(BRACED_WORD, ''),
    text: card.text?.replace(BRACED_WORD, ''),
  }));
  const shortestPost: PostDraft = () => [[], [toScreenText(channel)]];
  const { postRefusal } = fitPost(addCardsToPost(shortestPost, cardsWithoutFigures), new Set());
  if (postRefusal) throw new ExpectedError(postRefusal);
}
