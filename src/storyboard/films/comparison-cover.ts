// The cover of the comparison film, and the topic that it shares with the post.
import type { CoverContent } from '../../parts/cover';
import type { ChangeStory } from '../../story/change';
import { listSideReadings, mapBoth, type PairStory } from '../../story/pair';
import { getCoverPicture, type Illustration } from '../scenes/illustration';

/** Returns the change if the gain may be credited to it. A recorded switch may not be all that the user changed. */
function findCreditedChange({ wording }: PairStory, change?: ChangeStory): ChangeStory | undefined {
  return wording.outcome === 'faster' && change?.source !== 'switch' ? change : undefined;
}

export function chooseTopicKey(pair: PairStory, change?: ChangeStory) {
  if (pair.wording.isOfTwoGpus) return 'gpuTopic';
  return findCreditedChange(pair, change) ? 'gainTopic' : 'topic';
}

/** A gain leads with the number of lines that were changed, if that is known. */
function writeLead(pair: PairStory, change?: ChangeStory): string {
  const credited = findCreditedChange(pair, change);
  if (credited?.count)
    return credited.say((it) => it.comparison.change[credited.count === 1 ? 'leadOfOne' : 'lead']);
  return pair.say((it) => it.comparison.outcomes[pair.wording.outcome].lead);
}

/** The cover states the outcome over the two times, and over an illustration of the cause if there is one. */
export function buildComparisonCover(
  pair: PairStory,
  change?: ChangeStory,
  illustration?: Illustration,
): CoverContent {
  const { wording, say } = pair;
  // Above an illustration, each side has half of the cover's width, which holds only the first part of its heading.
  const sides = illustration
    ? mapBoth(pair.sides, (it) => ({ ...it, heading: it.heading.slice(0, 1) }))
    : pair.sides;
  return {
    tone: wording.tone,
    topic: say((it) => it.comparison[chooseTopicKey(pair, change)]),
    shortTopic: say((it) => it.comparison.shortTopic),
    lead: writeLead(pair, change),
    punch: say((it) => it.comparison.outcomes[wording.outcome].punch),
    readings: listSideReadings(sides),
    ...getCoverPicture(illustration),
  };
}
