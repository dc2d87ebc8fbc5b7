// The act "cure": an example of the advised change, or the author's own diff, over the call's time before and after it.
import { buildCureStory } from '../../../story/cure';
import { defineAct } from '../../act';
import { DiffView, layOutDiffScene } from '../../scenes/diff';

export const cure = defineAct({
  needs: 'a call for which the diagnosis has a cure. The report says why this one has none',
  measuredAs: 'torch',
  showsDiagnosis: true,
  select: buildCureStory,
  layOut({ key, lines, gain, readings, say }, kit, previous) {
    const captions = {
      tone: 'info',
      title: say((texts) => texts.profile.cure.title),
      headline: say((texts) => (key ? texts.cures[key].tip : texts.profile.cure.own.headline)),
      detail: say((texts) => texts.profile.cure.gains[gain].detail),
    } as const;
    const act = layOutDiffScene(
      lines,
      readings,
      captions,
      kit,
      previous,
      key && kit.words.profile.cure.example.tag,
    );
    // The time after the cure is an estimate, unless --tune has measured it.
    return {
      ...act,
      name: 'The cure',
      seconds: 8,
      scene: { ...act.scene, isEstimate: gain !== 'measured' },
    };
  },
  View: DiffView,
});
