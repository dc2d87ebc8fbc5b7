import { splitColumnsIntoBlocks, type Table } from '../table';
import { type Markup, markup } from './markup';

const COLUMNS_ON_A_PHONE = 2;
/** As many as fit on paper. */
const COLUMNS_IN_A_BLOCK = 4;

function drawTable({ title, columns, rows }: Table): Markup {
  const headings = columns.map((column) => markup`<th scope="col">${column}</th>`);
  const body = rows.map(
    ({ label, cells }) =>
      markup`<tr><th scope="row" class="${label.startsWith(' ') && 'under'}">${label.trim()}</th>${cells.map(
        ({ text, tone }) => markup`<td class="${tone}">${text}</td>`,
      )}</tr>`,
  );
  return markup`<table class="${columns.length > 0 && 'headed'}" style="--count:${columns.length}">
<thead><tr><th>${title}</th>${columns.length > 0 ? headings : markup`<td></td>`}</tr></thead>
<tbody>${body}</tbody>
</table>`;
}

const columnCount = (tables: Table[]) => Math.max(0, ...tables.map(({ columns }) => columns.length));

/** Tables that scroll together. The style sheet shows the hint only where they do not fit. */
export function drawScrollingTables(tables: Table[]): Markup {
  const count = columnCount(tables);
  return markup`${count > COLUMNS_ON_A_PHONE && markup`<p class="note wide-hint of-${count}">Swipe sideways for the other columns.</p>`}
<div class="tables scroll" tabindex="0">${tables.map(drawTable)}</div>`;
}

/** A single result's tables flow in columns. Side by side, they stand in blocks that scroll on a phone. */
export function drawTables(tables: Table[], sideBySide: boolean): Markup {
  if (!sideBySide) return markup`<div class="tables narrow">${tables.map(drawTable)}</div>`;
  const blocks = splitColumnsIntoBlocks(columnCount(tables), COLUMNS_IN_A_BLOCK).map((cut) =>
    tables.map(cut).filter((it) => it.columns.length > 0),
  );
  return markup`${blocks.map(drawScrollingTables)}`;
}
