// Puts the cards of the `cards` prop in their places among the film's acts.
import { ExpectedError } from '../common/errors';
import type { AddedCard } from '../props/card-schema';
import { MAX_ACTS } from '../props/max-acts';
import type { ActRequest } from './act-sequence';
import { parseActName } from './acts';

/**
 * The film chooses its acts by the measurement, so a card may name one that does not play. It then goes last, as
 * does a card that names none.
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
