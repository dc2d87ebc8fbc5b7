import { type Card, cardsOf, type Claim } from '../../../storyboard/cards';
import type { Act, Kit } from '../../../storyboard/film';
import { speechScene } from '../../../storyboard/speech';
import { CUES } from './cues';

/** Act 4: four short lines, each beside its evidence. */
export function checklistAct(
  title: string,
  claims: Claim[],
  kit: Kit,
): Act<'checklist', Card[], keyof typeof CUES> {
  const speech = { tone: 'info', title, tips: claims.map((claim) => claim.text) } as const;
  return {
    kind: 'checklist',
    name: 'The checklist',
    seconds: 6,
    cues: CUES,
    speech,
    speechScene: speechScene(speech, kit),
    scene: cardsOf(claims, kit),
  };
}
