import { describeComparison } from '../words/report/comparison';
import { formatShortOrigin, formatOrigin } from './names';
import { listComparedRuns, type Result } from './report';
import type { Section, VerdictLine } from './table';
import { describeResult } from '../words/report/verdict';

/** With more results than this, each one's verdict keeps only its time and what is wrong with it. */
const FULL_VERDICTS = 2;

/** A name that ends in its file gets the whole path in that place. */
function headingOf(result: Result): string {
  const [{ name }, file, origin] = [result, formatShortOrigin(result), formatOrigin(result)];
  return name.endsWith(file) ? name.slice(0, -file.length) + origin : `${name} · ${origin}`;
}

const isCaveat = ({ label, tone }: VerdictLine) =>
  tone === 'warning' || (label === 'Trust' && tone !== 'good');

/** The verdicts of a report: the comparisons, then each result's own. A ranking in `series` may have said how to verify. */
export function buildVerdictSections(results: Result[], series: Section[]): Section[] {
  const isSaid = series.some(({ lines }) => lines.some(({ label }) => label === 'Verify'));
  const compared = listComparedRuns(results);
  const comparisons = compared.map((result) => ({
    heading: `${result.name} against ${String(result.baseline?.name)}`,
    lines: describeComparison(result).filter(({ label }) => !isSaid || label !== 'Verify'),
  }));
  const own = results.map((result) => ({
    heading:
      headingOf(result) + (compared.some((it) => it.baseline?.name === result.name) ? ' (baseline)' : ''),
    lines: describeResult(result).filter(
      (line, index) => results.length <= FULL_VERDICTS || index === 0 || isCaveat(line),
    ),
  }));
  return [...comparisons, ...own];
}
