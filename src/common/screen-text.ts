import { toPlainText } from './plain-text';

/** A user's text as one trimmed line, with accents joined to their letters as the fonts expect. */
export const toScreenText = (text = ''): string => toPlainText(text).normalize().trim();
