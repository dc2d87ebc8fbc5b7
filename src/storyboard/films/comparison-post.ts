// The post of the comparison film: the outcome and its reason, the lines that changed, and the evidence.
import type { ChecklistItem } from '../../parts/checklist';
import { SEPARATOR } from '../../parts/footer';
import { findConfirmedWinner } from '../../story/change';
import { listDifferenceClaims } from '../../story/differences';
import type { PairSide, PairStory } from '../../story/pair';
import type { Story } from '../../story/story';
import type { Words } from '../../words';
import { formatCounted } from '../../words/figures';
import { formatChange } from '../post/code-change';
import {
  formatPostCredits,
  joinSentences,
  type PostDraft,
  type PostFormatter,
  retelling,
} from '../post/draft';
import { formatIllustrationPost, type Illustration } from '../scenes/illustration';
import { chooseTopicKey } from './comparison-cover';

/** Formats a difference as a bullet, such as "• Fewer launches: 218 → 1". */
function formatDifference({ text, readings = [] }: ChecklistItem): string {
  const figures = readings.map(({ name, shown }) => (readings.length > 1 ? shown : `${name} ${shown}`));
  return figures.length > 0 ? `• ${text}: ${figures.join(' → ')}` : `• ${text}`;
}

/** Formats one side's time, such as "Before: 5.02 ms (median of 50 runs)". */
function formatSideTime(side: PairSide, words: Words, format: PostFormatter, isBrief: boolean): string {
  const { sampleCount } = side.run;
  const time = `${side.heading.map(format.name).join(SEPARATOR)}: ${side.formatTime(side.clock.median)}`;
  return sampleCount && !isBrief ? `${time} (${formatCounted(sampleCount, 'medianOf', words)})` : time;
}

export function draftComparisonPost(
  pair: PairStory,
  story: Story,
  words: Words,
  illustration?: Illustration,
): PostDraft {
  const { change } = story;
  const { outcome, reason, noise } = pair.wording;
  // The trials are the evidence for a winner of --tune. For any other pair, it is the two times and the differences.
  const trials = findConfirmedWinner(pair) && story.trials?.trials;
  const differences = listDifferenceClaims(pair, words).map(formatDifference);

  return (format, isBrief) => {
    const say = (pick: (texts: Words['comparison']) => string) =>
      (change ?? pair).say((it) => pick(it.comparison), format.name);
    const summary = joinSentences([
      say((it) => it.outcomes[outcome].post),
      ...format.optional([reason && say((it) => it.reasons[reason].post), say((it) => it.noise[noise].post)]),
    ]);
    const sideEffects =
      change && trials
        ? [
            `${say((it) => it.change.outputs[change.output])}.`,
            change.isSlowToSetUp && say((it) => it.change.setupPost),
          ]
        : [];
    const listEvidence = () =>
      trials
        ? [
            say((it) => it.trials.post),
            ...trials.map(({ name, result }) => `• ${format.name(name)}: ${result}`),
          ]
        : pair.sides.map((side) => formatSideTime(side, words, format, isBrief));
    const code = retelling(
      ['change'],
      change ? [formatChange(change, format, isBrief), joinSentences(sideEffects)] : [],
    );
    const evidence = retelling(
      trials ? ['trials'] : ['after', 'samples'],
      format.optional(listEvidence(), illustration ? 1 : 2),
    );
    return [
      [say((it) => it[chooseTopicKey(pair, change)])],
      [summary],
      retelling(['why'], format.optional([formatIllustrationPost(illustration, format.name)], 2)),
      // The trials come before their winner's code, as in the film.
      ...(trials ? [evidence, code] : [code, evidence]),
      retelling(['changes'], trials || (change && isBrief) ? [] : differences),
      formatPostCredits(pair.credits, pair.sides[1].run.measuredAt, format, isBrief),
    ];
  };
}
