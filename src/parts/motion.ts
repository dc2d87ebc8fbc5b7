import { type Box, lerp, progressBetween } from './geometry';

export const easeInOut = (progress: number): number => (1 - Math.cos(Math.PI * progress)) / 2;

export const easeOut = (progress: number): number => 1 - (1 - progress) ** 3;

/** Passes its goal a little and settles back. */
export const easeOutBack = (progress: number): number =>
  1 + 2.7 * (progress - 1) ** 3 + 1.7 * (progress - 1) ** 2;

/** The opacity of new text while the shapes move to their places. It waits until they are nearly there. */
export const fadeInAfterMorph = (morph: number): number => progressBetween(morph, 0.6, 1);

export function lerpBox(from: Box, to: Box, progress: number): Box {
  return {
    left: lerp(from.left, to.left, progress),
    top: lerp(from.top, to.top, progress),
    right: lerp(from.right, to.right, progress),
    bottom: lerp(from.bottom, to.bottom, progress),
  };
}
