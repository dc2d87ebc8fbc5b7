// The story of what fills the GPU's time: the phases of a training step, or else the costliest categories of work.
import { greatest, sum } from 'd3-array';
import { findFinding } from '../analysis/findings';
import { categorizeWork } from '../analysis/work-categories';
import { mapDefined } from '../common/map-defined';
import { toScreenText } from '../common/screen-text';
import { MAX_SHARE_ROWS, roundToWholePercents } from '../common/units';
import type { ColorName } from '../parts/colors';
import type { LayoutKit } from '../parts/layout-kit';
import type { Reading } from '../parts/readings';
import type { WorkOrigin } from '../recording/timeline';
import type { Words } from '../words';
import { formatNonzeroPercent, formatWholeNumber, formatWholePercent } from '../words/figures';
import type { TextFormatter } from '../words/placeholders';
import type { ProfileStory } from './profile';

export interface SharesStory {
  /** The key of the texts about the GPU's work. */
  key: keyof Words['profile']['work'];
  /** The share of the GPU's time that those texts are about. */
  share: number;
  /** One bar for each phase or category. */
  groups: (Reading & { amount: number })[];
  /** Returns the index of the group that a kernel or a copy belongs to. */
  findGroupIndex: (work: WorkOrigin) => number;
  say: TextFormatter;
}

const RANK_COLORS: ColorName[] = ['queue', 'accent', 'gpu', 'faint'];
const PHASE_COLORS = { copy: 'queue', forward: 'gpu', backward: 'accent', optimizer: 'event' } as const;

/** Translates a known category of work, such as "matmul". Any other category is an operator, and keeps its name. */
export function nameWorkCategory(category: string, words: Words): string {
  const translations: Partial<Record<string, string>> = words.profile.sorts;
  return (Object.hasOwn(translations, category) && translations[category]) || toScreenText(category);
}

/** Lists the categories that get a bar of their own. If there are too many, the last bar is kept for the rest. */
function listOwnCategories({ operators }: ProfileStory) {
  return operators.length > MAX_SHARE_ROWS ? operators.slice(0, MAX_SHARE_ROWS - 1) : operators;
}

function listBars(profile: ProfileStory, words: Words): { name: string; share: number; color: ColorName }[] {
  const { operators, stepPhases } = profile;
  if (stepPhases)
    return stepPhases.map(({ name, share }) => ({
      name: words.profile.phases[name],
      share,
      color: PHASE_COLORS[name],
    }));
  const categories = listOwnCategories(profile);
  const rest = { name: 'rest', share: sum(operators.slice(categories.length), (it) => it.share) };
  return (rest.share > 0 ? [...categories, rest] : categories).map(({ name, share }, rank) => ({
    name: nameWorkCategory(name, words),
    share,
    color: RANK_COLORS[rank] ?? 'faint',
  }));
}

export function buildSharesStory(profile: ProfileStory, { words, sayWith }: LayoutKit): SharesStory {
  const { operators, stepPhases, diagnosis } = profile;
  const percents = roundToWholePercents((stepPhases ?? operators).map((it) => it.share));
  const groups = listBars(profile, words).map(({ name, share, color }, index) => ({
    name,
    color,
    amount: share,
    outOf: 1,
    shown: formatNonzeroPercent((percents[index] ?? 0) / 100),
  }));

  const categories = listOwnCategories(profile);
  function findGroupIndex(work: WorkOrigin): number {
    const index = stepPhases
      ? stepPhases.findIndex(({ name }) => name === (work.phase ?? 'forward'))
      : categories.findIndex(({ name }) => name === categorizeWork(work));
    return index < 0 ? groups.length - 1 : index;
  }

  const { kind, share } = diagnosis.workFact;
  // A caption takes its percentage from the matching bar, so that the two are rounded alike.
  const matchingBar = groups.find((it) => Math.abs(it.amount - share) < 1e-3);
  const farFromLimit = findFinding(diagnosis.waste, 'far-from-limit');
  const topCategory = kind === 'far-from-limit' ? farFromLimit?.work.name : operators[0]?.name;
  // The act "why" draws the last odd size too.
  const oddSize = diagnosis.waste.flatMap((it) => (it.code === 'slow-op' ? it.oddSizes : [])).at(-1);
  return {
    key: kind === 'unaligned' && oddSize !== undefined ? 'oddSize' : kind,
    share,
    groups,
    findGroupIndex,
    say: sayWith({
      ...profile.figures,
      share: matchingBar?.shown ?? formatWholePercent(share),
      top: topCategory && nameWorkCategory(topCategory, words),
      size: mapDefined(oddSize, (it) => formatWholeNumber(it, words)),
      phase: stepPhases && greatest(groups, (it) => it.amount)?.name,
      limit: mapDefined(farFromLimit?.ofLimit ?? diagnosis.healthyAt, formatNonzeroPercent),
    }),
  };
}
