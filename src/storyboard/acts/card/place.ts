// Puts the author's cards in their places: among the film's acts, and among the paragraphs of its post.
import { ExpectedError } from '../../../common/errors';
import { MAX_ACTS } from '../../../props/max-acts';
import type { AddedCard } from '../../../props/card-schema';
import type { ActRequest } from '../../act-sequence';
import type { Paragraph } from '../../post/draft';
import { parseActName } from '..';

/**
 * Adds the cards of the `cards` prop to the acts. The film chooses its acts by the measurement, so a card may name
 * one that does not play. It then goes last, as does a card that names none.
 */
export function insertCards(acts: ActRequest[], cards: AddedCard[], warnings: Set<string>): ActRequest[] {
  const names = acts.filter((act) => typeof act === 'string');
  const lastCards = cards.filter(({ after, before }) => {
    const name = after ?? before;
    if (name === undefined) return true;
    if (names.includes(parseActName(name))) return false;
    warnings.add(`This film has no act "${name}", so its card goes last. The acts are: ${names.join(', ')}.`);
    return true;
  });
  const listCardsAt = (side: 'before' | 'after', index: number) =>
    cards.filter((card) => card[side] && acts.indexOf(card[side]) === index);
  const all = [
    ...acts.flatMap((act, index) => [...listCardsAt('before', index), act, ...listCardsAt('after', index)]),
    ...lastCards,
  ];
  if (all.length <= MAX_ACTS) return all;
  throw new ExpectedError(`A video has up to ${MAX_ACTS} acts and cards, and this one has ${all.length}.`);
}

/**
 * Returns the index of the paragraph above which the card at `position` of the film goes. It follows what the post
 * says of the acts before it. With nothing said of those, it follows the opening, and a last card ends the post.
 */
export function findCardParagraph(paragraphs: Paragraph[], acts: ActRequest[], position: number): number {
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
