// A list of short claims, each on a card beside its evidence, for the act "changes".
import { Cards, type ChecklistItem, layOutChecklist } from '../../parts/checklist';
import type { LayoutKit } from '../../parts/layout-kit';
import { OPENING_CUES, type ViewProps } from '../act';

/** The cards come in one after another during `cards`, and their evidence follows during `verdict`. Times are seconds. */
const CUES = { ...OPENING_CUES, cards: [0.17, 0.92], verdict: [0.5, 1.25] } as const;

export function layOutClaimCards(name: string, title: string, claims: ChecklistItem[], kit: LayoutKit) {
  const captions = { tone: 'info', title, tips: claims.map((claim) => claim.text) } as const;
  return { name, seconds: 6, cues: CUES, captions, scene: layOutChecklist(claims, kit) };
}

export function ClaimCardsView({ scene: cards, cues }: ViewProps<typeof layOutClaimCards>) {
  return <Cards cards={cards} shown={cues.cards} evidenceShown={cues.verdict} />;
}
