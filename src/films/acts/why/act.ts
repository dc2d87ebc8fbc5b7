import type { Kit } from '../../../parts/kit';
import { defineAct } from '../../act';
import { drawnAct, DrawnView } from '../../scenes/drawn';
import type { Subjects } from '../../subjects/subjects';
import type { WhyScene } from './scene';

const SCENES: WhyScene[] = [];

export function whyOf({ profile }: Subjects, kit: Kit) {
  const finding = profile?.diagnosis.main;
  return finding && SCENES.map((scene) => scene({ finding, profile }, kit)).find(Boolean);
}

/** The mechanism of this recording's cause, with its own figures. */
export const why = defineAct({
  needs: 'a cause that it can draw, such as fp32 products or too many launches. The report names this one',
  measuredAs: 'timeline',
  subject: whyOf,
  make: (lesson) => drawnAct('The cause', lesson),
  View: DrawnView,
});
