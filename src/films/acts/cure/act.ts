import type { ActRecipe } from '../../act';
import { cureOf } from '../../subjects/cure';
import { diffAct } from '../change/act';

/** The one thing to do, as code. Its bar is only an outline, since nothing has measured it. */
export const cure = {
  needs: 'a call for which the diagnosis has a cure. The report says why this one has none',
  make({ profile }, kit, previous) {
    const subject = profile && cureOf(profile, kit);
    if (!subject) return undefined;
    const { key, lines, gain, readings, say } = subject;
    const captions = {
      tone: 'info',
      title: say((it) => it.profile.cure.title),
      headline: say((it) => it.cures[key].tip),
      detail: say((it) => it.profile.cure.gains[gain].detail),
    } as const;
    const act = diffAct(lines, readings, captions, kit, previous);
    return { ...act, name: 'The cure', seconds: 8, scene: { ...act.scene, isEstimate: true } };
  },
} satisfies ActRecipe;
