import type { Notation } from '../common/units';

/** Gets a number as it is shown, and its value, so that the words can agree with it. */
type Counted = (shown: string, value: number) => string;

/** How a language writes numbers. An author cannot override it. */
export interface Grammar {
  notation: Notation;
  factor: Counted;
  byPercent: (shown: string) => string;
  counts: Record<'kernels' | 'runs' | 'medianOf' | 'lines' | 'cures' | 'variants' | 'times', Counted>;
}
