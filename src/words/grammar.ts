// The rules by which a language writes numbers. Unlike its texts, an author cannot change them.
import type { Notation } from '../common/units';

/** Adds words to a formatted number. It also gets the value, so that it can choose the plural form. */
type Pluralize = (formatted: string, value: number) => string;

export interface Grammar {
  notation: Notation;
  /** Writes a ratio, such as "4.4×". */
  factor: Pluralize;
  /** Writes a change in percent, such as "2%". */
  byPercent: (formatted: string) => string;
  /** Each of these writes a count with its noun, such as "218 kernels". */
  counts: Record<
    'kernels' | 'runs' | 'medianOf' | 'lines' | 'cures' | 'variants' | 'times' | 'products',
    Pluralize
  >;
}
