// The story of a ranking: several variants of one task, the fastest first.
import { findSharedWork } from '../analysis/mechanisms';
import type { Analysis } from '../analysis/run-analysis';
import type { Ranking } from '../analysis/ranking';
import type { NotedReading } from '../parts/bar-rows';
import { type Captions, type Tone, TONE_COLOR } from '../parts/captions';
import type { LayoutKit } from '../parts/layout-kit';
import type { Words } from '../words';
import { chooseSharedUnit, formatCounted, formatFilmTime } from '../words/figures';
import { formatVerdictTexts, type TextFormatter } from '../words/placeholders';
import type { AuthorNames } from './names';
import { buildPairStory, mapBoth, type PairStory } from './pair';
import type { PairWording } from './pair-wording';
import { nameRankedRuns } from './ranking-names';
import { buildSeriesCredits, type SeriesStoryBase } from './series';
import { nameWorkCategory } from './shares';

export interface RankingStory extends SeriesStoryBase {
  kind: 'ranking';
  /** The bars, the fastest first. */
  members: NotedReading[];
  /** The slowest member against the fastest. */
  endsPair: PairStory;
  /** The key of the texts that say who won, if anyone did. */
  outcome: keyof Words['series']['ranking']['outcomes'];
  tone: Tone;
}

type Member = Ranking['members'][number];

function chooseTone({ outcome, isInDoubt, leaders, members }: Ranking): Tone {
  if (outcome === 'unlike' || isInDoubt) return 'caution';
  return leaders === members.length ? 'info' : 'right';
}

/** Says how a member compares with the leader, such as "2.1× slower". The leader itself has no `pair`. */
function describeGapToLeader({ isLevel, isComparable }: Member, pair?: PairStory): string | undefined {
  if (isLevel) return pair?.say((it) => it.series.ranking.level);
  return isComparable ? pair?.say((it) => it.series.ranking.behind) : undefined;
}

/** Names the kind of GPU work that all members do, such as "Attention". It is empty if they share none. */
function nameSharedWork(analyses: Analysis[], words: Words): string {
  const category = findSharedWork(analyses);
  return category ? nameWorkCategory(category, words).replace(/./, (letter) => letter.toUpperCase()) : '';
}

/** Writes the captions of the act that plays the slowest member against the fastest. */
function writeEndsCaptions({ outcome, reason, tone }: PairWording, say: TextFormatter): Captions {
  const captions = {
    tone,
    title: say((it) => it.series.ranking.endsTitle),
    ...formatVerdictTexts(say, (words) =>
      outcome === 'unlike' ? words.series.ranking.unlikeEnds : words.comparison.outcomes[outcome],
    ),
  };
  // The reason "work" quotes the GPU's busy times, whose ratio would differ from the ratio of the calls in the headline.
  if (!reason || reason === 'work') return captions;
  return { ...captions, detail: say((it) => it.comparison.reasons[reason].detail) };
}

/** `analyses` are those of the ranking's members, in the order in which the author gave them. */
export function buildRankingStory(
  ranking: Ranking,
  analyses: Analysis[],
  names: AuthorNames,
  kit: LayoutKit,
): RankingStory {
  const { words } = kit;
  const runs = analyses.map(({ run }) => run);
  const { barNames, sharedName } = nameRankedRuns(runs, words);
  const getName = ({ analysis }: Member) => barNames[analyses.indexOf(analysis)] ?? '';
  const [leader, ...followers] = ranking.members as [Member, ...Member[]];
  const slowest = followers.at(-1) ?? leader;
  const unit = chooseSharedUnit(leader.ms, slowest.ms);
  const tone = chooseTone(ranking);

  const pairWithLeader = ({ analysis, comparison }: Member) =>
    buildPairStory([analysis, leader.analysis], comparison, names, kit);
  const followerPairs = followers.map(pairWithLeader);
  const endsPair = followerPairs.at(-1) ?? pairWithLeader(leader);
  const members = ranking.members.map((member, rank) => ({
    name: getName(member),
    shown: formatFilmTime(member.ms, unit, words),
    amount: member.ms,
    color: rank < ranking.leaders ? TONE_COLOR[tone] : ('faint' as const),
    note: describeGapToLeader(member, followerPairs[rank - 1]),
  }));

  const workload = names.workload || sharedName || nameSharedWork(analyses, words);
  const listFormat = new Intl.ListFormat(words.notation.tag);
  const say = kit.sayWith({
    ...endsPair.figures,
    workload: workload || listFormat.format(barNames),
    count: formatCounted(members.length, 'variants', words),
    best: listFormat.format(members.slice(0, ranking.leaders).map((it) => it.name)),
    worst: getName(slowest),
  });
  const sides = mapBoth(endsPair.sides, (side, index) => ({
    ...side,
    heading: [getName(index === 0 ? slowest : leader)],
  }));
  return {
    kind: 'ranking',
    members,
    endsPair: { ...endsPair, sides },
    outcome: ranking.outcome,
    tone,
    say,
    ends: { sides, captions: writeEndsCaptions(endsPair.wording, say) },
    credits: buildSeriesCredits(followerPairs, analyses, workload),
    analyses: ranking.members.map((member) => [getName(member), member.analysis]),
  };
}
