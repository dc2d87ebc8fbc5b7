// The act "cure": an example of the advised change, or the author's own diff, over the call's time before and after it.
import type { CureStory } from '../../../story/cure';
import type { Words } from '../../../words';
import { defineAct } from '../../act';
import { DiffView, layOutDiffScene } from '../../scenes/diff';

function pickHeadline({ key, isCombined }: CureStory, { cures, profile }: Words): string {
  if (isCombined) return profile.cure.gains.measured.headline;
  return key ? cures[key].tip : profile.cure.own.headline;
}

export const cure = defineAct({
  needs: 'a call for which the diagnosis has a cure. The report says why this one has none',
  measuredAs: 'torch',
  showsDiagnosis: true,
  select: ({ getCure }) => getCure(),
  layOut(story, kit, previous) {
    const { key, lines, gain, readings, say } = story;
    const captions = {
      tone: 'info',
      title: say((texts) => texts.profile.cure.title),
      headline: say((texts) => pickHeadline(story, texts)),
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
