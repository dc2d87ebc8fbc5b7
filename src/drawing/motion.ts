import type { Band } from '../storyboard/layout';

export const mix = (from: number, to: number, progress: number): number => from + (to - from) * progress;

/** Progress through one part of a cue. */
export const part = (progress: number, from: number, to: number): number =>
  Math.min(1, Math.max(0, (progress - from) / (to - from)));

export const easeInOut = (progress: number): number => (1 - Math.cos(Math.PI * progress)) / 2;

export const easeOut = (progress: number): number => 1 - (1 - progress) ** 3;

/** Brakes for longer than it speeds up: the end of the GPU's bar comes into view only in the last stretch. */
export const easeZoom = (progress: number): number => easeInOut(1 - (1 - progress) ** 1.35);

/** Passes its goal a little and settles back. */
export const overshoot = (progress: number): number =>
  1 + 2.7 * (progress - 1) ** 3 + 1.7 * (progress - 1) ** 2;

export function mixBands(from: Band, to: Band, progress: number): Band {
  return { top: mix(from.top, to.top, progress), height: mix(from.height, to.height, progress) };
}
