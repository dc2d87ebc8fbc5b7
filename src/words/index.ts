// Loads the texts of one language, with the author's own texts in place of the built-in ones.
import { toScreenText } from '../common/screen-text';
import { en } from './en';
import type { Grammar } from './grammar';
import type { Locale } from './locales';
import { ru } from './ru';

export { type Locale, LOCALES } from './locales';

export const LANGUAGES = { ru, en } satisfies Record<Locale, unknown>;

/** Every text of the video, the subtitles and the post in one language, and that language's grammar. */
export type Words = typeof en.texts & Grammar;

/** Texts in nested groups, such as `{ call: { title: "…" } }`. */
export interface TextTree {
  [key: string]: string | TextTree | undefined;
}

/** Is told the full key, such as "call.title", and the text whenever a text is read. */
type ReadListener = (key: string, text: string) => void;

/** Every property of the result is a getter, which is how we learn which texts a video uses. */
function mergeTexts(builtIn: TextTree, own: TextTree = {}, onRead?: ReadListener, prefix = ''): TextTree {
  const merged: TextTree = {};
  for (const [key, builtInValue = ''] of Object.entries(builtIn)) {
    const ownValue = own[key];
    let group: TextTree | undefined;
    function get() {
      if (typeof builtInValue === 'object') {
        // A video reads few of the groups, so each is merged only when it is first read.
        group ??= mergeTexts(builtInValue, ownValue as TextTree, onRead, `${prefix}${key}.`);
        return group;
      }
      const text = typeof ownValue === 'string' ? toScreenText(ownValue) : builtInValue;
      onRead?.(prefix + key, text);
      return text;
    }
    Object.defineProperty(merged, key, { enumerable: true, get });
  }
  return merged;
}

export function loadWords(locale: Locale, ownTexts?: TextTree, onRead?: ReadListener): Words {
  const { grammar, texts } = LANGUAGES[locale];
  // A spread would call every getter, so the grammar is assigned instead.
  return Object.assign(mergeTexts(texts, ownTexts, onRead) as typeof texts, grammar);
}
