// The post of the profile film: the bottleneck, what fills the GPU's time, the costly line, and the cure.
import type { LayoutKit } from '../../parts/layout-kit';
import { buildCureStory, type CureStory } from '../../story/cure';
import { buildLineStory, type LineStory } from '../../story/line';
import type { ProfileStory } from '../../story/profile';
import { pickPaceTexts } from '../../story/profile-wording';
import { buildSharesStory, type SharesStory } from '../../story/shares';
import type { Words } from '../../words';
import {
  formatPostCredits,
  joinSentences,
  type PostDraft,
  type PostFormatter,
  retelling,
} from '../post/draft';
import { formatCodeBlock } from '../post/markup';
import { formatIllustrationPost, type Illustration } from '../scenes/illustration';
import { pickProfileTopic } from './profile-cover';

function chooseOpeningKey({ isPartial, isTrace }: ProfileStory) {
  if (isPartial) return 'partialPost';
  return isTrace ? 'tracePost' : 'post';
}

function chooseNoCureKey({ diagnosis }: ProfileStory) {
  if (diagnosis.isTuned) return 'noneHelped';
  return diagnosis.healthyAt ? 'healthy' : 'none';
}

function writeShares({ groups, say }: SharesStory, format: PostFormatter): string[] {
  const bullets = groups.map(({ name, shown }) => `• ${format.name(name)}: ${shown}`);
  return [say((it) => it.profile.operators.post), ...bullets];
}

function writeLine({ key, code, say }: LineStory, words: Words, format: PostFormatter): string[] {
  return [
    say((it) => it.profile.line.cases[key].post),
    format.code(formatCodeBlock('python', [code]), words.comparison.change.leftOutPost),
  ];
}

function writeCure({ key, lines, gain, say }: CureStory): string[] {
  const diff = lines.map(({ sign, text }) => `${sign} ${text}`);
  return [
    say((it) => it.cures[key].post),
    formatCodeBlock('diff', diff),
    say((it) => it.profile.cure.gains[gain].post),
  ];
}

/** `showsOperators` tells whether the film has the act "operators". */
export function draftProfilePost(
  profile: ProfileStory,
  kit: LayoutKit,
  illustration: Illustration | undefined,
  showsOperators: boolean,
): PostDraft {
  const shares = buildSharesStory(profile, kit);
  const line = buildLineStory(profile, kit);
  const cure = buildCureStory(profile, kit);
  const { key, groups, say } = shares;
  // The paragraphs for the acts "limit" and "layers" name the costliest work themselves.
  const isWorkIllustrated =
    illustration && (key === 'far-from-limit' || (key === 'plain' && !showsOperators));
  const describesWork = groups.length > 0 && !isWorkIllustrated;
  // An illustrated slow copy is given in the GPU's time. The CPU's wait would be a second figure for the same copy.
  const describesBottleneck = !(illustration && key === 'pageable');
  const listsShares =
    groups.length > 1 && key !== 'little' && (showsOperators || !illustration || profile.stepPhases);

  return (format, isBrief) => [
    [say((it) => pickProfileTopic(profile, it), format.name)],
    [
      joinSentences([
        say((it) => it.profile.call[chooseOpeningKey(profile)]),
        describesBottleneck && say((it) => pickPaceTexts(profile, it).post),
        ...format.optional([describesWork && say((it) => it.profile.work[key].post, format.name)]),
      ]),
    ],
    retelling(['operators'], listsShares && !isBrief ? writeShares(shares, format) : []),
    retelling(
      ['why', 'layers', 'limit'],
      format.optional([formatIllustrationPost(illustration, format.name)], 2),
    ),
    retelling(['line'], line?.isCause ? writeLine(line, kit.words, format) : []),
    retelling(['cure'], cure ? writeCure(cure) : [say((it) => it.profile.cure[chooseNoCureKey(profile)])]),
    formatPostCredits(profile.credits, profile.run?.measuredAt, format, isBrief),
  ];
}
