// The Russian texts of the act "why", by scene.
import { precision } from './precision';
import { alignment } from './alignment';
import { launch } from './launch';
import { attention } from './attention';
import { fusion } from './fusion';
import { overlap } from './overlap';

/** The keys are those of the `words` prop, which saved props files rely on. */
export const why = {
  scores: attention,
  grid: alignment,
  trips: fusion,
  bits: precision,
  launch,
  turns: overlap,
};
