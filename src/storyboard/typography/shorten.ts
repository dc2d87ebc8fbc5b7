const graphemes = new Intl.Segmenter();

/** Cuts from the middle until the text fits: a workload's batch and precision stand at its end. */
export function shorten(text: string, fits: (candidate: string) => boolean): string {
  if (fits(text)) return text;
  const letters = Array.from(graphemes.segment(text), (it) => it.segment);
  const keeping = (count: number) => {
    const head = letters.slice(0, Math.ceil(count / 2)).join('');
    const tail = letters.slice(letters.length - Math.floor(count / 2)).join('');
    return `${head.trimEnd()}…${tail.trimStart()}`;
  };
  let kept = 0;
  while (kept + 1 < letters.length && fits(keeping(kept + 1))) kept++;
  return keeping(kept);
}
