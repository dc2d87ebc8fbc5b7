import { messageOfFinding } from '../words/report/findings';
import { plainText } from '../common/plain-text';
import { openingOf } from './opening';
import { amount, duration, percent } from './quantities';
import { type Result, tagOf } from './report';
import { tablesOf } from './run-tables';
import type { Section } from './table';
import { cutTo, hanging, layOutTables } from './text-layout';
import { trialsSections } from './trials';
import { kernelRows } from './work-tables';

const DEFAULT_WIDTH = 100;

/** The heading is never wrapped, so that its path can be copied. */
function sectionBlocks({ heading, lines, code = [], tables = [] }: Section, width: number): string[][] {
  const answers = lines.flatMap(({ label, text }) => hanging(`  ${label.padEnd(8)}`, text, width));
  const indented = code.map((line) => `    ${plainText(line)}`);
  return [[plainText(heading), ...answers], indented, ...layOutTables(tables, width)];
}

function kernelLines(result: Result, heading: string, width: number): string[] {
  const lines = kernelRows(result).map(({ label, name, count, sumMs, share }) => {
    const figures = `  ${duration(sumMs).padStart(8)} ${percent(share).padStart(6)} ${`${amount(count)}×`.padStart(7)}`;
    return cutTo(width, `${figures}  ${label}${name && `: ${name}`}`);
  });
  return lines.length > 0 ? [heading, ...lines] : [];
}

function findingLines({ analysis: { findings } }: Result, heading: string, width: number): string[] {
  if (findings.length === 0) return [`${heading}: none`];
  return [
    heading,
    ...findings.flatMap((it) => hanging('  - ', `${it.code}: ${messageOfFinding(it)}`, width)),
  ];
}

/** The report as plain text of at most `width` columns: the verdict, the tables, and all the findings. */
export function formatReport(results: Result[], width = DEFAULT_WIDTH): string {
  const heading = (words: string, result: Result) =>
    results.length > 1 ? `${words} of ${tagOf(result)}` : words;
  const blocks = [
    ...[...trialsSections(results), ...openingOf(results)].flatMap((it) => sectionBlocks(it, width)),
    ...tablesOf(results).flatMap((tables) => layOutTables(tables, width)),
    ...results.map((result) => kernelLines(result, heading('Costliest kernels', result), width)),
    results.flatMap((result) => findingLines(result, heading('Findings', result), width)),
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
