import { messageOfFinding } from '../words/report/findings';
import { plainText } from '../common/plain-text';
import { openingOf } from './opening';
import { amount, duration, percent } from './quantities';
import { inOrderOfSize, type Result } from './report';
import { tablesOf } from './run-tables';
import { seriesSections } from './series-words';
import type { Section } from './table';
import { cutTo, hanging, layOutTables } from './text-layout';
import { trialsSections } from './trials';
import { kernelRows, scoped } from './work-tables';

const DEFAULT_WIDTH = 100;

/** The heading and the code are neither wrapped nor indented, so that a path or Python can be copied as it is. */
function sectionBlocks({ heading, lines, code = [], tables = [] }: Section, width: number): string[][] {
  const answers = lines.flatMap(({ label, text }) => hanging(`  ${label.padEnd(8)}`, text, width));
  return [[plainText(heading), ...answers], code.map(plainText), ...layOutTables(tables, width)];
}

function kernelLines(result: Result, heading: string, width: number): string[] {
  const lines = kernelRows(result).map(({ label, name, count, sumMs, share }) => {
    const figures = `  ${duration(sumMs).padStart(8)} ${percent(share).padStart(6)} ${`${amount(count)}×`.padStart(7)}`;
    return cutTo(width, `${figures}  ${label}${name && `: ${name}`}`);
  });
  return lines.length > 0 ? [scoped(heading, result, 'the whole trace'), ...lines] : [];
}

function findingLines(result: Result, title: string, width: number): string[] {
  const heading = scoped(title, result, 'one step');
  const { findings } = result.analysis;
  const lines = findings.flatMap((it) => hanging('  - ', `${it.code}: ${messageOfFinding(it)}`, width));
  return lines.length > 0 ? [heading, ...lines] : [`${heading}: none`];
}

/** The report as plain text of at most `width` columns: the verdict, the tables, and all the findings. */
export function formatReport(given: Result[], width = DEFAULT_WIDTH): string {
  const results = inOrderOfSize(given);
  const heading = (words: string, { name }: Result) => (results.length > 1 ? `${words} of ${name}` : words);
  const series = seriesSections(results);
  const sections = [...trialsSections(results), ...series, ...openingOf(results, series)];
  const blocks = [
    ...sections.flatMap((it) => sectionBlocks(it, width)),
    ...tablesOf(results).flatMap((tables) => layOutTables(tables, width)),
    ...results.map((it) => kernelLines(it, heading('Costliest kernels', it), width)),
    results.flatMap((it) => findingLines(it, heading('Findings', it), width)),
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
