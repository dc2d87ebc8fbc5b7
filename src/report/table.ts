// What the terminal and the page both show, so that they cannot disagree.
import { range } from 'd3-array';
import type { Curve } from '../analysis/series';

export interface Table {
  title: string;
  /** Empty where a table has one column of values. */
  columns: string[];
  rows: { label: string; cells: Cell[] }[];
}

export interface Cell {
  text: string;
  tone?: 'strong' | 'good' | 'warning' | 'faint';
}

/** One answer of the few that open a report. */
export interface VerdictLine extends Cell {
  label: string;
}

/** A few answers under a heading. A tuned run adds the winner's Python, and a sweep a curve for the page to plot. */
export interface Section {
  heading: string;
  lines: VerdictLine[];
  code?: string[];
  curve?: Curve;
  tables?: Table[];
}

export const makeStrongCell = (text: string): Cell => ({ text, tone: 'strong' });

/** Nothing where there is no text. */
export const makeVerdictLine = (
  label: string,
  text: string | false | undefined,
  tone?: Cell['tone'],
): VerdictLine[] => (text ? [{ label, text, tone }] : []);

/** A row's label, and its value for one subject: nothing where that was not recorded. */
export type RowDefinition<T> = [label: string, value: (subject: T) => string | Cell | false | undefined];

export const UNKNOWN: Cell = { text: 'unknown', tone: 'faint' };

/** One column per subject. Leaves out the rows that no subject has, and the table if that is all of them. */
export function buildTable<T>(
  title: string,
  facts: RowDefinition<T>[],
  subjects: T[],
  columns: string[],
): Table[] {
  const rows = facts.flatMap(([label, value]) => {
    const values = subjects.map(value);
    if (values.every((it) => it === undefined || it === false)) return [];
    return { label, cells: values.map((it) => (typeof it === 'string' ? { text: it } : it || UNKNOWN)) };
  });
  return rows.length > 0 ? [{ title, columns, rows }] : [];
}

/** Splits `count` columns evenly into blocks of at most `most`. Each function returned cuts a table to one block. */
export function splitColumnsIntoBlocks(count: number, most: number): ((table: Table) => Table)[] {
  const size = Math.ceil(count / Math.ceil(count / most));
  return range(0, count, size).map((start) => ({ title, columns, rows }) => ({
    title,
    columns: columns.slice(start, start + size),
    rows: rows.map(({ label, cells }) => ({ label, cells: cells.slice(start, start + size) })),
  }));
}
