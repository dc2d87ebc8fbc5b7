// The table of the user's costliest lines, for the terminal.
import { sum } from 'd3-array';
import type { LineCost } from '../analysis/lines';
import { toPlainText } from '../common/plain-text';
import { formatPlace } from '../words/report/costly-line';
import { formatAmount, formatPreciseDuration } from '../words/report/quantities';
import type { Result } from './result';

const MOST_LINES_LISTED = 6;

/** Each column has its heading, its field, and how a value is written. */
const COLUMNS = [
  ['CPU', 'cpuMs', formatPreciseDuration],
  ['GPU', 'gpuMs', formatPreciseDuration],
  ['Kernels', 'kernels', formatAmount],
  ['Syncs', 'waits', formatAmount],
] as const;
const COLUMN_WIDTH = 9;

/** Gives the headings, the costliest lines, and a row for any rest, so that the columns add up to the call. */
export function listLineRows({ analysis: { lines, restOfLines } }: Result): string[] {
  if (!restOfLines) return [];
  const columns = COLUMNS.filter(([, field]) => lines.some((line) => line[field]));
  const hasRuns = lines.some(({ runs }) => runs);
  const formatRow = (runs: string, cells: string[], label: string) =>
    `${[...(hasRuns ? [runs] : []), ...cells].map((cell) => cell.padStart(COLUMN_WIDTH)).join(' ')}  ${label}`.trimEnd();
  const formatCosts = (costs: LineCost[]) =>
    columns.map(([, field, format]) => {
      const total = sum(costs, (cost) => cost[field]);
      return total > 0 ? format(total) : '';
    });
  const rest = formatCosts([...lines.slice(MOST_LINES_LISTED), restOfLines]);
  return [
    formatRow(
      'Count',
      columns.map(([heading]) => heading),
      '',
    ),
    ...lines.slice(0, MOST_LINES_LISTED).map((line) => {
      const label = toPlainText(`${formatPlace(line)}  ${line.text ?? ''}`);
      return formatRow(line.runs ? formatAmount(line.runs) : '', formatCosts([line]), label);
    }),
    ...(rest.some(Boolean) ? [formatRow('', rest, 'the rest')] : []),
  ];
}
