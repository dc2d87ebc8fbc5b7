import type { Kit } from '../../../parts/kit';
import type { Lesson } from '../../scenes/drawn';
import type { Cause } from '../../subjects/cause';

/** Draws a cause's mechanism, and then its cure's. Returns nothing for another cause. */
export type WhyScene = (cause: Cause, kit: Kit) => Lesson | undefined;
