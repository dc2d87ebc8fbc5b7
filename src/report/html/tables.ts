// Draws the report's tables as HTML.
import { PAGE_NOTES } from '../../words/report/page';
import { sliceColumns, splitColumnsIntoBlocks, type Table } from '../table';
import { type Markup, markup } from './markup';

const COLUMNS_ON_A_PHONE = 2;
const COLUMNS_ON_PAPER = 4;

function drawRow({ label, cells }: Table['rows'][number]): Markup {
  const isDetail = label.startsWith(' ');
  const values = cells.map(({ text, tone }) => markup`<td class="${tone}">${text}</td>`);
  return markup`<tr><th scope="row" class="${isDetail && 'under'}">${label.trim()}</th>${values}</tr>`;
}

function drawTable({ title, columns, rows }: Table): Markup {
  const hasHeadings = columns.length > 0;
  const headings = columns.map((column) => markup`<th scope="col">${column}</th>`);
  return markup`<table class="${hasHeadings && 'headed'}" style="--count:${columns.length}">
<thead><tr><th>${title}</th>${hasHeadings ? headings : markup`<td></td>`}</tr></thead>
<tbody>${rows.map(drawRow)}</tbody>
</table>`;
}

const countColumns = (tables: Table[]) => Math.max(0, ...tables.map(({ columns }) => columns.length));

/** Draws tables that scroll sideways together. The style sheet shows the hint only if they do not fit. */
export function drawScrollingTables(tables: Table[]): Markup {
  const count = countColumns(tables);
  const hint =
    count > COLUMNS_ON_A_PHONE && markup`<p class="note wide-hint of-${count}">${PAGE_NOTES.swipe}</p>`;
  return markup`${hint}
<div class="tables scroll" tabindex="0">${tables.map(drawTable)}</div>`;
}

/** The tables of a single result are narrow, so they flow in columns as a newspaper's text does. */
export function drawNarrowTables(tables: Table[]): Markup {
  return markup`<div class="tables narrow">${tables.map(drawTable)}</div>`;
}

/** Draws tables with a column for each of several results, in blocks that are narrow enough to print. */
export function drawWideTables(tables: Table[]): Markup {
  const blocks = splitColumnsIntoBlocks(countColumns(tables), COLUMNS_ON_PAPER).map((block) =>
    tables.map((table) => sliceColumns(table, block)).filter(({ columns }) => columns.length > 0),
  );
  return markup`${blocks.map(drawScrollingTables)}`;
}
