// Prepares the author's text, or a name from a recording, to be drawn in the video.
import { toPlainText } from './plain-text';

/** Returns the text as one trimmed line. Accents are composed with their letters (NFC), as the fonts expect. */
export const toScreenText = (text = ''): string => toPlainText(text).normalize().trim();
