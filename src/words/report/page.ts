// The sentences that only the HTML page has: the notes under its charts and bars.
import type { GpuShares, OperatorShare } from '../../analysis/gpu-shares';
import { formatOperatorInputs } from './phrases';
import { formatAmount, formatPreciseDuration } from './quantities';

export const PAGE_NOTES = {
  bars: 'Bars are medians; whiskers run from the minimum to the 95th percentile.',
  noSamples: 'The file holds statistics only, so there are no samples to plot.',
  noSweep:
    'There is no plot against size: that needs runs on one GPU that were measured together with --size, and whose names differ only in their numbers.',
  roofline:
    'Each dot is an operation, sized by its time: the further it lies under the slope, or under the flat line of its colour, the more of the card it leaves unused.',
  rooflineWithoutPeaks:
    "Each dot is an operation, sized by its time, and higher if it runs faster. There is no line for the card's limit: that needs a measurement on a GPU that nothing else uses.",
  copyCode: 'One click selects all the lines, ready to copy.',
  swipe: 'Swipe sideways for the other columns.',
  noFindings: 'None.',
  footer:
    'Written by gpu-timing-explainer. Spread is the width of the middle half of the samples, as a share of their median.',
};

export function describeSamplesOffAxis(count: number, slowestMs: number): string {
  return `Off the axis: ${formatAmount(count)} slower, up to ${formatPreciseDuration(slowestMs)}.`;
}

export const describeSteadyMemoryClock = (mhz: number) =>
  `The memory clock held at ${formatAmount(mhz)} MHz.`;

/**
 * A bar shows a whole category of work, such as all matmuls, so its costliest shape gets a time of its own.
 */
export function describeCostliestPart(
  category: OperatorShare,
  { arithmetic }: GpuShares,
): string | undefined {
  const costliest = arithmetic.find(({ name }) => name === category.name);
  if (!costliest) return category.operator && `The costliest part is ${category.operator}`;
  const [row] = costliest.rows;
  return `Of that, ${formatPreciseDuration(costliest.ms)} is ${String(row.operator)} on ${formatOperatorInputs(row)}`;
}
