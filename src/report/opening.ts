import { comparisonVerdict } from './comparison-words';
import { originOf, type Result, runsOf, tagOf } from './report';
import type { Section, VerdictLine } from './table';
import { verdictOf } from './verdict';

/** With more results than this, each gets only its time and what is wrong with it. */
const FULL_VERDICTS = 2;

const tagged = (result: Result) => `${tagOf(result)} ${originOf(result)}`;

const isCaveat = ({ label, tone }: VerdictLine) =>
  tone === 'warning' || (label === 'Trust' && tone !== 'good');

/** What a report opens with: the comparisons, then each result's own answer. */
export function openingOf(results: Result[]): Section[] {
  const comparisons = runsOf(results).flatMap((result) =>
    result.baseline
      ? { heading: `${tagged(result)} against ${tagged(result.baseline)}`, lines: comparisonVerdict(result) }
      : [],
  );
  const own = results.map((result) => ({
    heading: (results.length > 1 ? tagged : originOf)(result) + ('isBaseline' in result ? ' (baseline)' : ''),
    lines: verdictOf(result).filter(
      (line, index) => results.length <= FULL_VERDICTS || index === 0 || isCaveat(line),
    ),
  }));
  return [...comparisons, ...own];
}
