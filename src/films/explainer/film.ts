import type { Analysis } from '../../measurement/analysis/analyze';
import { coverScene } from '../../storyboard/cover';
import type { Film, Kit } from '../../storyboard/film';
import { footerScene } from '../../storyboard/footer';
import type { Props } from '../../storyboard/props';
import { callAct } from './call/scene';
import { claimsOf } from './checklist/claims';
import { checklistAct } from './checklist/scene';
import { eventsAct } from './events/scene';
import { hookOf } from './hook';
import { postOf } from './post';
import { scriptOf } from './script';
import { timerAct } from './timer/scene';

export type ExplainerAct = ReturnType<
  typeof callAct | typeof timerAct | typeof eventsAct | typeof checklistAct
>;

/** How to time GPU code, told with one measurement. Each act takes over objects from the one before. */
export function explainerOf(analysis: Analysis, props: Props, kit: Kit): Film<ExplainerAct> {
  const script = scriptOf(analysis, props, kit.words);

  const cover = coverScene(hookOf(script, kit.words), script.credits.logo, kit);
  const call = callAct(script, kit, cover);
  const timer = timerAct(script, kit, call.scene.lanes);
  const events = eventsAct(script, kit, timer.scene.listing);
  const checklist = checklistAct(
    script.voice.say((lines) => lines.checklist.title),
    claimsOf(script, kit.words),
    kit,
  );

  const post = postOf(script, kit.words);
  return {
    cover,
    acts: [call, timer, events, checklist],
    footer: footerScene(script.credits, kit),
    post: post.text,
    findings: analysis.findings.map(({ code, message }) => `Finding ${code}: ${message}`),
    warnings: [...script.voice.warnings, ...post.warnings],
  };
}
