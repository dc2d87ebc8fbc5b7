import type { Table } from '../table';
import { type Markup, markup } from './markup';

const COLUMNS_ON_A_PHONE = 2;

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

/** Tables side by side scroll as one on a phone; those of a single result flow in columns. */
export function drawTables(tables: Table[], sideBySide: boolean): Markup {
  const drawn = tables.map(drawTable);
  if (!sideBySide) return markup`<div class="tables narrow">${drawn}</div>`;
  const scrolls = tables.some(({ columns }) => columns.length > COLUMNS_ON_A_PHONE);
  return markup`${scrolls && markup`<p class="note wide-hint">Swipe sideways for the other columns.</p>`}
<div class="tables scroll" tabindex="0">${drawn}</div>`;
}
