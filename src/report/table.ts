/** What the terminal and the page both show, so that they cannot disagree. */
export interface Table {
  title: string;
  /** Empty where a table has one column of values. */
  columns: string[];
  rows: Row[];
}

export interface Row {
  label: string;
  cells: Cell[];
}

export interface Cell {
  text: string;
  tone?: 'strong' | 'good' | 'warning' | 'faint';
}

/** One answer of the few that open a report. */
export interface VerdictLine extends Cell {
  label: string;
}

/** Nothing where there is no text. */
export const line = (label: string, text: string | false | undefined, tone?: Cell['tone']): VerdictLine[] =>
  text ? [{ label, text, tone }] : [];

/** A row's label, and its value for one subject: nothing where that was not recorded. */
export type Fact<T> = [label: string, value: (subject: T) => string | Cell | undefined];

export const UNKNOWN: Cell = { text: 'unknown', tone: 'faint' };

/** One column per subject. Leaves out the rows that no subject has, and the table if that is all of them. */
export function factTable<T>(title: string, facts: Fact<T>[], subjects: T[], columns: string[]): Table[] {
  const rows = facts.flatMap(([label, value]) => {
    const values = subjects.map(value);
    if (values.every((it) => it === undefined)) return [];
    return { label, cells: values.map((it) => (typeof it === 'string' ? { text: it } : (it ?? UNKNOWN))) };
  });
  return rows.length > 0 ? [{ title, columns, rows }] : [];
}

export function columnsOf(table: Table, start: number, end: number): Table {
  const rows = table.rows.map(({ label, cells }) => ({ label, cells: cells.slice(start, end) }));
  return { ...table, columns: table.columns.slice(start, end), rows };
}
