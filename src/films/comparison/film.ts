import type { FilmRecipe } from '../film';
import { NEEDS_PAIR, type PairSubject } from '../subjects/pair';
import { hookOf } from './hook';
import { postOf } from './post';

/** Why the film gives no speed-up, where measuring otherwise would. */
function adviceOf({ story, comparison }: PairSubject): string | undefined {
  if (comparison.paired || !['unlike', 'unclear'].includes(story.outcome)) return undefined;
  const why =
    story.outcome === 'unlike'
      ? 'Nothing shows that the two files did one task in like conditions'
      : 'The difference may be noise';
  return `${why}, so the film claims no speed-up. \`regenerate --versus\` times two versions together.`;
}

/** Before and after: how much faster, whether that is more than noise, and why. */
export const comparison: FilmRecipe = {
  needs: NEEDS_PAIR,
  make({ pair }, kit) {
    if (!pair) return undefined;
    const advice = adviceOf(pair);
    if (advice) kit.warnings.add(advice);
    return {
      hook: hookOf(pair),
      acts: ['before', 'after', 'samples', 'changes'],
      credits: pair.credits,
      post: postOf(pair, kit),
      findings: pair.sides.flatMap(({ analysis }, at) =>
        analysis.findings.map(
          ({ code, message }) => `Finding ${code}, ${at === 0 ? 'before' : 'after'}: ${message}`,
        ),
      ),
    };
  },
};
