import { captionOf } from '../../storyboard/caption';
import type { Claim } from '../../storyboard/cards';
import { SEPARATOR } from '../../storyboard/footer';
import type { Lines, Wording } from '../../storyboard/words/wording';
import { both, type Script } from './script';

/** The outcome, its reason, whether it is more than noise, and the last act's cards as a list. */
export function postOf({ story, sides, voice, credits }: Script, claims: Claim[], words: Wording) {
  const { outcome, reason, noise, isOfTwoGpus } = story;
  return captionOf((quote, brief) => {
    const say = (pick: (lines: Lines['comparison']) => string) =>
      voice.say((lines) => pick(lines.comparison), quote.name);
    const paragraph = [
      say((lines) => lines.outcomes[outcome].post),
      reason && say((lines) => lines.reasons[reason].post),
      say((lines) => lines.noise[noise].post),
    ];
    const times = both(sides, ({ heading, clock, facts, show, count }) => {
      const runs = facts.run.sampleCount;
      const basis = runs && !brief ? ` (${words.counts.medianOf(count(runs), runs)})` : '';
      return `${heading.map(quote.name).join(SEPARATOR)}: ${show(clock.median)}${basis}`;
    });
    const provenance = [
      ...credits.names.map(quote.name),
      ...credits.caveats,
      ...(brief ? [] : [...credits.remarks, sides[1].facts.run.measuredAt?.slice(0, 10)]),
    ];
    return [
      [say((lines) => (isOfTwoGpus ? lines.gpuTopic : lines.topic))],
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
