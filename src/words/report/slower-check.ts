// The messages of `report --fail-slower`.
import type { Comparison } from '../../analysis/comparison';
import { describeSpeedup } from './comparison';

export const NOTHING_TO_CHECK =
  '--fail-slower needs two measurements or more: the baseline, then those to judge.';

function describeSlowdown(origin: string, percent: number, comparison: Comparison): string {
  return `${origin} is over ${percent}% slower than the baseline (${describeSpeedup(comparison).text}).`;
}

export function describeFailedCheck(origin: string, percent: number, comparison: Comparison): string {
  return `Failed: ${describeSlowdown(origin, percent, comparison)}`;
}

export function describeUndecidedCheck(origin: string, percent: number, comparison: Comparison): string {
  if (comparison.isOfTwoSizes) return `Warning: no baseline has the size of ${origin}, so it is not judged.`;
  const advice = comparison.paired ? 'More --samples may tell.' : 'Time both in turns with measure --versus.';
  return `Warning (noise-unknown): cannot tell whether ${describeSlowdown(origin, percent, comparison)} ${advice}`;
}
