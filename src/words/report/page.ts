// The sentences that only the HTML page has: the notes under its charts and bars.
import type { GpuShares, OperatorShare } from '../../analysis/gpu-shares';
import type { LowRateExcuse, RooflineReading } from '../../analysis/roofline-reading';
import { BOUND_NAMES, type CallNoun, formatOperatorInputs, joinReportSentences } from './phrases';
import {
  formatAmount,
  formatCountedNoun,
  formatPreciseDuration,
  formatPrecisePercent,
  formatRoundedPercent,
} from './quantities';

export const PAGE_NOTES = {
  bars: 'Bars are medians; whiskers reach from the minimum to the 95th percentile.',
  noSamples: 'The file holds statistics only, so there are no runs to plot.',
  noSweep:
    'There is no plot against size: that needs sizes that one --size measured together on one GPU, and whose names differ only in their numbers.',
  rooflineAxes:
    'Each dot is an operation, sized by its time. It lies further right if it does more arithmetic for each byte that it reads or writes, and higher if it runs faster.',
  roofs:
    "The slope is the limit of the card's memory, and a flat line is its limit in one precision, whose dots have the same colour. A red ring marks work that is both far below its limit and a large part of the time.",
  noRoofs: "There is no line for the card's limit: that needs a measurement on a GPU that nothing else uses.",
  unfoldResult: 'Where its time goes',
  unfoldFigures: 'Clocks, memory, settings and the machine',
  copyCode: 'One click selects all the lines, ready to copy.',
  swipe: 'Swipe sideways for the other columns.',
  noFindings: 'None.',
  footer:
    'Written by gpu-timing-explainer. Spread is the width of the middle half of the runs, as a share of their median.',
};

export const LANE_KEYS = {
  running: 'CPU running',
  launching: 'launching',
  waiting: 'waiting for the GPU',
  working: 'GPU working',
  earlier: 'still on earlier steps',
};

export const describeLanes = (call: CallNoun) =>
  `One ${call} from start to end, under the profiler, which slows the CPU. The darker a lane, the more it idles.`;

/** A measurement's idle share is of its timed runs, whose proportions differ from those of the lanes. */
export function describeIdleShare(share: number, isOfTimedRuns: boolean): string {
  return `${isOfTimedRuns ? 'In the timed runs, the' : 'The'} GPU is idle for ${formatRoundedPercent(share)} of the time.`;
}

export const LINE_MARKS = { cause: 'change this', stalls: 'stalls the slow runs' };

/** `isTraced` is false for an older file, which sampled only the CPU's time. */
export function describeListing(litBy: 'cpu' | 'gpu', isTraced: boolean, hasRest: boolean): string {
  return joinReportSentences(
    `A line is lit by its share of the ${litBy.toUpperCase()}'s time.`,
    'Its figures leave out the functions of yours that it calls.',
    isTraced && 'They include its part of any backward pass.',
    hasRest && 'The rest is the cheap lines, and any time outside your code.',
  );
}

export const LOW_RATE_EXCUSES: Record<LowRateExcuse, string> = {
  short: 'low, but too brief to reach it',
  cheap: 'low, but too little of the time to matter',
};

/** Says what the roofline means for this call. `number` is that of the operation's dot. */
export function describeRooflineReading({ kind, operation }: RooflineReading, number: number): string {
  const { name, ofLimit = 0, bound = 'compute' } = operation;
  const reach = `Dot ${number}, ${name}, reaches ${formatPrecisePercent(ofLimit)} of what the card's ${BOUND_NAMES[bound]} allows`;
  switch (kind) {
    case 'far':
      return `${reach}, so the same work could run several times faster with another shape, layout or kernel.`;
    case 'starved':
      return 'The GPU waits for the CPU here, so raising these dots would gain little until that is cured.';
    case 'elsewhere':
      return "Most of the GPU's time goes to work that has no dot, so raising these dots would gain little.";
    case 'needs-half':
      return `${reach} in its precision. To run faster, it needs a lower precision, whose limit is higher.`;
    case 'near':
      return `${reach}, so only ${bound === 'memory' ? 'moving fewer bytes' : 'less arithmetic'} or a faster card would speed it up much.`;
    case 'between':
      return `${reach}. A better shape or kernel could win some of the rest.`;
  }
}

/** The shares are of the GPU's work: that of the dots, and that of the counted operations too small to draw. */
export function describeRooflineOmissions(drawnShare: number, smallShare: number): string {
  const uncountedShare = 1 - drawnShare - smallShare;
  const formatVisible = (share: number) => share >= 0.0005 && formatPrecisePercent(share);
  const [small, uncounted] = [smallShare, uncountedShare].map(formatVisible);
  return joinReportSentences(
    `The dots hold ${formatPrecisePercent(drawnShare)} of the GPU's work, and leave out any idle time.`,
    small && `Smaller operations take ${small}.`,
    uncounted &&
      `Work whose arithmetic is not counted, such as elementwise kernels, norms and copies, takes ${uncounted}.`,
  );
}

/** A layer whose inner layers have bars of their own shows only the work outside them. */
export const describeOwnTime = (shareWithInner: number) =>
  `Its own work only. With the layers inside it, it takes ${formatPrecisePercent(shareWithInner)}.`;

export const describeRepeatedRuns = (count: number) =>
  `Not drawn: ${formatCountedNoun(count, 'more measurement')} of a variant that already has a bar.`;

export function describeSamplesOffAxis(count: number, slowestMs: number): string {
  return `Off the axis: ${formatCountedNoun(count, 'slower run')}, up to ${formatPreciseDuration(slowestMs)}.`;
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
