// Breaks prose into lines of about equal length, as CSS's `text-wrap: balance` does.

/** A line may break at a space, but not after a word of one or two letters, nor before a dash or a plus. */
const LINE_BREAK = /(?<!(?:^|\s)\p{L}{1,2}) +(?![—+] )/u;

/** Puts as many words on each line as fit. A word that does not fit even by itself gets a line of its own. */
export function fillLines(words: string[], fits: (line: string) => boolean): string[] {
  const lines: string[] = [];
  for (const word of words) {
    const longerLine = `${lines.at(-1) ?? ''} ${word}`;
    if (lines.length > 0 && fits(longerLine)) lines[lines.length - 1] = longerLine;
    else lines.push(word);
  }
  return lines;
}

/** Wraps a text into as few lines as possible. A text of two lines breaks after its colon, if it can. */
export function wrapText(text: string, maxWidth: number, measure: (line: string) => number): string[] {
  const words = text.split(LINE_BREAK);
  const wrapAt = (width: number) => fillLines(words, (line) => measure(line) <= width);
  let lines = wrapAt(maxWidth);

  const clauses = text.split(/(?<=:) +/);
  if (lines.length === 2 && clauses.length === 2 && clauses.every((clause) => measure(clause) <= maxWidth)) {
    return clauses;
  }
  // The lines are balanced by narrowing them for as long as that takes no extra line.
  for (let share = 0.95; share > 0.5 && lines.length > 1; share -= 0.05) {
    const narrowerLines = wrapAt(maxWidth * share);
    if (narrowerLines.length > lines.length) break;
    lines = narrowerLines;
  }
  return lines;
}
