import type { Kit } from '../../../parts/kit';
import type { Lesson } from '../../scenes/drawn';
import type { Cause } from '../../subjects/cause';

/** Shows a mechanism as it is, and then as the cure would have it. Returns nothing for another cause. */
export type WhyScene = (cause: Cause, kit: Kit) => Lesson | undefined;
