import { headlineAndDetail } from '../../../words/say';
import type { ActRecipe } from '../../act';
import { raceAct, type Runner } from './race';

/** The measurements race in the author's order, and line up by their times. */
export const ranking = {
  needs: 'from two to six measurements that are not the sizes of one sweep: give them with --series',
  make({ series }, kit, previous) {
    if (series?.kind !== 'ranking') return undefined;
    const { members, outcome, tone, say } = series;
    const runners = members.map((member, place): Runner => ({
      ...member,
      start: member.given,
      side: place === 0 ? 1 : place === members.length - 1 ? 0 : undefined,
    }));
    const captions = {
      tone,
      title: say((it) => it.series.ranking.title),
      ...headlineAndDetail(say, (it) => it.series.ranking.outcomes[outcome]),
    };
    return { ...raceAct('The ranking', runners, captions, kit, previous), seconds: 9 };
  },
} satisfies ActRecipe;
