import { Card } from '../../../parts/cards.view';
import { part } from '../../../parts/geometry';
import type { ViewProps } from '../../act';
import type { checklistAct } from './act';

export function ChecklistView({ scene, cues }: ViewProps<ReturnType<typeof checklistAct>>) {
  const inTurn = (cue: number, index: number) => part(cue * (scene.length + 2), index, index + 3);
  return scene.map((card, index) => (
    <Card key={index} scene={card} shown={inTurn(cues.cards, index)} proven={inTurn(cues.verdict, index)} />
  ));
}
