import type { Analysis } from '../../measurement/analysis/analyze';
import { coverScene } from '../../storyboard/cover';
import type { Film, Kit } from '../../storyboard/film';
import { footerScene } from '../../storyboard/footer';
import type { Props } from '../../storyboard/props';
import { checklistAct } from '../explainer/checklist/scene';
import { afterAct } from './after/scene';
import { beforeAct } from './before/scene';
import { claimsOf } from './changes/claims';
import { hookOf } from './hook';
import { postOf } from './post';
import { samplesAct } from './samples/scene';
import { type Script, scriptOf } from './script';
import { type Both, isChange } from './story';

export type ComparisonAct = ReturnType<
  typeof beforeAct | typeof afterAct | typeof samplesAct | typeof checklistAct
>;

/** Why the film gives no speed-up, where measuring otherwise would. */
function adviceOf({ story, comparison }: Script): string[] {
  if (comparison.paired || !['unlike', 'unclear'].includes(story.outcome)) return [];
  const why =
    story.outcome === 'unlike'
      ? 'Nothing shows that the two files did one task in like conditions'
      : 'The difference may be noise';
  return [`${why}, so the film claims no speed-up. \`regenerate --versus\` times two versions together.`];
}

/** Before and after: how much faster, whether that is more than noise, and why. */
export function comparisonOf(analyses: Both<Analysis>, props: Props, kit: Kit): Film<ComparisonAct> {
  const script = scriptOf(analyses, props, kit.words);
  const { voice, sides } = script;
  const claims = claimsOf(script, kit.words);

  const cover = coverScene(hookOf(script), script.credits.logo, kit);
  const before = beforeAct(script, kit, cover);
  const after = afterAct(script, kit, before.scene.lanes);
  const samples = samplesAct(script, kit, after.scene.rows);
  const changes = checklistAct(
    voice.say((lines) => lines.comparison.changes[isChange(script.story) ? 'title' : 'neutralTitle']),
    claims,
    kit,
  );

  const post = postOf(script, claims, kit.words);
  return {
    cover,
    acts: [before, after, samples, { ...changes, name: 'What changed' }],
    footer: footerScene(script.credits, kit),
    post: post.text,
    findings: analyses.flatMap(({ findings }, at) =>
      findings.map(({ code, message }) => `Finding ${code}, ${at === 0 ? 'before' : 'after'}: ${message}`),
    ),
    warnings: [...adviceOf(script), ...voice.warnings, ...sides[0].voice.warnings, ...post.warnings],
  };
}
