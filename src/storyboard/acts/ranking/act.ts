// The act "ranking": several measurements race as bars, the fastest on top.
import type { LayoutKit } from '../../../parts/layout-kit';
import type { RankingStory } from '../../../story/ranking';
import { formatVerdictTexts } from '../../../words/placeholders';
import { defineAct, type Handover } from '../../act';
import { layOutRace, type Racer, RaceView } from '../../scenes/race';

const SECONDS = 9;

function layOutRankingAct(story: RankingStory, kit: LayoutKit, previous: Handover) {
  const { members, outcome, tone, say } = story;
  // The members come fastest first. The next act plays the slowest as "before" and the fastest as "after".
  const racers = members.map((member, rank): Racer => ({
    ...member,
    side: rank === 0 ? 'after' : rank === members.length - 1 ? 'before' : undefined,
  }));
  const captions = {
    tone,
    title: say((texts) => texts.series.ranking.title),
    ...formatVerdictTexts(say, (texts) => texts.series.ranking.outcomes[outcome]),
  };
  return { ...layOutRace('The ranking', racers, captions, kit, previous), seconds: SECONDS };
}

export const ranking = defineAct({
  needs:
    'from two to six measurements that are not the sizes of one sweep: give them with --series or the "series" prop',
  measuredAs: 'apart',
  select: ({ series }) => (series?.kind === 'ranking' ? series : undefined),
  layOut: layOutRankingAct,
  View: RaceView,
});
