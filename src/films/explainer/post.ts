import { captionOf } from '../../storyboard/caption';
import { SEPARATOR } from '../../storyboard/footer';
import type { Lines, Wording } from '../../storyboard/words/wording';
import type { Script } from './script';
import { postSnippet } from './snippets';
import { eventsMislead } from './story';

/** What the call does, what the timer made of it, why events do better, and the cure. */
export function postOf(script: Script, words: Wording) {
  const { story, voice, credits, facts, gpu, workload } = script;
  const { sampleCount, measuredAt } = facts.run;
  const misleads = story.events === 'missedWork' || eventsMislead(story);
  const why = misleads ? 'eventsMislead' : facts.found('gpu-idle') ? 'whyEventsIdle' : 'whyEvents';
  const tips = Object.keys(words.lines.tips) as (keyof Lines['tips'])[];

  return captionOf((quote, brief) => {
    const say = (pick: (lines: Lines) => string) => voice.say(pick, quote.name);
    const paragraph = [
      say((lines) => lines.call[story.call].post),
      say((lines) => lines.timer[story.timer].post),
      say((lines) => lines.post[why]),
      say((lines) => lines.cures[story.cure].post),
    ];
    const provenance = [
      gpu && quote.name(gpu),
      quote.name(workload),
      sampleCount && words.counts.medianOf(script.count(sampleCount), sampleCount),
      ...credits.caveats,
      ...(brief ? [] : [...credits.remarks, measuredAt?.slice(0, 10)]),
    ];
    return [
      [say((lines) => lines.topic)],
      [paragraph.filter(Boolean).join(' ')],
      tips.map((tip, index) => `${index + 1}. ${say((lines) => lines.tips[tip])}`),
      ['```python', ...postSnippet(script, quote.code(script.code), words), '```'],
      [provenance.filter(Boolean).join(SEPARATOR), quote.signature(credits.channel)],
    ];
  });
}
