// Easing curves and other helpers for motion. Each takes a progress from 0 to 1.
// Remotion's `Easing` is not used, because the parts must work without Remotion.
import { type Box, lerp, progressBetween } from './geometry';

export const easeInOut = (progress: number): number => (1 - Math.cos(Math.PI * progress)) / 2;

export const easeOut = (progress: number): number => 1 - (1 - progress) ** 3;

/** This curve overshoots 1 a little, and then settles back. */
export const easeOutBack = (progress: number): number =>
  1 + 2.7 * (progress - 1) ** 3 + 1.7 * (progress - 1) ** 2;

/**
 * Returns the opacity of an act's new text. `morph` is the progress of the previous act's shapes on the way to
 * their new places, and the text stays hidden until they are nearly there.
 */
export const fadeInAfterMorph = (morph: number): number => progressBetween(morph, 0.6, 1);

export function lerpBox(from: Box, to: Box, progress: number): Box {
  return {
    left: lerp(from.left, to.left, progress),
    top: lerp(from.top, to.top, progress),
    right: lerp(from.right, to.right, progress),
    bottom: lerp(from.bottom, to.bottom, progress),
  };
}
