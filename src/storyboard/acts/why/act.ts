import { defineAct } from '../../act';
import { layOutIllustration, IllustrationView } from '../../scenes/illustration';
import { illustratePrecision } from './precision';
import { illustrateAlignment } from './alignment';
import { illustrateLaunches } from './launches';
import type { IllustrateCause } from './scene';
import { illustrateAttention } from './attention';
import { illustrateFusion } from './fusion';
import { illustrateOverlap } from './overlap';

const SCENES: IllustrateCause[] = [
  illustrateAttention,
  illustrateAlignment,
  illustrateFusion,
  illustratePrecision,
  illustrateLaunches,
  illustrateOverlap,
];

/** The mechanism of this recording's cause, with its own figures. */
export const why = defineAct({
  needs: 'a cause that it can draw, such as fp32 products or too many launches. The report names this one',
  measuredAs: 'timeline',
  showsDiagnosis: true,
  select: ({ cause }, kit) => cause && SCENES.map((scene) => scene(cause, kit)).find(Boolean),
  layOut: layOutIllustration('The cause'),
  View: IllustrationView,
});
