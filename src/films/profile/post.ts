import type { Kit } from '../../parts/kit';
import { codeBlock, type Draft, provenanceOf } from '../post';
import { type Lesson, postOfLesson } from '../scenes/drawn';
import { cureOf } from '../subjects/cure';
import { lineOf } from '../subjects/line';
import type { ProfileSubject } from '../subjects/profile';
import { paceLinesOf } from '../subjects/profile-story';
import { sharesOf } from '../subjects/shares';
import { topicOf } from './hook';

/** What sets the pace, what fills the GPU's time, the line that holds it up, and the cure. */
export function postOf(
  subject: ProfileSubject,
  kit: Kit,
  lesson: Lesson | undefined,
  hasShares: boolean,
): Draft {
  const [work, line, cure] = [sharesOf(subject, kit), lineOf(subject, kit), cureOf(subject, kit)];
  const { say } = work;
  // The lessons on the limit and on the layers name the costliest part themselves.
  const isInLesson = lesson && (work.key === 'far-from-limit' || (work.key === 'plain' && !hasShares));
  const isWorkTold = work.groups.length > 0 && !isInLesson;
  // A slow copy is told in the GPU's time alone. The CPU's wait would be a second figure for the same thing.
  const isPaceTold = !(lesson && work.key === 'pageable');
  const areSharesListed = work.groups.length > 1 && (hasShares || !lesson || subject.stepPhases);
  const { isTuned, healthyAt } = subject.diagnosis;
  return (quote, brief) => [
    [say((it) => topicOf(subject, it), quote.name)],
    [
      [
        say(
          (it) => it.profile.call[subject.isPartial ? 'partialPost' : subject.isTrace ? 'tracePost' : 'post'],
        ),
        isPaceTold && say((it) => paceLinesOf(subject, it).post),
        ...quote.lesser([isWorkTold && say((it) => it.profile.work[work.key].post, quote.name)]),
      ]
        .filter(Boolean)
        .join(' '),
    ],
    quote.lesser([postOfLesson(lesson, quote.name)], 2),
    areSharesListed && work.key !== 'little' && !brief
      ? [
          say((it) => it.profile.operators.post),
          ...work.groups.map(({ name, shown }) => `• ${quote.name(name)}: ${shown}`),
        ]
      : [],
    line
      ? [
          line.say((it) => it.profile.line.cases[line.key].post),
          quote.code(codeBlock('python', [line.code]), kit.words.comparison.change.leftOutPost),
        ]
      : [],
    cure
      ? [
          cure.say((it) => it.cures[cure.key].post),
          codeBlock(
            'diff',
            cure.lines.map(({ sign, text }) => `${sign} ${text}`),
          ),
          cure.say((it) => it.profile.cure.gains[cure.gain].post),
        ]
      : [say((it) => it.profile.cure[isTuned ? 'noneHelped' : healthyAt ? 'healthy' : 'none'])],
    provenanceOf(subject.credits, subject.run?.measuredAt, quote, brief),
  ];
}
