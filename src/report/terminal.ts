import { describeFindingWithAdvice } from '../words/report/findings';
import { toPlainText } from '../common/plain-text';
import { buildVerdictSections } from './verdict-sections';
import { formatAmount, formatPreciseDuration, formatPrecisePercent } from '../words/report/quantities';
import { sortResultsBySize, type Result } from './report';
import { buildFigureTables } from './figure-tables';
import { buildSeriesSections } from '../words/report/series';
import type { Section } from './table';
import { cutToWidth, wrapWithHangingIndent, layOutTables } from './text-layout';
import { buildTrialSections } from '../words/report/trials';
import { listKernelRows, addTraceScope } from './work-tables';

const DEFAULT_WIDTH = 100;

/** The heading and the code are neither wrapped nor indented, so that a path or Python can be copied as it is. */
function sectionBlocks({ heading, lines, code = [], tables = [] }: Section, width: number): string[][] {
  const answers = lines.flatMap(({ label, text }) =>
    wrapWithHangingIndent(`  ${label.padEnd(8)}`, text, width),
  );
  return [[toPlainText(heading), ...answers], code.map(toPlainText), ...layOutTables(tables, width)];
}

function kernelLines(result: Result, heading: string, width: number): string[] {
  const lines = listKernelRows(result).map(({ label, name, count, sumMs, share }) => {
    const figures = `  ${formatPreciseDuration(sumMs).padStart(8)} ${formatPrecisePercent(share).padStart(6)} ${`${formatAmount(count)}×`.padStart(7)}`;
    return cutToWidth(width, `${figures}  ${label}${name && `: ${name}`}`);
  });
  return lines.length > 0 ? [addTraceScope(heading, result, 'the whole trace'), ...lines] : [];
}

function findingLines(result: Result, title: string, width: number): string[] {
  const heading = addTraceScope(title, result, 'one step');
  const { findings } = result.analysis;
  const lines = findings.flatMap((it) =>
    wrapWithHangingIndent('  - ', `${it.code}: ${describeFindingWithAdvice(it)}`, width),
  );
  return lines.length > 0 ? [heading, ...lines] : [`${heading}: none`];
}

/** The report as plain text of at most `width` columns: the verdict, the tables, and all the findings. */
export function formatReport(given: Result[], width = DEFAULT_WIDTH): string {
  const results = sortResultsBySize(given);
  const heading = (words: string, { name }: Result) => (results.length > 1 ? `${words} of ${name}` : words);
  const series = buildSeriesSections(results);
  const sections = [...buildTrialSections(results), ...series, ...buildVerdictSections(results, series)];
  const blocks = [
    ...sections.flatMap((it) => sectionBlocks(it, width)),
    ...buildFigureTables(results).flatMap((tables) => layOutTables(tables, width)),
    ...results.map((it) => kernelLines(it, heading('Costliest kernels', it), width)),
    results.flatMap((it) => findingLines(it, heading('Findings', it), width)),
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
