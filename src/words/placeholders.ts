// Fills the placeholders of a text, such as {total} in "The call takes {total}".
import type { Words } from '.';

/** Every placeholder, with the description that the help of the `words` command prints for it. */
export const PLACEHOLDERS = {
  timer: 'what a timer with no sync reads',
  events: 'the time between the events',
  synced: 'what a timer with a sync reads',
  total: 'the time that covers all the work',
  factor: 'total over timer, as "772×"',
  busy: 'how long the GPU worked',
  idle: 'the share of the call in which it did not',
  copying: 'in a profile, the share of the call that uploads take',
  wait: 'how long the CPU waits inside the call',
  saving: 'the most that removing a cheap sync saves',
  held: 'what holds the CPU, where the timers agree',
  mean: 'the mean time',
  kernels: 'the count, as "218 kernels"',
  runs: 'the count, as "50 runs"',
  snippet: "in the explainer's post, the code",
  gpu: 'the name of the GPU',
  workload: 'the name of the work',
  before: 'in a comparison, the first time',
  after: 'the second',
  change: 'how far apart they are, as "4.4×" or "2%"',
  interval: "the 99% interval of a pair's speed-up",
  speedup: 'that in words, as "the speed-up is 4.33–4.41×"',
  caveat: 'what casts doubt on the comparison',
  was: 'the figure that the reason is about, before',
  now: 'and after',
  versusGpu: "the second measurement's GPU",
  versusName: 'and its name for the work',
  lines: 'the size of a change, as "2 lines"',
  error: 'how far the outputs are apart',
  mismatch: 'that they differ, and by how much if that is known',
  cure: 'the best cure of --tune',
  setup: 'the time that it takes to set up',
  helped: 'the cures that gained, as "2 fixes"',
  tried: 'how many were tried',
  share: 'in a profile, the share that the line is about; in a sweep, the rise where the curve is level',
  top: "the costliest sort of the GPU's work, or the costliest layer",
  limit: "the share of the card's limit that the slow work, or else the whole call, reaches",
  reached: 'the share of that limit that a healthy call reaches as a whole',
  second: 'the layer or the operation that {top} is set against',
  secondShare: 'and its share',
  phase: 'the costliest phase of a training step',
  launches: 'how many kernels one call launches, as a bare number',
  launch: "the CPU's mean time for one launch",
  kernel: "and the GPU's for one kernel",
  times: 'how often a line waits or a loop runs, as "512 times"',
  products: 'the size of a batch of matrices, as "512 products"',
  call: 'in a profile, the word "call", or "step" for a script',
  count: 'in a ranking, how many there are, as "3 variants"',
  best: 'the name of the fastest',
  worst: 'and of the slowest',
  size: 'in a sweep, the word "batch" or "size"; in a profile, the odd size or a tiny shape',
  smallest: 'the first size',
  largest: 'the last',
  growth: 'how far apart two sizes are, as "8×"',
  turn: 'the size at which the curve turns',
  takeover: 'the size from which the GPU sets the pace',
};

/** The formatted value of each placeholder that a story can fill. */
export type Figures = Partial<Record<keyof typeof PLACEHOLDERS, string>>;

/** These placeholders hold names that came from the user, which a post must escape. */
const NAME_PLACEHOLDERS = [
  'gpu',
  'workload',
  'versusGpu',
  'versusName',
  'cure',
  'best',
  'worst',
  'top',
  'second',
];

export const PLACEHOLDER = /\{([^{}]*)\}/g;

/** Lists the names of the placeholders in a text. */
export function listPlaceholders(text: string): string[] {
  return [...text.matchAll(PLACEHOLDER)].map(([, name = '']) => name);
}

/**
 * Picks a text and fills its placeholders, as in `say((words) => words.call.title)`. A post passes `formatName`
 * to escape and shorten the user's names.
 * If the result is empty for want of a figure, the warning ends with `outcomeIfEmpty`.
 */
export type TextFormatter = (
  pick: (words: Words) => string,
  formatName?: (name: string) => string,
  outcomeIfEmpty?: string,
) => string;

/**
 * A text is never shown with a figure missing. If the author's text needs a figure that the story lacks, the
 * built-in text replaces it. If that needs one too, the result is empty. Both cases add a warning.
 */
export function createTextFormatter(
  [ownWords, builtInWords]: [Words, Words],
  figures: Figures,
  warnings: Set<string>,
): TextFormatter {
  const values: Partial<Record<string, string>> = figures;
  return (pick, formatName = String, outcomeIfEmpty = 'is left out') => {
    function fill(_: string, name: string): string {
      const value = values[name] ?? '';
      return NAME_PLACEHOLDERS.includes(name) ? formatName(value) : value;
    }
    const builtInText = pick(builtInWords);
    for (const text of new Set([pick(ownWords), builtInText])) {
      const missing = listPlaceholders(text).find((name) => values[name] === undefined);
      if (missing === undefined) return text.replace(PLACEHOLDER, fill).trim();
      const outcome = text === builtInText ? outcomeIfEmpty : 'gives way to the usual line';
      warnings.add(`This measurement has no {${missing}}, so "${text}" ${outcome}.`);
    }
    return '';
  };
}

/** Formats the two texts of an act's verdict. */
export function formatVerdictTexts(
  say: TextFormatter,
  pick: (words: Words) => { headline: string; detail: string },
) {
  return { headline: say((it) => pick(it).headline), detail: say((it) => pick(it).detail) };
}

/** Fills the {value} of a label. */
export function fillValue(label: string, value: string): string {
  // A function as the replacement keeps "$&" and the like in the value from being expanded.
  return label.replaceAll('{value}', () => value);
}

/** Replaces each {name} in a line of a code sample with the comment of that name. */
export function fillComment(line: string, comments: Partial<Record<string, string>>): string {
  return line.replace(PLACEHOLDER, (placeholder, name: string) => comments[name] ?? placeholder);
}
