import { plainText } from '../common/plain-text';
import { openingOf, type Verdict } from './opening';
import { amount, duration, percent } from './quantities';
import { type Result, runsOf, tagOf, tracesOf } from './report';
import { runTables } from './run-tables';
import { cutTo, hanging, layOutTables } from './text-layout';
import { traceTables } from './trace-tables';
import { trialsSections } from './trials';
import { kernelRows } from './work-tables';

const DEFAULT_WIDTH = 100;

/** The heading is never wrapped, so that its path can be copied. */
function verdictLines({ heading, lines }: Verdict, width: number): string[] {
  return [
    plainText(heading),
    ...lines.flatMap(({ label, text }) => hanging(`  ${label.padEnd(8)}`, text, width)),
  ];
}

function kernelLines(result: Result, heading: string, width: number): string[] {
  const lines = kernelRows(result).map(({ label, symbol, count, sumMs, share }) => {
    const figures = `  ${duration(sumMs).padStart(8)} ${percent(share).padStart(6)} ${`${amount(count)}×`.padStart(7)}`;
    return cutTo(width, `${figures}  ${label}${symbol && `: ${symbol}`}`);
  });
  return lines.length > 0 ? [heading, ...lines] : [];
}

function findingLines({ analysis: { findings } }: Result, heading: string, width: number): string[] {
  if (findings.length === 0) return [`${heading}: none`];
  return [heading, ...findings.flatMap(({ code, message }) => hanging('  - ', `${code}: ${message}`, width))];
}

/** The report as plain text of at most `width` columns: the verdict, the tables, and all the findings. */
export function formatReport(results: Result[], width = DEFAULT_WIDTH): string {
  const numbered = results.length > 1;
  const heading = (words: string, result: Result): string =>
    numbered ? `${words} of ${tagOf(result)}` : words;
  const blocks = [
    ...trialsSections(results).flatMap((section) => [
      verdictLines(section, width),
      section.code.map((line) => `    ${plainText(line)}`),
      ...layOutTables(section.tables, width),
    ]),
    ...openingOf(results).map((verdict) => verdictLines(verdict, width)),
    ...layOutTables(runTables(runsOf(results), numbered), width),
    ...layOutTables(traceTables(tracesOf(results), numbered), width),
    ...results.map((result) => kernelLines(result, heading('Costliest kernels', result), width)),
    results.flatMap((result) => findingLines(result, heading('Findings', result), width)),
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
