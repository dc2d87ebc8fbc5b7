import type { Notation } from '../../measurement/units';
import type { ENGLISH_LABELS, ENGLISH_LINES } from './en';

/** The texts that an author can override. Numbers enter them through placeholders. */
export type Lines = typeof ENGLISH_LINES;

type Labels = typeof ENGLISH_LABELS;

/** Gets a number as it is shown, and its value, for agreement. */
type Counted = (shown: string, value: number) => string;

/** Every word of the video, the subtitles, the cover and the post, in one language. */
export interface Wording extends Labels {
  notation: Notation;
  factor: Counted;
  byPercent: (shown: string) => string;
  counts: Record<'kernels' | 'runs' | 'medianOf', Counted>;
  lines: Lines;
}
