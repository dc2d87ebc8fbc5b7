import { defineAct } from '../../act';
import { drawnAct, DrawnView } from '../../scenes/drawn';
import { bits } from './bits';
import { grid } from './grid';
import { launch } from './launch';
import type { WhyScene } from './scene';
import { scores } from './scores';
import { trips } from './trips';
import { turns } from './turns';

const SCENES: WhyScene[] = [scores, grid, trips, bits, launch, turns];

/** The mechanism of this recording's cause, with its own figures. */
export const why = defineAct({
  needs: 'a cause that it can draw, such as fp32 products or too many launches. The report names this one',
  measuredAs: 'timeline',
  showsDiagnosis: true,
  subject: ({ cause }, kit) => cause && SCENES.map((scene) => scene(cause, kit)).find(Boolean),
  make: drawnAct('The cause'),
  View: DrawnView,
});
