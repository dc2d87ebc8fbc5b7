/** The cover stands for the first second. */
export const CUES = {
  clear: [1.08, 1.33],
  rearrange: [1.17, 1.67],
  enter: [1.33, 1.67],
  play: [1.67, 4.42],
  verdict: [3, 3.33],
} as const;
