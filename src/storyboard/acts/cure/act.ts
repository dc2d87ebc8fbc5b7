import { defineAct } from '../../act';
import { layOutDiffScene, DiffView } from '../../scenes/diff';
import { buildCureStory } from '../../../story/cure';

/** The one thing to do, as code. Its bar is only an outline, unless --tune has measured it. */
export const cure = defineAct({
  needs: 'a call for which the diagnosis has a cure. The report says why this one has none',
  measuredAs: 'torch',
  showsDiagnosis: true,
  select: ({ profile }, kit) => profile && buildCureStory(profile, kit),
  layOut({ key, lines, gain, readings, say }, kit, previous) {
    const captions = {
      tone: 'info',
      title: say((it) => it.profile.cure.title),
      headline: say((it) => it.cures[key].tip),
      detail: say((it) => it.profile.cure.gains[gain].detail),
    } as const;
    const act = layOutDiffScene(lines, readings, captions, kit, previous);
    return { ...act, name: 'The cure', seconds: 8, scene: { ...act.scene, isEstimate: gain !== 'measured' } };
  },
  View: DiffView,
});
