import type { Finding } from '../../../measurement/analysis/findings';
import type { Kit } from '../../../parts/kit';
import type { Lesson } from '../../scenes/drawn';
import type { ProfileSubject } from '../../subjects/profile';

/** A cause to explain. In a comparison or a ranking, `cured` is the recording from which it is gone. */
export interface Cause {
  finding: Finding;
  profile: ProfileSubject;
  cured?: ProfileSubject;
}

/** Shows a mechanism as it is, and then as the cure would have it. Returns nothing for another cause. */
export type WhyScene = (cause: Cause, kit: Kit) => Lesson | undefined;
