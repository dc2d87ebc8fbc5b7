// The languages of the videos. They have a file of their own, so that `--help` need not load the texts.
export const LOCALES = ['ru', 'en'] as const;

export type Locale = (typeof LOCALES)[number];
