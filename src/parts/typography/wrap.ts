/** A line may break at a space, but not after a word of one or two letters, nor before a dash or a plus. */
const BREAKS = /(?<!(?:^|\s)\p{L}{1,2}) +(?![—+] )/u;

/** Each line takes as many words as fit. */
export function fillLines(words: string[], fits: (line: string) => boolean): string[] {
  const lines: string[] = [];
  for (const word of words) {
    const longer = `${lines.at(-1) ?? ''} ${word}`;
    if (lines.length > 0 && fits(longer)) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

/** As few lines as fit, broken after a colon or about equally long. A word wider than `room` gets a line to itself. */
export function wrapText(text: string, room: number, widthOf: (line: string) => number): string[] {
  const words = text.split(BREAKS);
  const linesIn = (width: number) => fillLines(words, (it) => widthOf(it) <= width);
  let lines = linesIn(room);
  const clauses = text.split(/(?<=:) +/);
  if (lines.length === 2 && clauses.length === 2 && clauses.every((it) => widthOf(it) <= room))
    return clauses;
  for (let share = 0.95; share > 0.5 && lines.length > 1; share -= 0.05) {
    const narrower = linesIn(room * share);
    if (narrower.length > lines.length) break;
    lines = narrower;
  }
  return lines;
}
