import { SEPARATOR } from '../../parts/footer';
import type { Kit } from '../../parts/kit';
import { codeBlock, fitPost, provenanceOf } from '../post';
import type { Words } from '../../words';
import { claimsOf } from '../acts/changes/claims';
import { type ChangeSubject, winnerIn } from '../subjects/change';
import type { Material } from '../subjects/material';
import { both, type PairSubject } from '../subjects/pair';
import { topicOf } from './hook';

/** A winner is plain code, so that it can be pasted. Other changes are diffs, with no context if `brief`. */
function formsOf({ winner, lines, say }: ChangeSubject, brief: boolean): string[] {
  const leftOut = say((it) => it.comparison.change.leftOutPost);
  if (!winner) {
    const isKept = (at: number) => !brief || lines[at]?.sign !== ' ';
    const rows = lines.flatMap(({ sign, text }, at) =>
      isKept(at) ? `${sign} ${text}` : isKept(at - 1) ? '  …' : [],
    );
    return [codeBlock('diff', rows), leftOut];
  }
  const { exact, sample } = winner;
  return [
    ...(exact.length > 0 ? [codeBlock('python', exact)] : []),
    ...(sample.length > 0
      ? [`${say((it) => it.comparison.change.samplePost)}\n${codeBlock('python', sample)}`]
      : []),
    leftOut,
  ];
}

/** The outcome and its reason, the lines that changed, and then the trials or else what the files show. */
export function postOf(subject: PairSubject, { change, trials }: Material, { words, warnings }: Kit) {
  const { story, sides, credits } = subject;
  const { outcome, reason, noise } = story;
  const tried = winnerIn(subject) && trials;
  const claims = claimsOf(subject, words).map(({ text, readings = [] }) => {
    const figures = readings.map(({ name, shown }) => (readings.length > 1 ? shown : `${name} ${shown}`));
    return [`• ${text}`, figures.join(' → ')].filter(Boolean).join(': ');
  });

  return fitPost(warnings, (quote, brief) => {
    const say = (pick: (words: Words['comparison']) => string) =>
      (change ?? subject).say((it) => pick(it.comparison), quote.name);
    const paragraph = [
      say((it) => it.outcomes[outcome].post),
      ...quote.lesser([reason && say((it) => it.reasons[reason].post), say((it) => it.noise[noise].post)]),
    ];
    const costs = change &&
      tried && [
        `${say((it) => it.change.outputs[change.output])}.`,
        change.isSlowToSetUp && say((it) => it.change.setupPost),
      ];
    const times = both(sides, ({ heading, clock, facts, show, count }) => {
      const runs = facts.run.sampleCount;
      const basis = runs && !brief ? ` (${words.counts.medianOf(count(runs), runs)})` : '';
      return `${heading.map(quote.name).join(SEPARATOR)}: ${show(clock.median)}${basis}`;
    });
    return [
      [say((it) => it[topicOf(subject, change)])],
      [paragraph.filter(Boolean).join(' ')],
      change ? [quote.code(...formsOf(change, brief)), costs?.filter(Boolean).join(' ') ?? ''] : [],
      quote.lesser(
        tried
          ? [
              say((it) => it.trials.post),
              ...tried.trials.map(({ name, result }) => `• ${quote.name(name)}: ${result}`),
            ]
          : times,
        2,
      ),
      tried || (change && brief) ? [] : claims,
      provenanceOf(credits, sides[1].facts.run.measuredAt, quote, brief),
    ];
  });
}
