import type { LayoutKit } from '../../../parts/layout-kit';
import { clearLaneFill } from '../../../parts/lanes';
import { defineAct, type Handover } from '../../act';
import { layOutCallScene, CallView } from '../../scenes/call';
import { NEEDS_PAIR, type PairStory } from '../../../story/pair';
import { buildCallPlayback } from '../../../story/run';

/** The call before. It is the explainer's first act, with no lesson about the queue. */
function beforeAct({ sides: [side], wording: story, say }: PairStory, kit: LayoutKit, previous: Handover) {
  const isJustBusy = side.isAllWork && ['asynchronous', 'queue'].includes(side.wording.call);
  const captions = {
    tone: 'info',
    title: say((it) => it.comparison.before[story.isOfTwoGpus ? 'gpuTitle' : 'title']),
    headline: say((it) => it.comparison.before.headline),
    detail: isJustBusy
      ? say((it) => it.comparison.before.busy)
      : side.say((it) => it.call[side.wording.call].headline),
  } as const;
  // The cover's bars are emptied first, or the second side's colour would show in the first side's lanes.
  const lanes = previous.lanes?.map(clearLaneFill);
  return {
    ...layOutCallScene(buildCallPlayback(side, kit.words), captions, kit, { lanes }),
    name: 'The call before',
  };
}

export const before = defineAct({
  needs: NEEDS_PAIR,
  measuredAs: 'pair',
  select: ({ pair }) => pair,
  layOut: beforeAct,
  View: CallView,
});
