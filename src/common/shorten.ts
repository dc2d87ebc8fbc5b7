const graphemes = new Intl.Segmenter();
/** Only this much of each end is split into letters, which takes quadratic time. No line holds more. */
const MOST_KEPT = 600;

/** Cuts from the middle until the text fits: a workload's batch and precision stand at its end. */
export function shortenToFit(text: string, fits: (candidate: string) => boolean): string {
  if (fits(text)) return text;
  const ends = text.length > 2 * MOST_KEPT ? text.slice(0, MOST_KEPT) + text.slice(-MOST_KEPT) : text;
  const letters = Array.from(graphemes.segment(ends), (it) => it.segment);
  const keeping = (count: number) => {
    const head = letters.slice(0, Math.ceil(count / 2)).join('');
    const tail = letters.slice(letters.length - Math.floor(count / 2)).join('');
    return `${head.trimEnd()}…${tail.trimStart()}`;
  };
  let [kept, tooMany] = [0, letters.length];
  while (kept + 1 < tooMany) {
    const middle = Math.floor((kept + tooMany) / 2);
    if (fits(keeping(middle))) kept = middle;
    else tooMany = middle;
  }
  return keeping(kept);
}

export const shortenTo = (text: string, length: number): string =>
  shortenToFit(text, (candidate) => candidate.length <= length);
