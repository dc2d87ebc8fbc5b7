import { OPENING } from '../../../storyboard/film';

export const CUES = {
  ...OPENING,
  /** One after another. */
  cards: [0.17, 0.92],
  verdict: [0.5, 1.25],
} as const;
