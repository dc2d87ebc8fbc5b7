import { SEPARATOR } from '../../storyboard/footer';
import type { Kit } from '../../storyboard/kit';
import { fitPost } from '../../storyboard/post';
import type { Words } from '../../storyboard/words';
import type { Say } from '../../storyboard/words/say';
import { postSnippet } from '../acts/snippets';
import type { RunSubject } from '../subjects/run';
import { eventsMislead } from '../subjects/run-story';

/** What the call does, what the timer made of it, why events do better, and the cure. */
export function postOf(subject: RunSubject, { words, warnings }: Kit) {
  const { story, credits, facts, gpu, workload } = subject;
  const { sampleCount, measuredAt } = facts.run;
  const misleads = story.events === 'missedWork' || eventsMislead(story);
  const why = misleads ? 'eventsMislead' : facts.found('gpu-idle') ? 'whyEventsIdle' : 'whyEvents';
  const tips = Object.keys(words.tips) as (keyof Words['tips'])[];

  return fitPost(warnings, (quote, brief) => {
    const say: Say = (pick) => subject.say(pick, quote.name);
    const paragraph = [
      say((it) => it.call[story.call].post),
      say((it) => it.timer[story.timer].post),
      say((it) => it.post[why]),
      ...[...new Set([story.card, ...story.cures.slice(0, brief ? 1 : 2)])].map((key) =>
        say((it) => it.cures[key].post),
      ),
    ];
    const provenance = [
      gpu && quote.name(gpu),
      quote.name(workload),
      sampleCount && words.counts.medianOf(subject.count(sampleCount), sampleCount),
      ...credits.caveats,
      ...(brief ? [] : [...credits.minorCaveats, measuredAt?.slice(0, 10)]),
    ];
    return [
      [say((it) => it.topic)],
      [paragraph.filter(Boolean).join(' ')],
      tips.map((tip, index) => `${index + 1}. ${say((it) => it.tips[tip])}`),
      ['```python', ...postSnippet(subject, quote.code(subject.code), words), '```'],
      [provenance.filter(Boolean).join(SEPARATOR), quote.signature(credits.channel)],
    ];
  });
}
