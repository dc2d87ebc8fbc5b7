// Draws the user's code as a listing in source order, in which each line is lit by its cost.
import { groups, sort, sum } from 'd3-array';
import type { CallAnalysis } from '../../analysis/diagnosis';
import { type CallLine, type LineCost, listOwnLoops } from '../../analysis/lines';
import { formatLocaleNumber } from '../../common/locale-number';
import { describeListing, LINE_MARKS } from '../../words/report/page';
import { type CallNoun, joinDetails } from '../../words/report/phrases';
import { formatAmount } from '../../words/report/quantities';
import { type Content, type Markup, markup, toCssPercent } from './markup';

/** The times of a column share their decimals, which give the column's total this many digits. */
const TOTAL_DIGITS = 3;
/** An optimizer counts its steps in CPU tensors. Under this share of the CPU's time, such work gets no column. */
const LEAST_CPU_TENSOR_SHARE = 0.01;

interface Column {
  heading: string;
  /** On a phone, this follows each value in place of the heading. */
  unit: string;
  unitOfOne?: string;
  read: (cost: LineCost) => number | undefined;
  /** `total` is the sum of the column. */
  format: (value: number, total: number) => string;
  /** The column is left out up to this total. The default is zero. */
  findLeastTotal?: (cpuMs: number) => number;
}

/** A value that would round to zero is written as "<0.01". */
function formatFixed(value: number, decimals: number): string {
  const least = 10 ** -decimals;
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return value < least / 2 ? `<${least.toFixed(decimals)}` : formatLocaleNumber(value, 'en', digits);
}

const formatMs = (ms: number, totalMs: number) =>
  formatFixed(ms, Math.min(4, Math.max(0, TOTAL_DIGITS - 1 - Math.floor(Math.log10(totalMs)))));

const COLUMNS: Column[] = [
  {
    heading: 'CPU',
    unit: 'CPU',
    read: (it) => it.cpuShare,
    format: (share) => `${formatFixed(share * 100, 1)}%`,
  },
  { heading: 'GPU, ms', unit: 'ms GPU', read: (it) => it.gpuMs, format: formatMs },
  {
    heading: 'kernels',
    unit: 'kernels',
    unitOfOne: 'kernel',
    read: (it) => it.kernels,
    format: formatAmount,
  },
  { heading: 'syncs', unit: 'syncs', unitOfOne: 'sync', read: (it) => it.waits, format: formatAmount },
  {
    heading: 'copies',
    unit: 'copies',
    unitOfOne: 'copy',
    read: (it) => sum([it.uploads, it.readbacks]),
    format: formatAmount,
  },
  {
    heading: 'CPU tensors, ms',
    unit: 'ms on CPU tensors',
    read: (it) => it.cpuTensorMs,
    format: formatMs,
    findLeastTotal: (cpuMs) => cpuMs * LEAST_CPU_TENSOR_SHARE,
  },
];

const drawCell = (text: Content, unit: string) => markup`<td data-unit="${unit}">${text}</td>`;

export function drawListing(
  { lines, restOfLines, diagnosis: { line: costly } }: CallAnalysis,
  call: CallNoun,
): Content {
  if (!restOfLines) return false;
  const costs = [...lines, restOfLines];
  const columns = COLUMNS.map((column) => ({ ...column, total: sum(costs, column.read) })).filter(
    ({ total, findLeastTotal }) => total > (findLeastTotal?.(sum(costs, ({ cpuMs }) => cpuMs)) ?? 0),
  );
  const hasRuns = lines.some(({ runs }) => runs);
  const litBy = costly?.why === 'gpu' ? 'gpu' : 'cpu';

  function drawCells(rowCosts: LineCost[], runs?: number): Content {
    const cells = columns.map(({ unit, unitOfOne = unit, read, format, total }) => {
      const value = sum(rowCosts, read);
      return drawCell(value > 0 && format(value, total), value === 1 ? unitOfOne : unit);
    });
    return [hasRuns && drawCell(runs !== undefined && formatAmount(runs), '×'), cells];
  }

  function drawLine(line: CallLine): Markup {
    const share = (litBy === 'gpu' ? line.gpuShare : line.cpuShare) ?? 0;
    const isCause = costly?.isCause && line.id === costly.id;
    const mark =
      isCause && markup`<mark>${costly.why === 'slow-runs' ? LINE_MARKS.stalls : LINE_MARKS.cause}</mark>`;
    return markup`<tr class="${isCause && 'cause'}"><th scope="row" style="--share:${toCssPercent(share)}"><small>${line.line}</small> <span style="--indents:${listOwnLoops(line).length}"><code>${line.text}</code> ${mark}</span></th>${drawCells([line], line.runs)}</tr>`;
  }

  const drawSum = (label: string, rowCosts: LineCost[]) =>
    markup`<tr><th scope="row">${label}</th>${drawCells(rowCosts)}</tr>`;
  const hasRest = columns.some(({ read }) => read(restOfLines));
  const note = describeListing(
    litBy,
    lines.some(({ gpuMs }) => gpuMs),
    hasRest,
  );
  const inSourceOrder = sort(
    lines,
    ({ file }) => file,
    ({ line }) => line,
  );
  const functions = groups(inSourceOrder, (line) => joinDetails(line.file, line.function)).map(
    ([name, members]) =>
      markup`<tbody><tr><th scope="rowgroup">${name}</th></tr>${members.map(drawLine)}</tbody>`,
  );
  const headings = [...(hasRuns ? ['count'] : []), ...columns.map(({ heading }) => heading)];
  return markup`<div><h3>Your code, in one ${call}</h3>
<table class="listing" style="--count:${headings.length};--lit:var(--${costly?.isCause ? litBy : 'faint'})">
<thead><tr><th></th>${headings.map((heading) => markup`<th scope="col">${heading}</th>`)}</tr></thead>
${functions}
<tfoot>${hasRest && drawSum('The rest', [restOfLines])}${drawSum(`The whole ${call}`, costs)}</tfoot>
</table><p class="note">${note}</p></div>`;
}
