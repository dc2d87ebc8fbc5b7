import type { LayoutKit } from '../../parts/layout-kit';
import { formatCodeBlock, type PostDraft, formatPostCredits } from '../post';
import { type Illustration, formatIllustrationPost } from '../scenes/illustration';
import { buildCureStory } from '../../story/cure';
import { buildLineStory } from '../../story/line';
import type { ProfileStory } from '../../story/profile';
import { pickPaceTexts } from '../../story/profile-wording';
import { buildSharesStory } from '../../story/shares';
import { pickProfileTopic } from './profile-cover';

/** What sets the pace, what fills the GPU's time, the line that holds it up, and the cure. */
export function draftProfilePost(
  subject: ProfileStory,
  kit: LayoutKit,
  lesson: Illustration | undefined,
  hasShares: boolean,
): PostDraft {
  const [work, line, cure] = [
    buildSharesStory(subject, kit),
    buildLineStory(subject, kit),
    buildCureStory(subject, kit),
  ];
  const { say } = work;
  // The lessons on the limit and on the layers name the costliest part themselves.
  const isInLesson = lesson && (work.key === 'far-from-limit' || (work.key === 'plain' && !hasShares));
  const isWorkTold = work.groups.length > 0 && !isInLesson;
  // A slow copy is told in the GPU's time alone. The CPU's wait would be a second figure for the same thing.
  const isPaceTold = !(lesson && work.key === 'pageable');
  const areSharesListed = work.groups.length > 1 && (hasShares || !lesson || subject.stepPhases);
  const { isTuned, healthyAt } = subject.diagnosis;
  return (quote, brief) => [
    [say((it) => pickProfileTopic(subject, it), quote.name)],
    [
      [
        say(
          (it) => it.profile.call[subject.isPartial ? 'partialPost' : subject.isTrace ? 'tracePost' : 'post'],
        ),
        isPaceTold && say((it) => pickPaceTexts(subject, it).post),
        ...quote.lesser([isWorkTold && say((it) => it.profile.work[work.key].post, quote.name)]),
      ]
        .filter(Boolean)
        .join(' '),
    ],
    quote.lesser([formatIllustrationPost(lesson, quote.name)], 2),
    areSharesListed && work.key !== 'little' && !brief
      ? [
          say((it) => it.profile.operators.post),
          ...work.groups.map(({ name, shown }) => `• ${quote.name(name)}: ${shown}`),
        ]
      : [],
    line
      ? [
          line.say((it) => it.profile.line.cases[line.key].post),
          quote.code(formatCodeBlock('python', [line.code]), kit.words.comparison.change.leftOutPost),
        ]
      : [],
    cure
      ? [
          cure.say((it) => it.cures[cure.key].post),
          formatCodeBlock(
            'diff',
            cure.lines.map(({ sign, text }) => `${sign} ${text}`),
          ),
          cure.say((it) => it.profile.cure.gains[cure.gain].post),
        ]
      : [say((it) => it.profile.cure[isTuned ? 'noneHelped' : healthyAt ? 'healthy' : 'none'])],
    formatPostCredits(subject.credits, subject.run?.measuredAt, quote, brief),
  ];
}
