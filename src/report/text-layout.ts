// Fits text and tables to a terminal. Widths count the terminal's cells, of which a Chinese character takes
// two.
import { max, range, sort } from 'd3-array';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { toPlainText } from '../common/plain-text';
import { sliceColumns, splitColumnsIntoBlocks, type Table } from './table';

/** Lines that belong together. The report leaves a blank line between two blocks. */
export type TextBlock = string[];

const GAP = '  ';
const NARROWEST_COLUMN = 16;
/** A longer text is cut to this many characters: nobody reads it, and measuring its width is slow. */
const LONGEST_TEXT = 2000;
/**
 * Each of these characters is one cell wide. Nearly every text has no others, and skips the slow
 * `stringWidth`.
 */
const ONLY_NARROW_CHARACTERS = /^[ -~\u00a0µ×–]*$/;

const measureWidth = (text: string) => (ONLY_NARROW_CHARACTERS.test(text) ? text.length : stringWidth(text));

const measureWidest = (texts: string[]) => max(texts, measureWidth) ?? 0;

const padToWidth = (text: string, width: number) =>
  text + ' '.repeat(Math.max(0, width - measureWidth(text)));

function makePrintable(text: string): string {
  return toPlainText(text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text);
}

/** Breaks a text at spaces, and inside a word only if the word is wider than a line. */
export function wrapToWidth(text: string, width: number): string[] {
  const line = makePrintable(text).replace(/ +/g, ' ').trim();
  return measureWidth(line) <= width ? [line] : wrapAnsi(line, width, { hard: true }).split('\n');
}

/** Ends a text that is too wide with "…". */
export function cutToWidth(width: number, text: string): string {
  // Only the start is measured, since a kernel's name can be thousands of characters long.
  const start = toPlainText(text).slice(0, 4 * width);
  if (measureWidth(start) <= width) return start;
  const characters = Array.from(start).slice(0, width - 1);
  while (characters.length > 0 && measureWidth(characters.join('')) >= width) characters.pop();
  return `${characters.join('')}…`;
}

/** Wraps `text` after `lead`, and indents its later lines by the width of `lead`. */
export function wrapWithHangingIndent(lead: string, text: string, width: number): string[] {
  const indent = measureWidth(lead);
  const lines = wrapToWidth(text, Math.max(NARROWEST_COLUMN, width - indent));
  return lines.map((line, index) => padToWidth(index === 0 ? lead : '', indent) + line);
}

/** A row takes several lines if any of its cells wraps. */
function layOutRow(label: string, texts: string[], labelWidth: number, columnWidth: number): string[] {
  const wrappedCells = texts.map((text) => wrapToWidth(text, columnWidth));
  const height = Math.max(1, ...wrappedCells.map((lines) => lines.length));
  return range(height).map((index) => {
    const cells = wrappedCells.map((lines) => padToWidth(lines[index] ?? '', columnWidth));
    return [padToWidth(index === 0 ? label : '', labelWidth), ...cells].join(GAP).trimEnd();
  });
}

function layOutTable({ title, columns, rows }: Table, labelWidth: number, columnWidth: number): TextBlock {
  const body = rows.flatMap(({ label, cells }) => {
    const texts = cells.map(({ text }) => text);
    return layOutRow(GAP + label, texts, labelWidth, columnWidth);
  });
  return [...layOutRow(title, columns, labelWidth, columnWidth), ...body];
}

/** Measures the widest cell of all the tables that have these headings, so that their columns line up. */
function measureWidestCell(tables: Table[], headings: string[]): number {
  const cells = tables
    .filter(({ columns }) => columns.join() === headings.join())
    .flatMap(({ rows }) => rows.flatMap((row) => row.cells));
  return measureWidest([...headings, ...cells.map(({ text }) => makePrintable(text))]);
}

/**
 * Returns a block for each table. Columns that do not fit continue in further blocks, after all the tables.
 */
export function layOutTables(tables: Table[], width: number): TextBlock[] {
  const labels = tables.flatMap(({ title, rows }) => [title, ...rows.map(({ label }) => GAP + label)]);
  const labelWidth = measureWidest(labels);
  const room = width - labelWidth;
  const parts = tables.flatMap((table) => {
    const widestCell = measureWidestCell(tables, table.columns);
    const columnCount = Math.max(1, table.columns.length);
    const mostThatFit = Math.floor(room / (Math.min(widestCell, NARROWEST_COLUMN) + GAP.length));
    const columnBlocks = splitColumnsIntoBlocks(columnCount, Math.max(1, mostThatFit));
    const roomPerColumn = Math.floor(room / Math.ceil(columnCount / columnBlocks.length)) - GAP.length;
    const columnWidth = Math.min(widestCell, Math.max(NARROWEST_COLUMN, roomPerColumn));
    return columnBlocks.map((block, order) => ({
      order,
      lines: layOutTable(sliceColumns(table, block), labelWidth, columnWidth),
    }));
  });
  return sort(parts, ({ order }) => order).map(({ lines }) => lines);
}
