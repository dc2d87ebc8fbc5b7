// A list of short claims, each on a card beside its evidence, for the acts "checklist" and "changes".
import { Card, type ChecklistItem, layOutChecklist } from '../../parts/checklist';
import { progressBetween } from '../../parts/geometry';
import type { LayoutKit } from '../../parts/layout-kit';
import { OPENING_CUES, type ViewProps } from '../act';

/** The cards come in one after another during `cards`, and their evidence follows during `verdict`. Times are seconds. */
const CUES = { ...OPENING_CUES, cards: [0.17, 0.92], verdict: [0.5, 1.25] } as const;

export function layOutClaimCards(name: string, title: string, claims: ChecklistItem[], kit: LayoutKit) {
  const captions = { tone: 'info', title, tips: claims.map((claim) => claim.text) } as const;
  return { name, seconds: 6, cues: CUES, captions, scene: layOutChecklist(claims, kit) };
}

export function ClaimCardsView({ scene: cards, cues }: ViewProps<typeof layOutClaimCards>) {
  // Each card starts one step after the card above it, and takes three steps.
  const staggerCard = (progress: number, index: number) =>
    progressBetween(progress * (cards.length + 2), index, index + 3);
  return cards.map((card, index) => (
    <Card
      key={index}
      scene={card}
      shown={staggerCard(cues.cards, index)}
      evidenceShown={staggerCard(cues.verdict, index)}
    />
  ));
}
