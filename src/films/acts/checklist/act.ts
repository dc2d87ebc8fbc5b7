import { defineAct } from '../../act';
import { cardsAct, CardsView } from '../../scenes/cards';
import { NEEDS_RUN } from '../../subjects/run';
import { claimsOf } from './claims';

export const checklist = defineAct({
  needs: NEEDS_RUN,
  subject: ({ run }) => run,
  make(run, kit) {
    const title = run.say((it) => it.checklist.title);
    return cardsAct('The checklist', title, claimsOf(run, kit.words), kit);
  },
  View: CardsView,
});
