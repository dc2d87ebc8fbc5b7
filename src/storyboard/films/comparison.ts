// The comparison film: how much faster the code is after a change, whether that is more than noise, and why.
import { isCloseCall } from '../../analysis/comparison';
import { findConfirmedWinner } from '../../story/change';
import { hasSeveralDifferences } from '../../story/differences';
import { NEEDS_PAIR, type PairStory } from '../../story/pair';
import type { Story } from '../../story/story';
import type { Words } from '../../words';
import type { ActName } from '../acts';
import { buildComparisonCover } from './comparison-cover';
import { draftComparisonPost } from './comparison-post';
import { type FilmDefinition, formatFindingNotices } from './film';

/** Tells the author why the film claims no speed-up, if timing the two versions as a pair could settle it. */
function adviseOnPairing({ wording: { outcome }, comparison }: PairStory): string | undefined {
  if (outcome === 'unpaired')
    return 'One file is the second half of another pair, so the film claims no speed-up. Give it with its own first half, or time the two together with `regenerate --versus`.';
  if (comparison.paired || (outcome !== 'unlike' && outcome !== 'unclear')) return undefined;
  const reason =
    outcome === 'unlike'
      ? 'Nothing shows that the two files did one task in like conditions'
      : 'The difference may be noise';
  return `${reason}, so the film claims no speed-up. \`regenerate --versus\` times two versions together.`;
}

/** The film has four acts at most. If the changed code is known, its act replaces the least informative one. */
function chooseActs(
  pair: PairStory,
  { change, trials }: Story,
  words: Words,
  canDrawCause: boolean,
): ActName[] {
  const isTuned = findConfirmedWinner(pair) !== undefined;
  const isClose = isCloseCall(pair.comparison);
  if (canDrawCause && !isClose) {
    if (isTuned && trials?.trials.length !== 1) return ['why', 'trials', 'change'];
    if (change) return ['why', 'change', 'after'];
    // The act "after" plays the slow call too, so "before" is worth its time only if it shows the GPU's pauses.
    return pair.sides[0].breakdown?.starved ? ['before', 'why', 'after'] : ['why', 'after'];
  }
  if (isTuned) return ['before', 'trials', 'change', 'after'];
  if (!change) return ['before', 'after', 'samples', 'changes'];
  if (isClose) return ['before', 'change', 'after', 'samples'];
  if (hasSeveralDifferences(pair, words)) return ['before', 'change', 'after', 'changes'];
  return ['before', 'change', 'after'];
}

export const comparisonFilm: FilmDefinition = {
  needs: NEEDS_PAIR,
  measuredAs: 'pair',
  plan(story, { words, warnings }, findIllustration) {
    const { pair, change } = story;
    if (!pair) return undefined;
    const illustration = findIllustration('why');
    const advice = adviseOnPairing(pair);
    if (advice) warnings.add(advice);
    const [before, after] = pair.sides;
    return {
      cover: buildComparisonCover(pair, change, illustration),
      acts: chooseActs(pair, story, words, illustration !== undefined),
      credits: pair.credits,
      say: (change ?? pair).say,
      post: draftComparisonPost(pair, story, words, illustration),
      findings: [...formatFindingNotices(before, 'before'), ...formatFindingNotices(after, 'after')],
    };
  },
};
