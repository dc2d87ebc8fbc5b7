import { type Locale, type Tree, type Words, wordsOf } from '../words';
import { type Figures, type Say, sayer } from '../words/say';
import { type Layout, LAYOUTS, type Shape } from './layout';
import { Typesetter } from './typography/typesetter';

/** The tools that every part of one film is made with. */
export interface Kit {
  layout: Layout;
  typesetter: Typesetter;
  words: Words;
  /** Returns the function that puts these figures into the words' placeholders. */
  sayWith: (figures: Figures) => Say;
  /** What the author should know before posting. Any part of the film may add to it. */
  warnings: Set<string>;
  /** The texts that have been read from `words` so far, by key. */
  usedLines: Map<string, string>;
}

export function kitOf({
  shape = 'square',
  locale,
  words: own,
}: {
  shape?: Shape;
  locale: Locale;
  words?: Partial<Record<Locale, Tree>>;
}): Kit {
  const layout = LAYOUTS[shape];
  const usedLines = new Map<string, string>();
  const words = wordsOf(locale, own?.[locale], (key, text) => usedLines.set(key, text));
  const builtIn = wordsOf(locale);
  const warnings = new Set<string>();
  const sayWith = (figures: Figures) => sayer([words, builtIn], figures, warnings);
  return { layout, typesetter: new Typesetter(layout.typeScale), words, sayWith, warnings, usedLines };
}
