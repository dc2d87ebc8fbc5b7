import type { Kit } from '../../../parts/kit';
import { emptied } from '../../../parts/lanes';
import { defineAct, type Handover } from '../../act';
import { callActOf, CallView } from '../../scenes/call';
import { NEEDS_PAIR, type PairSubject } from '../../subjects/pair';
import { playedOf } from '../../subjects/run';

/** The call before. It is the explainer's first act, with no lesson about the queue. */
function beforeAct({ sides: [side], story, say }: PairSubject, kit: Kit, previous: Handover) {
  const isJustBusy = side.isAllWork && ['asynchronous', 'queue'].includes(side.story.call);
  const captions = {
    tone: 'info',
    title: say((it) => it.comparison.before[story.isOfTwoGpus ? 'gpuTitle' : 'title']),
    headline: say((it) => it.comparison.before.headline),
    detail: isJustBusy
      ? say((it) => it.comparison.before.busy)
      : side.say((it) => it.call[side.story.call].headline),
  } as const;
  // The cover's bars are emptied first, or the second side's colour would show in the first side's lanes.
  const lanes = previous.lanes?.map(emptied);
  return { ...callActOf(playedOf(side, kit.words), captions, kit, { lanes }), name: 'The call before' };
}

export const before = defineAct({
  needs: NEEDS_PAIR,
  measuredAs: 'pair',
  subject: ({ pair }) => pair,
  make: beforeAct,
  View: CallView,
});
