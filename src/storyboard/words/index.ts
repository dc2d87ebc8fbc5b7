import { screenText } from '../typography/screen-text';
import { en } from './en';
import type { Grammar } from './grammar';
import { ru } from './ru';

export const LANGUAGES = { ru, en };

export type Locale = keyof typeof LANGUAGES;

export const LOCALES = Object.keys(LANGUAGES) as [Locale, ...Locale[]];

/** Every text of the video, the subtitles and the post in one language, and how it writes numbers. */
export type Words = typeof en.texts & Grammar;

/** Texts by key, to any depth. */
export interface Tree {
  [key: string]: string | Tree | undefined;
}

function merged(base: Tree, own: Tree = {}): Tree {
  const entries = Object.entries(base).map(([key, value]) => {
    const given = own[key];
    if (typeof value === 'object') return [key, merged(value, given as Tree | undefined)];
    return [key, typeof given === 'string' ? screenText(given) : value];
  });
  return Object.fromEntries(entries) as Tree;
}

/** A language's words, with the author's own in place of the built-in ones. */
export function wordsOf(locale: Locale, own?: Tree): Words {
  const { grammar, texts } = LANGUAGES[locale];
  return { ...grammar, ...(merged(texts, own) as typeof texts) };
}
