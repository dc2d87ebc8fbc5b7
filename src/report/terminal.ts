// Writes the report as plain text: the answers, the tables of figures, the costliest kernels and the
// findings.
import { toPlainText } from '../common/plain-text';
import { describeFindingWithAdvice } from '../words/report/findings';
import { chooseCallNoun } from '../words/report/phrases';
import { formatAmount, formatPreciseDuration, formatPrecisePercent } from '../words/report/quantities';
import { buildFigureTables } from './figure-tables';
import { listLineRows } from './line-rows';
import { addTraceScope } from './names';
import { sortResultsBySize } from './report';
import type { Result } from './result';
import { buildSections, type Section } from './sections';
import { cutToWidth, layOutTables, type TextBlock, wrapWithHangingIndent } from './text-layout';
import { listKernelRows } from './work-rows';

const DEFAULT_WIDTH = 100;

/**
 * The heading and the code are neither wrapped nor indented, so that a path or Python can be copied as it is.
 */
function layOutSection({ heading, lines, code = [], tables = [] }: Section, width: number): TextBlock[] {
  const answers = lines.flatMap(({ label, text }) =>
    wrapWithHangingIndent(`  ${label.padEnd(8)}`, text, width),
  );
  return [[toPlainText(heading), ...answers], code.map(toPlainText), ...layOutTables(tables, width)];
}

function layOutLines(result: Result, title: string, width: number): TextBlock {
  const rows = listLineRows(result).map((row) => cutToWidth(width, row));
  return rows.length > 0 ? [title, ...rows] : [];
}

function layOutKernels(result: Result, title: string, width: number): TextBlock {
  const lines = listKernelRows(result).map(({ label, name, count, sumMs, share }) => {
    const figures = [
      formatPreciseDuration(sumMs).padStart(8),
      formatPrecisePercent(share).padStart(6),
      `${formatAmount(count)}×`.padStart(7),
    ];
    return cutToWidth(width, `  ${figures.join(' ')}  ${name ? `${label}: ${name}` : label}`);
  });
  return lines.length > 0 ? [addTraceScope(title, result, 'the whole trace'), ...lines] : [];
}

function layOutFindings(result: Result, title: string, width: number): TextBlock {
  const heading = addTraceScope(title, result, 'one step');
  const call = chooseCallNoun(result.analysis);
  const lines = result.analysis.findings.flatMap((finding) =>
    wrapWithHangingIndent('  - ', `${finding.code}: ${describeFindingWithAdvice(finding, call)}`, width),
  );
  return lines.length > 0 ? [heading, ...lines] : [`${heading}: none`];
}

/** `width` is the terminal's width in characters. */
export function formatReport(unsorted: Result[], width = DEFAULT_WIDTH): string {
  const results = sortResultsBySize(unsorted);
  const { trials, series, verdicts } = buildSections(results);
  const { runTables, traceTables } = buildFigureTables(results);
  const addName = (title: string, { name }: Result) => (results.length > 1 ? `${title} of ${name}` : title);
  const blocks = [
    ...[...trials, ...series, ...verdicts].flatMap((section) => layOutSection(section, width)),
    ...results.map((result) => layOutLines(result, addName('Costliest lines', result), width)),
    ...layOutTables(runTables, width),
    ...layOutTables(traceTables, width),
    ...results.map((result) => layOutKernels(result, addName('Costliest kernels', result), width)),
    results.flatMap((result) => layOutFindings(result, addName('Findings', result), width)),
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
