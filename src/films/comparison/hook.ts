import type { Hook } from '../../parts/cover';
import type { ChangeSubject } from '../subjects/change';
import { type PairSubject, readingsOf } from '../subjects/pair';

/** The change, if the cover may credit the gain to it. A recorded switch may not be all that was changed. */
const gainOf = ({ story }: PairSubject, change?: ChangeSubject) =>
  story.outcome === 'faster' && change?.source !== 'switch' ? change : undefined;

export const topicOf = (pair: PairSubject, change?: ChangeSubject) =>
  pair.story.isOfTwoGpus ? 'gpuTopic' : gainOf(pair, change) ? 'gainTopic' : 'topic';

/** The cover: the outcome, over the two times. For a gain, it leads with the number of lines changed, if known. */
export function hookOf(pair: PairSubject, change?: ChangeSubject): Hook {
  const { story, sides, say } = pair;
  const gain = gainOf(pair, change);
  return {
    tone: story.tone,
    topic: say((it) => it.comparison[topicOf(pair, change)]),
    shortTopic: say((it) => it.comparison.topic),
    lead:
      gain && gain.source !== 'sample'
        ? gain.say((it) => it.comparison.change[gain.count === 1 ? 'leadOfOne' : 'lead'])
        : say((it) => it.comparison.outcomes[story.outcome].lead),
    punch: say((it) => it.comparison.outcomes[story.outcome].punch),
    readings: readingsOf(sides),
  };
}
