// Compares two versions of some Python line by line, for the diff that shows a change in the video.
import { sum } from 'd3-array';
import { diffArrays } from 'diff';
import { wrapCode } from './python';

export interface DiffLine {
  sign: '+' | '-' | ' ';
  text: string;
}

/** A diff of this size fits in every shape of video. */
export const MAX_DIFF_SIZE = { columns: 42, rows: 9 };

function diffLines(before: string[], after: string[], comparator?: (a: string, b: string) => boolean) {
  return diffArrays(before, after, { comparator }).flatMap(({ added, removed, value }) =>
    value.map((text): DiffLine => ({ sign: added ? '+' : removed ? '-' : ' ', text })),
  );
}

/**
 * Lists the lines of both versions, with removed lines before added ones. A line that was only indented, for
 * example under a new `with`, counts as unchanged, unless the indentation is the only change there is.
 */
export function diffCodeLines(before: string[], after: string[]): DiffLine[] {
  const ignoringIndent = diffLines(before, after, (a, b) => a.trim() === b.trim());
  const hasChange = ignoringIndent.some(({ sign }) => sign !== ' ');
  return hasChange ? ignoringIndent : diffLines(before, after);
}

/** Counts the lines that changed. A line that was replaced counts once, and a blank line not at all. */
export function countChangedLines(lines: DiffLine[]): number {
  const countLines = (sign: DiffLine['sign']) => lines.filter((it) => it.sign === sign && it.text).length;
  return Math.max(countLines('+'), countLines('-'));
}

export function canShowWholeDiff(lines: DiffLine[]): boolean {
  const rowCount = sum(lines, ({ text }) => wrapCode(text, MAX_DIFF_SIZE.columns)?.length ?? Infinity);
  return rowCount <= MAX_DIFF_SIZE.rows;
}
