// The shapes in which the report's words reach the terminal and the page: table cells and labelled lines.

export interface Cell {
  text: string;
  /** How the page colours the text. The terminal ignores it. */
  tone?: 'strong' | 'good' | 'warning' | 'faint';
}

/** One of the answers that open a report, such as the label "Trust" with the text "Yes." */
export interface VerdictLine extends Cell {
  label: string;
}

/** A text that may not apply, as in `isShared && 'The GPU was shared.'` */
export type OptionalText = string | false | undefined;

/** Returns a list of one line, or an empty list if there is no text, so that a caller can spread it. */
export function makeVerdictLine(label: string, text: OptionalText, tone?: Cell['tone']): VerdictLine[] {
  return text ? [{ label, text, tone }] : [];
}
