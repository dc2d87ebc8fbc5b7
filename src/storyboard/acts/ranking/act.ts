import { formatVerdictTexts } from '../../../words/placeholders';
import { defineAct } from '../../act';
import { layOutRace, type Racer, RaceView } from '../../scenes/race';

/** The measurements race in the author's order, and line up by their times. */
export const ranking = defineAct({
  needs:
    'from two to six measurements that are not the sizes of one sweep: give them with --series or the "series" prop',
  measuredAs: 'apart',
  select: ({ series }) => (series?.kind === 'ranking' ? series : undefined),
  layOut({ members, outcome, tone, say }, kit, previous) {
    const racers = members.map((member, place): Racer => ({
      ...member,
      start: member.given,
      side: place === 0 ? 1 : place === members.length - 1 ? 0 : undefined,
    }));
    const captions = {
      tone,
      title: say((it) => it.series.ranking.title),
      ...formatVerdictTexts(say, (it) => it.series.ranking.outcomes[outcome]),
    };
    return { ...layOutRace('The ranking', racers, captions, kit, previous), seconds: 9 };
  },
  View: RaceView,
});
