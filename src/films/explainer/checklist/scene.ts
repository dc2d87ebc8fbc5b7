import { type Card, cardsOf } from '../../../storyboard/cards';
import type { Act, Kit } from '../../../storyboard/film';
import { speechScene } from '../../../storyboard/speech';
import type { Script } from '../script';
import { claimsOf } from './claims';
import { CUES } from './cues';

/** Act 4: four short lines, each beside its evidence. */
export function checklistAct(script: Script, kit: Kit): Act<'checklist', Card[], keyof typeof CUES> {
  const claims = claimsOf(script, kit.words);
  const title = script.voice.say((lines) => lines.checklist.title);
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
