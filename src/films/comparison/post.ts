import { SEPARATOR } from '../../storyboard/footer';
import type { Kit } from '../../storyboard/kit';
import { fitPost } from '../../storyboard/post';
import type { Words } from '../../storyboard/words';
import { claimsOf } from '../acts/changes/claims';
import { both, type PairSubject } from '../subjects/pair';

/** The outcome, its reason, whether it is more than noise, and the last act's cards as a list. */
export function postOf(subject: PairSubject, { words, warnings }: Kit) {
  const { story, sides, credits } = subject;
  const claims = claimsOf(subject, words);
  const { outcome, reason, noise, isOfTwoGpus } = story;
  return fitPost(warnings, (quote, brief) => {
    const say = (pick: (words: Words['comparison']) => string) =>
      subject.say((it) => pick(it.comparison), quote.name);
    const paragraph = [
      say((it) => it.outcomes[outcome].post),
      reason && say((it) => it.reasons[reason].post),
      say((it) => it.noise[noise].post),
    ];
    const times = both(sides, ({ heading, clock, facts, show, count }) => {
      const runs = facts.run.sampleCount;
      const basis = runs && !brief ? ` (${words.counts.medianOf(count(runs), runs)})` : '';
      return `${heading.map(quote.name).join(SEPARATOR)}: ${show(clock.median)}${basis}`;
    });
    const provenance = [
      ...credits.names.map(quote.name),
      ...credits.caveats,
      ...(brief ? [] : [...credits.minorCaveats, sides[1].facts.run.measuredAt?.slice(0, 10)]),
    ];
    return [
      [say((it) => (isOfTwoGpus ? it.gpuTopic : it.topic))],
      [paragraph.filter(Boolean).join(' ')],
      times,
      claims.map(({ text, readings = [] }) => {
        const figures = readings.map(({ name, shown }) => (readings.length > 1 ? shown : `${name} ${shown}`));
        return [`• ${text}`, figures.join(' → ')].filter(Boolean).join(': ');
      }),
      [provenance.filter(Boolean).join(SEPARATOR), quote.signature(credits.channel)],
    ];
  });
}
