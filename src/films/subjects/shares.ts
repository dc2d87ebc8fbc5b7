import { greatest, sum } from 'd3-array';
import { ifKnown } from '../../common/if-known';
import { MOST_SHARES, wholePercentsOf } from '../../common/units';
import { findingIn } from '../../measurement/analysis/findings';
import { sortOf } from '../../measurement/analysis/work-sorts';
import type { WorkOrigin } from '../../measurement/timeline';
import type { ColorName } from '../../parts/colors';
import { countOf, percentOf, shareOf } from '../../words/figures';
import type { Kit } from '../../parts/kit';
import { screenText } from '../../common/screen-text';
import type { Words } from '../../words';
import type { Say } from '../../words/say';
import type { ProfileSubject } from './profile';
import { type WorkFact, workFactOf } from './profile-story';
import type { Reading } from '../../parts/readings';

/** What fills the GPU's time: the phases of a training step, or else three sorts of work and the rest. */
export interface Shares extends WorkFact {
  groups: (Reading & { amount: number })[];
  placeOf: (work: WorkOrigin) => number;
  say: Say;
}

const RANK_COLORS: ColorName[] = ['queue', 'accent', 'gpu', 'faint'];
const PHASE_COLORS = { copy: 'queue', forward: 'gpu', backward: 'accent', optimizer: 'event' } as const;

export function sortName(sort: string, { profile }: Words): string {
  const known: Partial<Record<string, string>> = profile.sorts;
  return (Object.hasOwn(known, sort) && known[sort]) || screenText(sort);
}

export function sharesOf(subject: ProfileSubject, kit: Kit): Shares {
  const { operators, stepPhases, diagnosis } = subject;
  const { words } = kit;
  const named = operators.slice(0, operators.length > MOST_SHARES ? MOST_SHARES - 1 : undefined);
  const rest = { name: 'rest', share: sum(operators.slice(named.length), (it) => it.share) };
  const parts =
    stepPhases?.map(({ name, share }) => ({
      name: words.profile.phases[name],
      share,
      color: PHASE_COLORS[name],
    })) ??
    [...named, ...(rest.share > 0 ? [rest] : [])].map(({ name, share }, rank) => ({
      name: sortName(name, words),
      share,
      color: RANK_COLORS[rank] ?? 'faint',
    }));
  const percents = wholePercentsOf((stepPhases ?? operators).map((it) => it.share));
  const groups = parts.map(({ name, share, color }, at) => ({
    name,
    color,
    amount: share,
    outOf: 1,
    shown: shareOf((percents[at] ?? 0) / 100),
  }));

  function placeOf(work: WorkOrigin): number {
    const place = stepPhases
      ? stepPhases.findIndex(({ name }) => name === (work.phase ?? 'forward'))
      : named.findIndex(({ name }) => name === sortOf(work));
    return place < 0 ? groups.length - 1 : place;
  }

  const fact = workFactOf(subject);
  // A caption takes the share from its bar, so that the two are rounded alike.
  const share = groups.find((it) => Math.abs(it.amount - fact.share) < 1e-3)?.shown ?? percentOf(fact.share);
  const far = findingIn(diagnosis.waste, 'far-from-limit');
  const topSort = fact.key === 'far-from-limit' ? far?.work.name : operators[0]?.name;
  const top = topSort && sortName(topSort, words);
  const limit = ifKnown(far?.ofLimit ?? diagnosis.healthyAt, shareOf);
  const phase = stepPhases && greatest(groups, (it) => it.amount)?.name;
  const [oddSize] = diagnosis.waste.flatMap((it) => (it.code === 'slow-op' ? it.oddSizes : []));
  const size = ifKnown(oddSize, (it) => countOf(it, words));
  const key = fact.key === 'unaligned' && size ? 'oddSize' : fact.key;
  return {
    ...fact,
    key,
    groups,
    placeOf,
    say: kit.sayWith({ ...subject.figures, share, top, size, phase, limit }),
  };
}
