import { type Card, cardsOf, type Claim } from '../../../parts/cards';
import type { Kit } from '../../../parts/kit';
import { type Act, type ActRecipe, OPENING } from '../../act';
import { NEEDS_RUN } from '../../subjects/run';
import { claimsOf } from './claims';

const CUES = {
  ...OPENING,
  /** The cards come in one after another during this cue. */
  cards: [0.17, 0.92],
  verdict: [0.5, 1.25],
} as const;

/** Four short lines, each beside its evidence. */
export function checklistAct(
  title: string,
  claims: Claim[],
  kit: Kit,
): Act<'checklist', Card[], keyof typeof CUES> {
  const captions = { tone: 'info', title, tips: claims.map((claim) => claim.text) } as const;
  return {
    kind: 'checklist',
    name: 'The checklist',
    seconds: 6,
    cues: CUES,
    captions,
    scene: cardsOf(claims, kit),
  };
}

export const checklist = {
  needs: NEEDS_RUN,
  make: ({ run }, kit) =>
    run &&
    checklistAct(
      run.say((it) => it.checklist.title),
      claimsOf(run, kit.words),
      kit,
    ),
} satisfies ActRecipe;
