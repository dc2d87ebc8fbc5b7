// The lines of a verdict that say where the time of one call goes: "GPU", "Work", "Layer", "Limit", "Phases",
// "CPU".
import { type Breakdown, isAlwaysBusy, isCpuFreeForRest } from '../../analysis/breakdown';
import type { Diagnosis } from '../../analysis/diagnosis';
import type { GpuShares } from '../../analysis/gpu-shares';
import { hasNotableUncountedWork, type Rates } from '../../analysis/roofline';
import { toPlainText } from '../../common/plain-text';
import { formatDuration, formatNumber, roundToWholePercents } from '../../common/units';
import { makeVerdictLine, type OptionalText, type VerdictLine } from './lines';
import { BOUND_NAMES, type CallNoun, formatOperatorInputs, joinReportSentences } from './phrases';
import { formatByteCount, formatRoundedPercent } from './quantities';

/** To stay short, a line lists at most this many parts, and none with a smaller share than this. */
const MOST_PARTS_LISTED = 3;
const SMALLEST_SHARE_LISTED = 0.01;

function describeGpuTime(breakdown: Breakdown, { pace }: Diagnosis): string {
  const { busyMs, idleMs, idleShare } = breakdown;
  if (busyMs === 0) return 'No work.';
  return joinReportSentences(
    isAlwaysBusy(breakdown)
      ? 'Busy all of the time.'
      : `Busy for ${formatDuration(busyMs)}, idle for ${formatDuration(idleMs)} (${formatRoundedPercent(idleShare)}).`,
    pace === 'gpu' && 'It sets the pace.',
  );
}

function describeCpuTime(breakdown: Breakdown): OptionalText {
  if (!breakdown.cpu) return undefined;
  const { launchMs, waitMs, otherMs } = breakdown.cpu;
  const parts = [
    { ms: launchMs, activity: 'launching' },
    { ms: waitMs, activity: 'waiting for the GPU' },
    { ms: otherMs, activity: 'on other work' },
  ]
    .filter(({ ms }) => ms > (launchMs + waitMs + otherMs) * SMALLEST_SHARE_LISTED)
    .map(({ ms, activity }) => `${formatDuration(ms)} ${activity}`);
  return (
    parts.length > 0 && `${parts.join(', ')}${isCpuFreeForRest(breakdown) ? '; free for the rest' : ''}.`
  );
}

/** Writes the share of one part of a whole. It is rounded as a film's bars are, so that the two agree. */
function formatShareOfWhole(parts: { share: number }[], index: number): string {
  const percent = roundToWholePercents(parts.map(({ share }) => share))[index] ?? 0;
  // Only the exact share can tell "0%" from "under 1%", and "100%" from "over 99%".
  const needsExactShare = percent === 0 || percent === 100;
  return formatRoundedPercent(needsExactShare ? (parts[index]?.share ?? 0) : percent / 100);
}

/** Keeps the start of a list that has the costliest part first. */
function keepCostliest<Part extends { share: number }>(parts: Part[]): Part[] {
  return parts.slice(0, MOST_PARTS_LISTED).filter(({ share }) => share >= SMALLEST_SHARE_LISTED);
}

function describeOperators({ operators }: GpuShares): OptionalText {
  const parts = keepCostliest(operators).map((operator, rank) => {
    const text = `${operator.name} ${formatShareOfWhole(operators, rank)}`;
    const inputs = rank === 0 && formatOperatorInputs(operator);
    return inputs ? `${text} (the costliest is ${inputs})` : text;
  });
  return parts.length > 0 && `The GPU's time goes to ${parts.join(', ')}.`;
}

function describeLayers({ layers }: GpuShares): OptionalText {
  const parts = keepCostliest(layers).map(({ name, count, share, isOwnTime }) => {
    const text = `${toPlainText(name)}${isOwnTime ? ' itself' : ''} ${formatRoundedPercent(share)}`;
    return count > 1 ? `${text} (${count} of them)` : text;
  });
  return parts.length > 0 && `${parts.join(', ')}.`;
}

function describePhases({ stepPhases }: GpuShares): OptionalText {
  const parts = stepPhases?.map(
    ({ name, sumMs }, index) => `${name} ${formatDuration(sumMs)} (${formatShareOfWhole(stepPhases, index)})`,
  );
  return parts && `On the GPU, under the profiler: ${parts.join(', ')}.`;
}

/** Writes the share of the card's limit or, if the limit is unknown, the plain rates. */
function describeRates({ tflops = 0, gbPerSecond = 0, ofLimit, bound }: Partial<Rates>): string {
  const rates = { compute: `${formatNumber(tflops)} TFLOP/s`, memory: `${formatNumber(gbPerSecond)} GB/s` };
  if (ofLimit === undefined || !bound) return tflops ? `${rates.compute} and ${rates.memory}` : rates.memory;
  return `${formatRoundedPercent(ofLimit)} of the card's limit, bound by ${BOUND_NAMES[bound]} (${rates[bound]})`;
}

function describeCallRates(limit: NonNullable<GpuShares['limit']>, call: CallNoun): string {
  const arithmetic = limit.flops > 0 ? `does ${formatNumber(limit.flops / 1e9)} GFLOP and ` : '';
  return joinReportSentences(
    `The ${call} ${arithmetic}moves ${formatByteCount(limit.bytes)}: ${describeRates(limit)}.`,
    hasNotableUncountedWork(limit) &&
      `That leaves out work whose size we cannot count, which takes ${formatRoundedPercent(limit.uncountedShare)} of the GPU's time.`,
  );
}

function describeLimit({ limit, operators: [costliest] }: GpuShares, call: CallNoun): string {
  return joinReportSentences(
    limit && describeCallRates(limit, call),
    costliest?.gbPerSecond !== undefined &&
      `The costliest work, ${costliest.name}, runs at ${describeRates(costliest)}.`,
  );
}

export function describeWhereTimeGoes(
  breakdown: Breakdown,
  analysis: GpuShares & { diagnosis: Diagnosis },
  call: CallNoun,
): VerdictLine[] {
  return [
    ...makeVerdictLine('GPU', describeGpuTime(breakdown, analysis.diagnosis)),
    ...makeVerdictLine('Work', describeOperators(analysis)),
    ...makeVerdictLine('Layer', describeLayers(analysis)),
    ...makeVerdictLine('Limit', describeLimit(analysis, call)),
    ...makeVerdictLine('Phases', describePhases(analysis)),
    ...makeVerdictLine('CPU', describeCpuTime(breakdown)),
  ];
}
