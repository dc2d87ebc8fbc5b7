import { max, range, sort } from 'd3-array';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { toPlainText } from '../common/plain-text';
import { splitColumnsIntoBlocks, type Cell, type Table } from './table';

const GAP = '  ';
const NARROWEST_COLUMN = 16;
/** A longer text is cut to this many characters: nobody reads it, and measuring its width is slow. */
const LONGEST_TEXT = 2000;

/** Characters that are one column wide. Nearly every cell has no others, and skips the slow `stringWidth`. */
const NARROW = /^[ -~\u00a0µ×–]*$/;

const widthOf = (text: string) => (NARROW.test(text) ? text.length : stringWidth(text));

const shown = (text: string) =>
  toPlainText(text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text);

const textOf = (cell: Cell) => shown(cell.text);

const padded = (text: string, width: number) => text + ' '.repeat(Math.max(0, width - widthOf(text)));

const widest = (texts: string[]) => max(texts, widthOf) ?? 0;

/** Breaks at spaces, and inside a word only where it is wider than a line. */
export function wrapToWidth(text: string, width: number): string[] {
  const line = shown(text).replace(/ +/g, ' ').trim();
  return widthOf(line) <= width ? [line] : wrapAnsi(line, width, { hard: true }).split('\n');
}

export function cutToWidth(width: number, text: string): string {
  const characters = Array.from(toPlainText(text).slice(0, 4 * width));
  if (widthOf(characters.join('')) <= width) return characters.join('');
  characters.length = Math.min(characters.length, width - 1);
  while (widthOf(characters.join('')) >= width && characters.length > 0) characters.pop();
  return `${characters.join('')}…`;
}

/** Wraps `text` after `lead`, and indents its later lines to match. */
export function wrapWithHangingIndent(lead: string, text: string, width: number): string[] {
  const indent = widthOf(lead);
  const lines = wrapToWidth(text, Math.max(NARROWEST_COLUMN, width - indent));
  return lines.map((line, index) => padded(index === 0 ? lead : '', indent) + line);
}

function layOutRow(label: string, texts: string[], labelWidth: number, columnWidth: number): string[] {
  const cells = texts.map((text) => wrapToWidth(text, columnWidth));
  const height = Math.max(1, ...cells.map((lines) => lines.length));
  return range(height).map((line) =>
    [padded(line === 0 ? label : '', labelWidth), ...cells.map((it) => padded(it[line] ?? '', columnWidth))]
      .join(GAP)
      .trimEnd(),
  );
}

/** One block of lines per table. Columns that do not fit continue below, after all the tables. */
export function layOutTables(tables: Table[], width: number): string[][] {
  const labelWidth = widest(
    tables.flatMap(({ title, rows }) => [title, ...rows.map((it) => GAP + it.label)]),
  );
  const room = width - labelWidth;
  const blocks = tables.flatMap((table) => {
    // Tables with the same headings share a width, so that their columns line up.
    const alike = tables.filter((it) => it.columns.join() === table.columns.join());
    const cells = alike.flatMap((it) => it.rows.flatMap((row) => row.cells.map(textOf)));
    const needed = widest([...table.columns, ...cells]);
    const count = Math.max(1, table.columns.length);
    const fitting = Math.max(1, Math.floor(room / (Math.min(needed, NARROWEST_COLUMN) + GAP.length)));
    const cuts = splitColumnsIntoBlocks(count, fitting);
    const roomOfOne = Math.floor(room / Math.ceil(count / cuts.length)) - GAP.length;
    const layOut = (label: string, texts: string[]) =>
      layOutRow(label, texts, labelWidth, Math.min(needed, Math.max(NARROWEST_COLUMN, roomOfOne)));
    return cuts.map((cut, page) => {
      const { title, columns, rows } = cut(table);
      const lines = rows.flatMap((row) => layOut(GAP + row.label, row.cells.map(textOf)));
      return { page, lines: [...layOut(title, columns), ...lines] };
    });
  });
  return sort(blocks, (it) => it.page).map((it) => it.lines);
}
