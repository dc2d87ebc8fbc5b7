import type { Hook } from '../../storyboard/cover';
import { SEPARATOR } from '../../storyboard/footer';
import { both, type PairSubject } from '../subjects/pair';

/** The cover: the outcome, over the two times. */
export function hookOf({ story, sides, say }: PairSubject): Hook {
  return {
    tone: story.tone,
    topic: say((it) => it.comparison[story.isOfTwoGpus ? 'gpuTopic' : 'topic']),
    lead: say((it) => it.comparison.outcomes[story.outcome].lead),
    punch: say((it) => it.comparison.outcomes[story.outcome].punch),
    readings: both(sides, ({ heading, clock, color, show }) => ({
      name: heading.join(SEPARATOR),
      shown: show(clock.median),
      amount: clock.median,
      color,
    })),
  };
}
