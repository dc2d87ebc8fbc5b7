import { en } from './en';
import { ru } from './ru';

export const WORDINGS = { ru, en };

export type Locale = keyof typeof WORDINGS;

export const LOCALES = Object.keys(WORDINGS) as [Locale, ...Locale[]];
