import { timerVerdictOf } from '../../measurement/analysis/lesson';
import type { Kit } from '../../parts/kit';
import { codeBlock, fitPost, provenanceOf } from '../post';
import type { Words } from '../../words';
import type { Say } from '../../words/say';
import { postSnippet, STAND_IN } from '../acts/snippets';
import { choose } from '../subjects/choose';
import type { RunSubject } from '../subjects/run';
import { eventsMislead } from '../subjects/run-story';

/** What the call does, what the timer made of it, why events do better, and the cure. */
export function postOf(subject: RunSubject, { words, warnings, sayWith }: Kit) {
  const { story, credits, facts, gpu, workload } = subject;
  const { sampleCount, measuredAt } = facts.run;
  const misleads = story.events === 'missedWork' || eventsMislead(story);
  const why = choose<Exclude<keyof Words['post'], 'snippet'>>(
    [
      ['eventsMislead', misleads],
      ['whyEventsShort', timerVerdictOf(facts.wall, facts.event) !== 'agrees'],
      ['whyEventsIdle', facts.found('gpu-idle')],
    ],
    'whyEvents',
  );
  const tips = (Object.keys(words.tips) as (keyof Words['tips'])[]).filter(
    (tip) => facts.mode !== 'training' || !['eval', 'noGrad'].includes(tip),
  );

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
    const basis = sampleCount ? [words.counts.medianOf(subject.count(sampleCount), sampleCount)] : [];
    const names = gpu ? [gpu, workload] : [workload];
    const calls = [subject.code, `${STAND_IN}  # ${words.comments.longCall}`];
    const snippet = quote.code(
      ...calls.map((code) => codeBlock('python', postSnippet(subject, code, words))),
    );
    return [
      [say((it) => it.topic)],
      [paragraph.filter(Boolean).join(' ')],
      tips
        .map((tip) => say((it) => it.tips[tip]))
        .filter(Boolean)
        .map((tip, index) => `${index + 1}. ${tip}`),
      [sayWith({ ...subject.figures, snippet })((it) => it.post.snippet, quote.name)],
      provenanceOf({ ...credits, names, caveats: [...basis, ...credits.caveats] }, measuredAt, quote, brief),
    ];
  });
}
