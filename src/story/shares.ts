import { greatest, sum } from 'd3-array';
import { mapDefined } from '../common/map-defined';
import { MAX_SHARE_ROWS, roundToWholePercents } from '../common/units';
import { findFinding } from '../analysis/findings';
import { categorizeWork } from '../analysis/work-categories';
import type { WorkOrigin } from '../recording/timeline';
import type { ColorName } from '../parts/colors';
import { formatWholeNumber, formatWholePercent, formatNonzeroPercent } from '../words/figures';
import type { LayoutKit } from '../parts/layout-kit';
import { toScreenText } from '../common/screen-text';
import type { Words } from '../words';
import type { TextFormatter } from '../words/placeholders';
import type { ProfileStory } from './profile';
import { type WorkWording, chooseWorkWording } from './profile-wording';
import type { Reading } from '../parts/readings';

/** What fills the GPU's time: the phases of a training step, or else three sorts of work and the rest. */
export interface SharesStory extends WorkWording {
  groups: (Reading & { amount: number })[];
  placeOf: (work: WorkOrigin) => number;
  say: TextFormatter;
}

const RANK_COLORS: ColorName[] = ['queue', 'accent', 'gpu', 'faint'];
const PHASE_COLORS = { copy: 'queue', forward: 'gpu', backward: 'accent', optimizer: 'event' } as const;

export function nameWorkCategory(sort: string, { profile }: Words): string {
  const known: Partial<Record<string, string>> = profile.sorts;
  return (Object.hasOwn(known, sort) && known[sort]) || toScreenText(sort);
}

export function buildSharesStory(subject: ProfileStory, kit: LayoutKit): SharesStory {
  const { operators, stepPhases, diagnosis } = subject;
  const { words } = kit;
  const named = operators.slice(0, operators.length > MAX_SHARE_ROWS ? MAX_SHARE_ROWS - 1 : undefined);
  const rest = { name: 'rest', share: sum(operators.slice(named.length), (it) => it.share) };
  const parts =
    stepPhases?.map(({ name, share }) => ({
      name: words.profile.phases[name],
      share,
      color: PHASE_COLORS[name],
    })) ??
    [...named, ...(rest.share > 0 ? [rest] : [])].map(({ name, share }, rank) => ({
      name: nameWorkCategory(name, words),
      share,
      color: RANK_COLORS[rank] ?? 'faint',
    }));
  const percents = roundToWholePercents((stepPhases ?? operators).map((it) => it.share));
  const groups = parts.map(({ name, share, color }, at) => ({
    name,
    color,
    amount: share,
    outOf: 1,
    shown: formatNonzeroPercent((percents[at] ?? 0) / 100),
  }));

  function placeOf(work: WorkOrigin): number {
    const place = stepPhases
      ? stepPhases.findIndex(({ name }) => name === (work.phase ?? 'forward'))
      : named.findIndex(({ name }) => name === categorizeWork(work));
    return place < 0 ? groups.length - 1 : place;
  }

  const fact = chooseWorkWording(subject);
  // A caption takes the share from its bar, so that the two are rounded alike.
  const share =
    groups.find((it) => Math.abs(it.amount - fact.share) < 1e-3)?.shown ?? formatWholePercent(fact.share);
  const far = findFinding(diagnosis.waste, 'far-from-limit');
  const topSort = fact.key === 'far-from-limit' ? far?.work.name : operators[0]?.name;
  const top = topSort && nameWorkCategory(topSort, words);
  const limit = mapDefined(far?.ofLimit ?? diagnosis.healthyAt, formatNonzeroPercent);
  const phase = stepPhases && greatest(groups, (it) => it.amount)?.name;
  const [oddSize] = diagnosis.waste.flatMap((it) => (it.code === 'slow-op' ? it.oddSizes : []));
  const size = mapDefined(oddSize, (it) => formatWholeNumber(it, words));
  const key = fact.key === 'unaligned' && size ? 'oddSize' : fact.key;
  return {
    ...fact,
    key,
    groups,
    placeOf,
    say: kit.sayWith({ ...subject.figures, share, top, size, phase, limit }),
  };
}
