import { wrapCode } from './python';

export interface DiffLine {
  sign: '+' | '-' | ' ';
  text: string;
}

/** Both versions as one list, removed lines before added ones. A line that only changed its indent stays. */
export function diffOf(before: string[], after: string[]): DiffLine[] {
  const isKept = (was: number, now: number) => before[was]?.trim() === after[now]?.trim();
  // How many lines the two have in common from each pair of places on.
  const common = before.map(() => after.map(() => 0));
  const from = (was: number, now: number) => common[was]?.[now] ?? 0;
  for (const [was, row] of [...common.entries()].reverse()) {
    for (let now = after.length - 1; now >= 0; now--)
      row[now] = isKept(was, now)
        ? from(was + 1, now + 1) + 1
        : Math.max(from(was + 1, now), from(was, now + 1));
  }

  const lines: DiffLine[] = [];
  for (let [was, now] = [0, 0]; was < before.length || now < after.length;) {
    const isRemoved = was < before.length && from(was + 1, now) >= from(was, now + 1);
    const sign = isKept(was, now) ? ' ' : isRemoved ? '-' : '+';
    lines.push({ sign, text: (sign === '-' ? before[was] : after[now]) ?? '' });
    if (sign !== '+') was++;
    if (sign !== '-') now++;
  }
  if (lines.some(({ sign }) => sign !== ' ')) return lines;
  // In Python an indent alone can be the change.
  return lines.flatMap((line, row) =>
    line.text === before[row]
      ? line
      : [
          { sign: '-', text: before[row] ?? '' },
          { ...line, sign: '+' },
        ],
  );
}

/** A line that was replaced counts once. */
export const changedLinesIn = (lines: DiffLine[]): number =>
  Math.max(...['+', '-'].map((sign) => lines.filter((it) => it.sign === sign && it.text).length));

/** What every shape of video has room for. */
export const DIFF_ROOM = { columns: 42, rows: 9 };

export const fitsWhole = (lines: DiffLine[]): boolean =>
  lines.reduce((rows, { text }) => rows + (wrapCode(text, DIFF_ROOM.columns)?.length ?? Infinity), 0) <=
  DIFF_ROOM.rows;
