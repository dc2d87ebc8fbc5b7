import type { Hook } from '../../storyboard/cover';
import { SEPARATOR } from '../../storyboard/footer';
import { both, type Script } from './script';

/** The cover: the outcome, over the two times. */
export function hookOf({ story, sides, voice }: Script): Hook {
  return {
    tone: story.tone,
    topic: voice.say((lines) => lines.comparison[story.isOfTwoGpus ? 'gpuTopic' : 'topic']),
    lead: voice.say((lines) => lines.comparison.outcomes[story.outcome].lead),
    punch: voice.say((lines) => lines.comparison.outcomes[story.outcome].punch),
    readings: both(sides, ({ heading, clock, color, show }) => ({
      name: heading.join(SEPARATOR),
      shown: show(clock.median),
      amount: clock.median,
      color,
    })),
  };
}
