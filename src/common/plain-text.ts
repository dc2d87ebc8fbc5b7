// Makes text from a file safe to print, in a terminal or in the video.

// An escape sequence is removed whole, so that a coloured name does not leave "[31m" behind.
// eslint-disable-next-line no-control-regex
const ESCAPE_SEQUENCES = /\u001b\[[0-?]*[ -/]*[@-~]|\u001b\][^\u0007\u001b]*(?:\u0007|\u001b\\)/g;
const LINE_BREAKS_AND_TABS = /[\t-\r\u0085\u2028\u2029]+/g;
const DIRECTION_MARKS = /\p{Bidi_Control}/gu;
const UNPRINTABLE = /[\p{Control}\p{Surrogate}]/gu;

/** Returns the text as one line that cannot move a terminal's cursor, change its colours or reorder nearby text. */
export function toPlainText(text: string): string {
  return text
    .replace(ESCAPE_SEQUENCES, '')
    .replace(LINE_BREAKS_AND_TABS, ' ')
    .replace(DIRECTION_MARKS, '')
    .replace(UNPRINTABLE, '\ufffd');
}
