import { type DiffLine, fitsWhole } from '../../../parts/code/diff';
import type { Kit } from '../../../parts/kit';
import { defineAct, type Handover } from '../../act';
import { diffAct, DiffView } from '../../scenes/diff';
import type { ChangeSubject } from '../../subjects/change';
import { readingsOf } from '../../subjects/pair';

function changeAct(change: ChangeSubject, kit: Kit, previous: Handover) {
  const { pair, source, lines, effect, output, isSlowToSetUp, say } = change;
  const cost: DiffLine[] = isSlowToSetUp
    ? [{ sign: ' ', text: `# ${say((it) => it.comparison.change.setup)}` }]
    : [];
  const captions = {
    tone: pair.story.tone,
    title: say((it) => it.comparison.change.titles[source]),
    headline: say((it) => it.comparison.change.effects[effect]),
    detail: say((it) => it.comparison.change.outputs[output]),
  };
  const withCost = [...lines, ...cost];
  return diffAct(fitsWhole(withCost) ? withCost : lines, readingsOf(pair.sides), captions, kit, previous);
}

export const change = defineAct({
  needs:
    'a pair and what changed in it: the "codeChange" prop, a winner of `measure --tune`, or a recorded switch such as TF32',
  measuredAs: 'pair',
  subject: ({ change }) => change,
  make: changeAct,
  View: DiffView,
});
