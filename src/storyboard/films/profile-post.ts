// The post of the profile film: the bottleneck, the costly line, what fills the GPU's time, and the cure.
import { isHealthy } from '../../analysis/outlook';
import type { CureStory } from '../../story/cure';
import type { LineStory } from '../../story/line';
import { arrangeAsSource } from '../../story/listed-lines';
import type { ProfileStory } from '../../story/profile';
import { pickPaceTexts } from '../../story/profile-wording';
import type { SharesStory } from '../../story/shares';
import type { Words } from '../../words';
import type { ActName } from '../acts';
import { formatDiff } from '../post/code-change';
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
  return isHealthy(diagnosis) ? 'healthy' : 'none';
}

function writeShares({ groups, say }: SharesStory, format: PostFormatter): string[] {
  const bullets = groups.map(({ name, shown }) => `• ${format.name(name)}: ${shown}`);
  return [say((it) => it.profile.operators.post), ...bullets];
}

/** The code is the costly line, under the head of its loop if that is in the same function. */
function writeLine({ key, listed, say }: LineStory, words: Words, format: PostFormatter): string[] {
  const shown = listed.filter(
    ({ id, role }) => role === 'costly' || (role === 'loop' && listed[0]?.loopIds.includes(id)),
  );
  const code = arrangeAsSource(shown, '    ').map((it) =>
    it.role === 'loop' ? `${it.code}  # ${it.figure}` : it.code,
  );
  return [
    say((it) => it.profile.line.cases[key].post, format.name),
    format.code(formatCodeBlock('python', code), words.comparison.change.leftOutPost),
  ];
}

function writeCure({ key, lines, gain, say }: CureStory, words: Words, format: PostFormatter): string[] {
  const gainText = say((it) => it.profile.cure.gains[gain].post);
  if (!key) {
    return [
      say((it) => it.profile.cure.own.post),
      format.ownCode(formatDiff(lines, false), words.comparison.change.leftOutPost),
      gainText,
    ];
  }
  return [
    joinSentences([say((it) => it.cures[key].post), say((it) => it.profile.cure.example.post)]),
    formatCodeBlock(
      'python',
      lines.map(({ text }) => text),
    ),
    gainText,
  ];
}

/** What the film shows, which its post follows. `acts` are those between the line and the cure. */
interface ShownParts {
  acts: ActName[];
  illustration?: Illustration;
  shares: SharesStory;
  line?: LineStory;
  cure?: CureStory;
}

export function draftProfilePost(
  profile: ProfileStory,
  { acts, illustration, shares, line, cure }: ShownParts,
  words: Words,
): PostDraft {
  const showsOperators = acts.includes('operators');
  // A film that only blames a line says nothing of the GPU's operators.
  const isAboutLine = line?.isCause && !illustration && !showsOperators;
  const { key, groups, say } = shares;
  // The paragraphs for the acts "limit" and "layers" name the costliest work themselves.
  const isWorkIllustrated =
    illustration && (key === 'far-from-limit' || (key === 'plain' && !showsOperators));
  const describesWork = groups.length > 0 && !isWorkIllustrated && !isAboutLine;
  // An illustrated slow copy is given in the GPU's time. The CPU's wait would be a second figure for the same copy.
  const describesBottleneck =
    !(illustration && key === 'pageable') && !(isAboutLine && profile.diagnosis.pace === 'gpu');
  const listsShares =
    groups.length > 1 &&
    key !== 'little' &&
    (showsOperators || (!line && (!illustration || profile.stepPhases)));

  return (format, isBrief) => [
    [say((it) => pickProfileTopic(profile, it), format.name)],
    [
      joinSentences([
        say((it) => it.profile.call[chooseOpeningKey(profile)]),
        describesBottleneck && say((it) => pickPaceTexts(profile, it).post),
        ...format.optional([describesWork && say((it) => it.profile.work[key].post, format.name)]),
      ]),
    ],
    retelling(['line'], line ? writeLine(line, words, format) : []),
    retelling(
      ['why', 'layers', 'limit'],
      format.optional([formatIllustrationPost(illustration, format.name)], 2),
    ),
    retelling(['operators'], listsShares && !isBrief ? writeShares(shares, format) : []),
    retelling(
      ['cure'],
      cure ? writeCure(cure, words, format) : [say((it) => it.profile.cure[chooseNoCureKey(profile)])],
    ),
    formatPostCredits(profile.credits, profile.run?.measuredAt, format, isBrief),
  ];
}
