import type { Analysis } from '../measurement/analysis/analyze';
import { plainText } from '../common/plain-text';
import { caveatsOf } from './comparison-words';
import { amount, duration } from './quantities';
import { originOf, type Result, runsOf, tagOf, type TraceResult, tracesOf } from './report';
import { runTables } from './run-tables';
import { hanging, layOutTables } from './text-layout';
import { kernelName, traceTables } from './trace-tables';

const DEFAULT_WIDTH = 100;

/** Never wrapped, so that the path can be copied. */
function legendLine(result: Result, numbered: boolean): string {
  const role = result.kind === 'run' && result.isBaseline ? ' (baseline)' : '';
  return plainText(`${numbered ? `${tagOf(result)} ` : ''}${originOf(result)}${role}`);
}

function kernelLines({ analysis }: TraceResult, heading: string, width: number): string[] {
  const lines = analysis.topKernels.map(({ name, count, sumMs }) => {
    const figures = `  ${duration(sumMs).padStart(8)} ${`${amount(count)}×`.padStart(7)}  `;
    return figures + plainText(kernelName(name, width - figures.length));
  });
  return lines.length > 0 ? [heading, ...lines] : [];
}

function findingLines(result: Result, heading: string, width: number): string[] {
  const notes = [
    ...result.analysis.findings.map(({ code, message }) => `${code}: ${message}`),
    ...(result.kind === 'run' ? caveatsOf(result) : []),
  ];
  if (notes.length === 0) return [`${heading}: none`];
  return [heading, ...notes.flatMap((note) => hanging('  - ', note, width))];
}

/** The report as plain text of at most `width` columns. The findings come last, next to the prompt. */
export function formatReport(results: Result[], width = DEFAULT_WIDTH): string {
  const numbered = results.length > 1;
  const heading = (words: string, result: Result): string =>
    numbered ? `${words} of ${tagOf(result)}` : words;
  const traces = tracesOf(results);
  const blocks = [
    results.map((result) => legendLine(result, numbered)),
    ...layOutTables(runTables(runsOf(results), numbered), width),
    ...layOutTables(traceTables(traces, numbered), width),
    ...traces.map((trace) => kernelLines(trace, heading('Costliest kernels', trace), width)),
    results.flatMap((result) => findingLines(result, heading('Findings', result), width)),
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

/** One measurement, or the sizes of a sweep side by side. Sizes are unlike work, so they are not ranked. */
export function formatRuns(entries: { file: string; analysis: Analysis }[], width?: number): string {
  return formatReport(
    entries.map((entry, index) => ({ kind: 'run', number: index + 1, ...entry })),
    width,
  );
}
