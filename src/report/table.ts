// The model of a table. The terminal and the page both draw from it, so they cannot disagree.
import { range } from 'd3-array';
import type { Cell } from '../words/report/lines';

export interface Table {
  title: string;
  /** The headings over the values. It is empty if the table has only one column of values. */
  columns: string[];
  /** A label that starts with spaces is a detail of the row above, and is drawn indented. */
  rows: { label: string; cells: Cell[] }[];
}

/** What a row shows in one column. It is undefined if that column's recording lacks the value. */
export type CellValue = string | Cell | undefined;

/** A row's label, and a function that gives its value for one column, such as for one run. */
export type RowDefinition<Column> = [label: string, getValue: (column: Column) => CellValue];

export const UNKNOWN_CELL: Cell = { text: 'unknown', tone: 'faint' };

export const makeStrongCell = (text: string): Cell => ({ text, tone: 'strong' });

const toCell = (value: CellValue) => (typeof value === 'string' ? { text: value } : (value ?? UNKNOWN_CELL));

/** Leaves out each row that no column has a value for. Returns an empty list if that leaves no row. */
export function buildTable<Column>(
  title: string,
  definitions: RowDefinition<Column>[],
  columns: Column[],
  headings: string[],
): Table[] {
  const rows = definitions.flatMap(([label, getValue]) => {
    const values = columns.map(getValue);
    return values.every((value) => value === undefined) ? [] : { label, cells: values.map(toCell) };
  });
  return rows.length > 0 ? [{ title, columns: headings, rows }] : [];
}

interface ColumnBlock {
  start: number;
  end: number;
}

/**
 * Splits columns into blocks of about equal size. Five columns with at most four in a block make three and
 * two.
 */
export function splitColumnsIntoBlocks(count: number, mostInBlock: number): ColumnBlock[] {
  const blockCount = Math.ceil(count / mostInBlock);
  const size = Math.ceil(count / blockCount);
  return range(0, count, size).map((start) => ({ start, end: start + size }));
}

export function sliceColumns({ title, columns, rows }: Table, { start, end }: ColumnBlock): Table {
  return {
    title,
    columns: columns.slice(start, end),
    rows: rows.map(({ label, cells }) => ({ label, cells: cells.slice(start, end) })),
  };
}
