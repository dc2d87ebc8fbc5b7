// The act "before" plays the first call of a pair, as the act "call" does in a profile.
import { clearLaneFill } from '../../../parts/lanes';
import type { LayoutKit } from '../../../parts/layout-kit';
import { NEEDS_PAIR, type PairStory } from '../../../story/pair';
import { buildCallPlayback } from '../../../story/run';
import { defineAct, type Handover } from '../../act';
import { CallView, layOutCallScene } from '../../scenes/call';

function layOutBeforeAct({ sides: [side], wording, say }: PairStory, kit: LayoutKit, previous: Handover) {
  const isSimplyBusy = side.isAllGpuWork && ['asynchronous', 'queue'].includes(side.wording.call);
  const captions = {
    tone: 'info',
    title: say((texts) => texts.comparison.before[wording.isOfTwoGpus ? 'gpuTitle' : 'title']),
    headline: say((texts) => texts.comparison.before.headline),
    detail: isSimplyBusy
      ? say((texts) => texts.comparison.before.busy)
      : side.say((texts) => texts.call[side.wording.call].headline),
  } as const;
  // The cover's bars are emptied first, or the second side's colour would show in the first side's lanes.
  const lanes = previous.lanes?.map(clearLaneFill);
  const act = layOutCallScene(buildCallPlayback(side, kit.words), captions, kit, { lanes });
  return { ...act, name: 'The call before' };
}

export const before = defineAct({
  needs: NEEDS_PAIR,
  measuredAs: 'pair',
  select: ({ pair }) => pair,
  layOut: layOutBeforeAct,
  View: CallView,
});
