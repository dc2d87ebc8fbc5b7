import { defineAct } from '../../act';
import { layOutClaimCards, ClaimCardsView } from '../../scenes/claim-cards';
import { listDifferenceClaims } from '../../../story/differences';
import { NEEDS_PAIR } from '../../../story/pair';
import { isClearChange } from '../../../story/pair-wording';

/** What the two measurements show to have changed, as a checklist. */
export const changes = defineAct({
  needs: NEEDS_PAIR,
  measuredAs: 'pair',
  select: ({ pair }) => pair,
  layOut(pair, kit) {
    const title = pair.say(
      (it) => it.comparison.changes[isClearChange(pair.wording) ? 'title' : 'neutralTitle'],
    );
    return layOutClaimCards('What changed', title, listDifferenceClaims(pair, kit.words), kit);
  },
  View: ClaimCardsView,
});
