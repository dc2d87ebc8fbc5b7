import { UsageError } from '../common/errors';
import { judgeRegression } from '../analysis/comparison';
import { describeSpeedup } from '../words/report/comparison';
import { formatOrigin } from './names';
import { type Result, listRunResults } from './report';

/** For a CI job: whether any run is slower than the baseline by more than `percent`, and what to say of it. */
export function checkSlower(results: Result[], percent: number): { fails: boolean; messages: string[] } {
  const judged = listRunResults(results).flatMap((result) =>
    result.comparison ? { result, isSlower: judgeRegression(percent, result.comparison) } : [],
  );
  if (judged.length === 0) {
    throw new UsageError('--fail-slower needs two measurements or more: the baseline, then those to judge.');
  }
  const messages = judged.flatMap(({ result, isSlower }) => {
    const facts = `${formatOrigin(result)} is over ${percent}% slower than the baseline (${describeSpeedup(result).text}).`;
    if (isSlower === 'no') return [];
    if (isSlower === 'yes') return `Failed: ${facts}`;
    const { paired, isOfTwoSizes } = result.comparison ?? {};
    if (isOfTwoSizes)
      return `Warning: no baseline has the size of ${formatOrigin(result)}, so it is not judged.`;
    const advice = paired ? 'More --samples may tell.' : 'Time both with measure --versus.';
    return `Warning (noise-unknown): cannot tell whether ${facts} ${advice}`;
  });
  return { fails: judged.some((it) => it.isSlower === 'yes'), messages };
}
