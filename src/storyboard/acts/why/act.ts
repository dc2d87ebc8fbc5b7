// The act "why" shows how the diagnosed cause wastes time, with the recording's own figures, and then how its
// cure works. Each kind of cause has a scene of its own in this folder.
import type { LayoutKit } from '../../../parts/layout-kit';
import type { CauseStory } from '../../../story/cause';
import { defineAct } from '../../act';
import { type Illustration, IllustrationView, layOutIllustration } from '../../scenes/illustration';
import { illustrateAlignment } from './alignment';
import { illustrateAttention } from './attention';
import { illustrateFusion } from './fusion';
import { illustrateLaunches } from './launches';
import { illustrateOverlap } from './overlap';
import { illustratePrecision } from './precision';

/** A scene returns nothing for a cause that is not of its kind. */
type IllustrateCause = (cause: CauseStory, kit: LayoutKit) => Illustration | undefined;

/** The first scene that can draw the cause is played. */
const SCENES: IllustrateCause[] = [
  illustrateAttention,
  illustrateAlignment,
  illustrateFusion,
  illustratePrecision,
  illustrateLaunches,
  illustrateOverlap,
];

export const why = defineAct({
  needs: 'a cause that it can draw, such as fp32 products or too many launches. The report names this one',
  measuredAs: 'timeline',
  showsDiagnosis: true,
  select: ({ cause }, kit) => cause && SCENES.map((illustrate) => illustrate(cause, kit)).find(Boolean),
  layOut: (illustration, _kit, previous) => layOutIllustration('The cause', illustration, previous),
  View: IllustrationView,
});
