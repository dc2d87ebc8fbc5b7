// `report --fail-slower PERCENT`, which fails a CI job if a run is slower than its baseline by more than
// that.
import { judgeRegression } from '../analysis/comparison';
import { UsageError } from '../common/errors';
import { describeFailedCheck, describeUndecidedCheck, NOTHING_TO_CHECK } from '../words/report/slower-check';
import { formatOrigin } from './names';
import { listRunResults } from './report';
import type { Result } from './result';

export function checkSlower(results: Result[], percent: number): { fails: boolean; messages: string[] } {
  const checks = listRunResults(results).flatMap((result) => {
    const { comparison } = result;
    if (!comparison) return [];
    return { origin: formatOrigin(result), comparison, isSlower: judgeRegression(percent, comparison) };
  });
  if (checks.length === 0) throw new UsageError(NOTHING_TO_CHECK);
  const messages = checks.flatMap(({ origin, comparison, isSlower }) => {
    if (isSlower === 'no') return [];
    const describe = isSlower === 'yes' ? describeFailedCheck : describeUndecidedCheck;
    return describe(origin, percent, comparison);
  });
  return { fails: checks.some(({ isSlower }) => isSlower === 'yes'), messages };
}
