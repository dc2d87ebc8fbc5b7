import { defineAct } from '../../act';
import { cardsAct, CardsView } from '../../scenes/cards';
import { changeClaimsOf } from '../../subjects/differences';
import { NEEDS_PAIR } from '../../subjects/pair';
import { isChange } from '../../subjects/pair-story';

/** What the two measurements show to have changed, as a checklist. */
export const changes = defineAct({
  needs: NEEDS_PAIR,
  measuredAs: 'pair',
  subject: ({ pair }) => pair,
  make(pair, kit) {
    const title = pair.say((it) => it.comparison.changes[isChange(pair.story) ? 'title' : 'neutralTitle']);
    return cardsAct('What changed', title, changeClaimsOf(pair, kit.words), kit);
  },
  View: CardsView,
});
