// Shortens text by replacing its middle with an ellipsis. The end is kept, because a workload's name often ends
// with what tells it from others, such as its batch size or precision.

const graphemes = new Intl.Segmenter();
/** Splitting text into graphemes takes quadratic time, so only this much of each end is split. No line holds more. */
const MAX_END_LENGTH = 600;

/** Keeps as much of the text as `fits` accepts, which it finds by binary search. */
export function shortenToFit(text: string, fits: (candidate: string) => boolean): string {
  if (fits(text)) return text;
  const ends =
    text.length > 2 * MAX_END_LENGTH ? text.slice(0, MAX_END_LENGTH) + text.slice(-MAX_END_LENGTH) : text;
  const letters = Array.from(graphemes.segment(ends), ({ segment }) => segment);
  const keepLetters = (count: number) => {
    const head = letters.slice(0, Math.ceil(count / 2)).join('');
    const tail = letters.slice(letters.length - Math.floor(count / 2)).join('');
    return `${head.trimEnd()}…${tail.trimStart()}`;
  };
  let fittingCount = 0;
  let tooMany = letters.length;
  while (fittingCount + 1 < tooMany) {
    const middle = Math.floor((fittingCount + tooMany) / 2);
    if (fits(keepLetters(middle))) fittingCount = middle;
    else tooMany = middle;
  }
  return keepLetters(fittingCount);
}

/** Shortens a text to at most `length` characters. */
export const shortenTo = (text: string, length: number): string =>
  shortenToFit(text, (candidate) => candidate.length <= length);
