// The act "changes": a checklist of the differences that the two measurements of a pair show.
import { listDifferenceClaims } from '../../../story/differences';
import { NEEDS_PAIR } from '../../../story/pair';
import { isClearChange } from '../../../story/pair-wording';
import { defineAct } from '../../act';
import { ClaimCardsView, layOutClaimCards } from '../../scenes/claim-cards';

export const changes = defineAct({
  needs: NEEDS_PAIR,
  measuredAs: 'pair',
  select: ({ pair }) => pair,
  layOut(pair, kit) {
    const titleKey = isClearChange(pair.wording) ? 'title' : 'neutralTitle';
    const title = pair.say((texts) => texts.comparison.changes[titleKey]);
    return layOutClaimCards('What changed', title, listDifferenceClaims(pair, kit.words), kit);
  },
  View: ClaimCardsView,
});
