import { plainText } from '../common/plain-text';
import type { Table } from './table';

const GAP = '  ';
const NARROWEST_COLUMN = 16;

const WIDE =
  /[\p{Emoji_Presentation}\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60\u{20000}-\u{3fffd}]/u;
const ZERO_WIDTH = /[\p{Nonspacing_Mark}\p{Format}]/u;

/** In a terminal's cells: Chinese characters and emoji take two, accents none. */
export function widthOf(text: string): number {
  let width = 0;
  for (const character of text) width += ZERO_WIDTH.test(character) ? 0 : WIDE.test(character) ? 2 : 1;
  return width;
}

function padded(text: string, width: number): string {
  return text + ' '.repeat(Math.max(0, width - widthOf(text)));
}

function widest(texts: string[]): number {
  return texts.reduce((most, text) => Math.max(most, widthOf(text)), 0);
}

/** Breaks at spaces, and inside a word only where it is wider than a line. */
export function wrap(text: string, width: number): string[] {
  const lines = [];
  let line = '';
  for (const word of plainText(text).split(' ').filter(Boolean)) {
    if (line && widthOf(`${line} ${word}`) <= width) {
      line += ` ${word}`;
      continue;
    }
    for (const [index, character] of Array.from(word).entries()) {
      if (line && (index === 0 || widthOf(line + character) > width)) {
        lines.push(line);
        line = '';
      }
      line += character;
    }
  }
  return [...lines, line];
}

/** Wraps `text` after `lead`, and indents its later lines to match. */
export function hanging(lead: string, text: string, width: number): string[] {
  const indent = widthOf(lead);
  const lines = wrap(text, Math.max(NARROWEST_COLUMN, width - indent));
  return lines.map((line, index) => padded(index === 0 ? lead : '', indent) + line);
}

function layOutRow(label: string, texts: string[], labelWidth: number, columnWidth: number): string[] {
  const cells = texts.map((text) => wrap(text, columnWidth));
  const height = Math.max(1, ...cells.map((lines) => lines.length));
  return Array.from({ length: height }, (_, line) =>
    [padded(line === 0 ? label : '', labelWidth), ...cells.map((it) => padded(it[line] ?? '', columnWidth))]
      .join(GAP)
      .trimEnd(),
  );
}

function columnsOf(table: Table, start: number, end: number): Table {
  const rows = table.rows.map(({ label, cells }) => ({ label, cells: cells.slice(start, end) }));
  return { ...table, columns: table.columns.slice(start, end), rows };
}

/** One block of lines per table. Columns that do not fit continue below, after all the tables. */
export function layOutTables(tables: Table[], width: number): string[][] {
  const labelWidth = widest(
    tables.flatMap(({ title, rows }) => [title, ...rows.map((it) => GAP + it.label)]),
  );
  const room = width - labelWidth;
  const pagesByTable = tables.map((table) => {
    // Tables with the same headings share a width, so that their columns line up.
    const alike = tables.filter((it) => it.columns.join() === table.columns.join());
    const cells = alike.flatMap((it) =>
      it.rows.flatMap((row) => row.cells.map((cell) => plainText(cell.text))),
    );
    const needed = widest([...table.columns, ...cells]);
    const count = Math.max(1, table.columns.length);
    const fitting = Math.max(1, Math.floor(room / (Math.min(needed, NARROWEST_COLUMN) + GAP.length)));
    const pages = Math.ceil(count / fitting);
    const perPage = Math.ceil(count / pages);
    const columnWidth = Math.min(needed, Math.max(NARROWEST_COLUMN, Math.floor(room / perPage) - GAP.length));
    return Array.from({ length: pages }, (_, page) => {
      const { title, columns, rows } = columnsOf(table, page * perPage, (page + 1) * perPage);
      const lines = rows.flatMap(({ label, cells }) =>
        layOutRow(
          GAP + label,
          cells.map((it) => it.text),
          labelWidth,
          columnWidth,
        ),
      );
      return { page, lines: [...layOutRow(title, columns, labelWidth, columnWidth), ...lines] };
    });
  });
  return pagesByTable
    .flat()
    .sort((a, b) => a.page - b.page)
    .map((it) => it.lines);
}
