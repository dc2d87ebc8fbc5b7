import { OPENING } from '../../../storyboard/film';

export const CUES = { ...OPENING, runs: [0.58, 2.5], median: [2.5, 2.83], verdict: [2.83, 3.17] } as const;
