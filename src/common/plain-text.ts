// A whole escape sequence goes, so that a coloured name does not leave "[31m" behind.
// eslint-disable-next-line no-control-regex
const ESCAPE_SEQUENCES = /\u001b\[[0-?]*[ -/]*[@-~]|\u001b\][^\u0007\u001b]*(?:\u0007|\u001b\\)/g;
const LINE_BREAKS_AND_TABS = /[\t-\r\u0085\u2028\u2029]+/g;
const DIRECTION_MARKS = /\p{Bidi_Control}/gu;
const UNPRINTABLE = /[\p{Control}\p{Surrogate}]/gu;

/** Text from a file as one line that cannot move a terminal's cursor, recolour it or reorder its neighbours. */
export function toPlainText(text: string): string {
  return text
    .replace(ESCAPE_SEQUENCES, '')
    .replace(LINE_BREAKS_AND_TABS, ' ')
    .replace(DIRECTION_MARKS, '')
    .replace(UNPRINTABLE, '\ufffd');
}
