import { type DiffLine, canShowWholeDiff } from '../../../parts/code/diff';
import type { LayoutKit } from '../../../parts/layout-kit';
import { defineAct, type Handover } from '../../act';
import { layOutDiffScene, DiffView } from '../../scenes/diff';
import type { ChangeStory } from '../../../story/change';
import { listSideReadings } from '../../../story/pair';

function changeAct(change: ChangeStory, kit: LayoutKit, previous: Handover) {
  const { pair, source, lines, effect, output, isSlowToSetUp, say } = change;
  const cost: DiffLine[] = isSlowToSetUp
    ? [{ sign: ' ', text: `# ${say((it) => it.comparison.change.setup)}` }]
    : [];
  const captions = {
    tone: pair.wording.tone,
    title: say((it) => it.comparison.change.titles[source]),
    headline: say((it) => it.comparison.change.effects[effect]),
    detail: say((it) => it.comparison.change.outputs[output]),
  };
  const withCost = [...lines, ...cost];
  return layOutDiffScene(
    canShowWholeDiff(withCost) ? withCost : lines,
    listSideReadings(pair.sides),
    captions,
    kit,
    previous,
  );
}

export const change = defineAct({
  needs:
    'a pair and what changed in it: the "codeChange" prop, a winner of `measure --tune`, or a recorded switch such as TF32',
  measuredAs: 'pair',
  select: ({ change }) => change,
  layOut: changeAct,
  View: DiffView,
});
