import type { ActRecipe } from '../../act';
import { NEEDS_PAIR } from '../../subjects/pair';
import { isChange } from '../../subjects/pair-story';
import { checklistAct } from '../checklist/act';
import { claimsOf } from './claims';

/** What the two measurements show to have changed, as a checklist. */
export const changes = {
  needs: NEEDS_PAIR,
  make({ pair }, kit) {
    if (!pair) return undefined;
    const title = pair.say((it) => it.comparison.changes[isChange(pair.story) ? 'title' : 'neutralTitle']);
    return { ...checklistAct(title, claimsOf(pair, kit.words), kit), name: 'What changed' };
  },
} satisfies ActRecipe;
