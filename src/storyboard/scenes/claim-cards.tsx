import { Card, layOutChecklist, type ChecklistItem } from '../../parts/checklist';
import { progressBetween } from '../../parts/geometry';
import type { LayoutKit } from '../../parts/layout-kit';
import { OPENING_CUES, type ViewProps } from '../act';

const CUES = {
  ...OPENING_CUES,
  /** The cards come in one after another during this cue. */
  cards: [0.17, 0.92],
  verdict: [0.5, 1.25],
} as const;

/** Four short lines, each beside its evidence. */
export function layOutClaimCards(name: string, title: string, claims: ChecklistItem[], kit: LayoutKit) {
  const captions = { tone: 'info', title, tips: claims.map((claim) => claim.text) } as const;
  return { name, seconds: 6, cues: CUES, captions, scene: layOutChecklist(claims, kit) };
}

export function ClaimCardsView({ scene, cues }: ViewProps<typeof layOutClaimCards>) {
  const inTurn = (cue: number, index: number) => progressBetween(cue * (scene.length + 2), index, index + 3);
  return scene.map((card, index) => (
    <Card key={index} scene={card} shown={inTurn(cues.cards, index)} proven={inTurn(cues.verdict, index)} />
  ));
}
