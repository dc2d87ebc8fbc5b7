// The act "change": what changed between the two sides of a pair as a diff, over their measured times.
import { canShowWholeDiff, type DiffLine } from '../../../parts/code/diff';
import type { LayoutKit } from '../../../parts/layout-kit';
import type { ChangeStory } from '../../../story/change';
import { listSideReadings } from '../../../story/pair';
import { defineAct, type Handover } from '../../act';
import { DiffView, layOutDiffScene } from '../../scenes/diff';

function layOutChangeAct(story: ChangeStory, kit: LayoutKit, previous: Handover) {
  const { pair, source, lines, effect, output, isSlowToSetUp, say } = story;
  // A slow set-up, such as compiling, is noted in a comment under the diff if there is room for it.
  const linesWithNote: DiffLine[] = isSlowToSetUp
    ? [...lines, { sign: ' ', text: `# ${say((texts) => texts.comparison.change.setup)}` }]
    : lines;
  const shownLines = canShowWholeDiff(linesWithNote) ? linesWithNote : lines;
  const captions = {
    tone: pair.wording.tone,
    title: say((texts) => texts.comparison.change.titles[source]),
    headline: say((texts) => texts.comparison.change.effects[effect]),
    detail: say((texts) => texts.comparison.change.outputs[output]),
  };
  return layOutDiffScene(shownLines, listSideReadings(pair.sides), captions, kit, previous);
}

export const change = defineAct({
  needs:
    'a pair and what changed in it: the "codeChange" prop, a winner of `measure --tune`, or a recorded switch such as TF32',
  measuredAs: 'pair',
  select: ({ change }) => change,
  layOut: layOutChangeAct,
  View: DiffView,
});
