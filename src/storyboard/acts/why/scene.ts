import type { LayoutKit } from '../../../parts/layout-kit';
import type { Illustration } from '../../scenes/illustration';
import type { CauseStory } from '../../../story/cause';

/** Draws a cause's mechanism, and then its cure's. Returns nothing for another cause. */
export type IllustrateCause = (cause: CauseStory, kit: LayoutKit) => Illustration | undefined;
