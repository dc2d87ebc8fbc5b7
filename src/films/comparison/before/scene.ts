import type { CoverScene } from '../../../storyboard/cover';
import type { Kit } from '../../../storyboard/film';
import { callActOf, callOrSketch } from '../../explainer/call/scene';
import type { Script } from '../script';

/** Act 1: the call before. It is the explainer's first act, with no lesson about the queue. */
export function beforeAct({ sides: [side], story, voice }: Script, kit: Kit, cover: CoverScene) {
  const isJustBusy = side.facts.eventIsWork && ['asynchronous', 'queue'].includes(side.story.call);
  const speech = {
    tone: 'info',
    title: voice.say((lines) => lines.comparison.before[story.isOfTwoGpus ? 'gpuTitle' : 'title']),
    headline: voice.say((lines) => lines.comparison.before.headline),
    detail: isJustBusy
      ? voice.say((lines) => lines.comparison.before.busy)
      : side.voice.say((lines) => lines.call[side.story.call].headline),
  } as const;
  // Both lanes belong to the first side, so the second's colour must not run into them.
  const emptied = { ...cover, bars: cover.bars.map((bar) => ({ ...bar, lane: { ...bar.lane, filled: 0 } })) };
  return { ...callActOf(side, callOrSketch(side), speech, kit, emptied), name: 'The call before' };
}
