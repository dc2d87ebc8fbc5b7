import { OPENING } from '../../../storyboard/opening';

export const CHECKLIST = {
  ...OPENING,
  card1: [0.17, 0.5],
  card2: [0.25, 0.58],
  card3: [0.33, 0.67],
  card4: [0.42, 0.75],
  evidence: [0.5, 1],
} as const;
