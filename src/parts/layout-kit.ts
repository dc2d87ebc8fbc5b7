// The tools that are passed, as `kit`, to every function that words or lays out a part of a film.
import { loadWords, type Locale, type TextTree, type Words } from '../words';
import { createTextFormatter, type Figures, type TextFormatter } from '../words/placeholders';
import { type Layout, LAYOUTS, type Shape } from './layout';
import { Typesetter } from './typography/typesetter';

/** One kit serves one film, so it knows the film's shape and language, and collects the film's warnings. */
export interface LayoutKit {
  /** Where the title, the picture and the footer go in this shape of video. */
  layout: Layout;
  /** Fits text into boxes. */
  typesetter: Typesetter;
  /** Every text in the film's language, with the author's own wording in place of the built-in one. */
  words: Words;
  /** Returns a function that picks a text from `words` and fills its placeholders with these figures. */
  sayWith: (figures: Figures) => TextFormatter;
  /** What the author should know before posting. Any part of the film may add a warning. */
  warnings: Set<string>;
  /** The texts that have been read from `words` so far, by key. */
  usedLines: Map<string, string>;
}

interface LayoutKitOptions {
  shape?: Shape;
  locale: Locale;
  /** The author's own wording, by language. */
  words?: Partial<Record<Locale, TextTree>>;
}

export function createLayoutKit({ shape = 'square', locale, words: ownWords }: LayoutKitOptions): LayoutKit {
  const layout = LAYOUTS[shape];
  const usedLines = new Map<string, string>();
  const words = loadWords(locale, ownWords?.[locale], (key, text) => usedLines.set(key, text));
  const builtInWords = loadWords(locale);
  const warnings = new Set<string>();
  const sayWith = (figures: Figures) => createTextFormatter([words, builtInWords], figures, warnings);
  return { layout, typesetter: new Typesetter(layout.typeScale), words, sayWith, warnings, usedLines };
}
