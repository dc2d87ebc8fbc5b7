import { eitherWay } from '../../measurement/analysis/speedup';
import type { Kit } from '../../parts/kit';
import type { ActName } from '../acts';
import { hasMoreThanReason } from '../acts/changes/claims';
import { type FilmRecipe, noticesOf } from '../film';
import { winnerIn } from '../subjects/change';
import type { Material } from '../subjects/material';
import { NEEDS_PAIR, type PairSubject } from '../subjects/pair';
import { hookOf } from './hook';
import { postOf } from './post';

/** Tells the author why the film claims no speed-up, if timing the two as a pair could settle it. */
function adviceOf({ story, comparison }: PairSubject): string | undefined {
  if (story.outcome === 'unpaired')
    return 'One file is the second half of another pair, so the film claims no speed-up. Give it with its own first half, or time the two together with `regenerate --versus`.';
  if (comparison.paired || !['unlike', 'unclear'].includes(story.outcome)) return undefined;
  const why =
    story.outcome === 'unlike'
      ? 'Nothing shows that the two files did one task in like conditions'
      : 'The difference may be noise';
  return `${why}, so the film claims no speed-up. \`regenerate --versus\` times two versions together.`;
}

/** Beyond this ratio nobody asks whether the difference is noise. */
const PLAIN_RATIO = 1.25;

/** Four acts at most. Where the change in the code is known, its act replaces the least informative one. */
function actsOf(pair: PairSubject, { change }: Material, { words }: Kit): ActName[] {
  if (winnerIn(pair)) return ['before', 'trials', 'change', 'after'];
  if (!change) return ['before', 'after', 'samples', 'changes'];
  const { speedup = 1 } = pair.comparison;
  const acts: ActName[] = ['before', 'change', 'after'];
  if (eitherWay(speedup) < PLAIN_RATIO) return [...acts, 'samples'];
  return hasMoreThanReason(pair, words) ? [...acts, 'changes'] : acts;
}

/** Before and after: how much faster, whether that is more than noise, and why. */
export const comparison: FilmRecipe = {
  needs: NEEDS_PAIR,
  make(material, kit) {
    const { pair, change } = material;
    if (!pair) return undefined;
    const advice = adviceOf(pair);
    if (advice) kit.warnings.add(advice);
    return {
      hook: hookOf(pair, change),
      acts: actsOf(pair, material, kit),
      credits: pair.credits,
      post: postOf(pair, material, kit),
      findings: pair.sides.flatMap(({ analysis }, at) =>
        noticesOf(analysis.findings, at === 0 ? 'before' : 'after'),
      ),
    };
  },
};
