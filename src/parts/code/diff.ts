import { diffArrays } from 'diff';
import { wrapCode } from './python';

export interface DiffLine {
  sign: '+' | '-' | ' ';
  text: string;
}

function linesOf(before: string[], after: string[], comparator?: (a: string, b: string) => boolean) {
  return diffArrays(before, after, { comparator }).flatMap(({ added, removed, value }) =>
    value.map((text): DiffLine => ({ sign: added ? '+' : removed ? '-' : ' ', text })),
  );
}

/** Both versions as one list, removed lines before added ones. A line that only changed its indent stays. */
export function diffCodeLines(before: string[], after: string[]): DiffLine[] {
  const lines = linesOf(before, after, (a, b) => a.trim() === b.trim());
  // In Python an indent alone can be the change.
  return lines.some(({ sign }) => sign !== ' ') ? lines : linesOf(before, after);
}

/** A line that was replaced counts once. */
export const countChangedLines = (lines: DiffLine[]): number =>
  Math.max(...['+', '-'].map((sign) => lines.filter((it) => it.sign === sign && it.text).length));

/** A diff of this size fits in every shape of video. */
export const MAX_DIFF_SIZE = { columns: 42, rows: 9 };

export const canShowWholeDiff = (lines: DiffLine[]): boolean =>
  lines.reduce((rows, { text }) => rows + (wrapCode(text, MAX_DIFF_SIZE.columns)?.length ?? Infinity), 0) <=
  MAX_DIFF_SIZE.rows;
