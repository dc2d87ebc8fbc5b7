import { Card, cardsOf, type Claim } from '../../parts/cards';
import { part } from '../../parts/geometry';
import type { Kit } from '../../parts/kit';
import { OPENING, type ViewProps } from '../act';

const CUES = {
  ...OPENING,
  /** The cards come in one after another during this cue. */
  cards: [0.17, 0.92],
  verdict: [0.5, 1.25],
} as const;

/** Four short lines, each beside its evidence. */
export function cardsAct(name: string, title: string, claims: Claim[], kit: Kit) {
  const captions = { tone: 'info', title, tips: claims.map((claim) => claim.text) } as const;
  return { name, seconds: 6, cues: CUES, captions, scene: cardsOf(claims, kit) };
}

export function CardsView({ scene, cues }: ViewProps<typeof cardsAct>) {
  const inTurn = (cue: number, index: number) => part(cue * (scene.length + 2), index, index + 3);
  return scene.map((card, index) => (
    <Card key={index} scene={card} shown={inTurn(cues.cards, index)} proven={inTurn(cues.verdict, index)} />
  ));
}
