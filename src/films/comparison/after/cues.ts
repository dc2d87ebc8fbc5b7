import { OPENING } from '../../../storyboard/film';

export const CUES = { ...OPENING, play: [0.92, 3.42], verdict: [3.25, 3.58] } as const;
