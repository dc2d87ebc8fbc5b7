import { type Locale, type TextTree, type Words, loadWords } from '../words';
import { type Figures, type TextFormatter, createTextFormatter } from '../words/placeholders';
import { type Layout, LAYOUTS, type Shape } from './layout';
import { Typesetter } from './typography/typesetter';

/** The tools that every part of one film is made with. */
export interface LayoutKit {
  layout: Layout;
  typesetter: Typesetter;
  words: Words;
  /** Returns the function that puts these figures into the words' placeholders. */
  sayWith: (figures: Figures) => TextFormatter;
  /** What the author should know before posting. Any part of the film may add to it. */
  warnings: Set<string>;
  /** The texts that have been read from `words` so far, by key. */
  usedLines: Map<string, string>;
}

export function createLayoutKit({
  shape = 'square',
  locale,
  words: own,
}: {
  shape?: Shape;
  locale: Locale;
  words?: Partial<Record<Locale, TextTree>>;
}): LayoutKit {
  const layout = LAYOUTS[shape];
  const usedLines = new Map<string, string>();
  const words = loadWords(locale, own?.[locale], (key, text) => usedLines.set(key, text));
  const builtIn = loadWords(locale);
  const warnings = new Set<string>();
  const sayWith = (figures: Figures) => createTextFormatter([words, builtIn], figures, warnings);
  return { layout, typesetter: new Typesetter(layout.typeScale), words, sayWith, warnings, usedLines };
}
