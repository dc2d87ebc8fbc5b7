import { toScreenText } from '../common/screen-text';
import { en } from './en';
import type { Grammar } from './grammar';
import type { Locale } from './locales';
import { ru } from './ru';

export { type Locale, LOCALES } from './locales';

export const LANGUAGES = { ru, en } satisfies Record<Locale, unknown>;

/** Every text of the video, the subtitles and the post in one language, and how it writes numbers. */
export type Words = typeof en.texts & Grammar;

type OnRead = (key: string, text: string) => void;

/** Texts by key, to any depth. */
export interface TextTree {
  [key: string]: string | TextTree | undefined;
}

/** Each text reports its key as it is read, which is how a film knows the lines that it uses. */
function mergeTexts(base: TextTree, own: TextTree = {}, onRead?: OnRead, path = ''): TextTree {
  const tree: TextTree = {};
  for (const [key, value = ''] of Object.entries(base)) {
    const given = own[key];
    let group: TextTree | undefined;
    function get() {
      // A film reads few of the groups, so each is made only when it is asked for.
      if (typeof value === 'object')
        return (group ??= mergeTexts(value, given as TextTree, onRead, `${path}${key}.`));
      const text = typeof given === 'string' ? toScreenText(given) : value;
      onRead?.(path + key, text);
      return text;
    }
    Object.defineProperty(tree, key, { enumerable: true, get });
  }
  return tree;
}

/** A language's words, with the author's own in place of the built-in ones. */
export function loadWords(locale: Locale, own?: TextTree, onRead?: OnRead): Words {
  const { grammar, texts } = LANGUAGES[locale];
  return Object.assign(mergeTexts(texts, own, onRead) as typeof texts, grammar);
}
