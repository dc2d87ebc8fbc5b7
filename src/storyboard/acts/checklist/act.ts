// The act "checklist" ends the explainer with four tips on timing, each beside this measurement's own
// figures.
import { NEEDS_RUN } from '../../../story/run';
import { defineAct } from '../../act';
import { ClaimCardsView, layOutClaimCards } from '../../scenes/claim-cards';
import { listChecklistClaims } from './claims';

export const checklist = defineAct({
  needs: NEEDS_RUN,
  select: ({ run }) => run,
  layOut(story, kit) {
    const title = story.say((texts) => texts.checklist.title);
    return layOutClaimCards('The checklist', title, listChecklistClaims(story, kit.words), kit);
  },
  View: ClaimCardsView,
});
