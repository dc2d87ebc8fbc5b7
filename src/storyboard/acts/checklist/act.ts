import { defineAct } from '../../act';
import { layOutClaimCards, ClaimCardsView } from '../../scenes/claim-cards';
import { NEEDS_RUN } from '../../../story/run';
import { listChecklistClaims } from './claims';

export const checklist = defineAct({
  needs: NEEDS_RUN,
  select: ({ run }) => run,
  layOut(run, kit) {
    const title = run.say((it) => it.checklist.title);
    return layOutClaimCards('The checklist', title, listChecklistClaims(run, kit.words), kit);
  },
  View: ClaimCardsView,
});
