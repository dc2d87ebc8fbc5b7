import { type Breakdown, isAlwaysBusy } from '../../analysis/breakdown';
import { HELD_SHARE } from '../../analysis/clocks';
import type { Diagnosis } from '../../analysis/diagnosis';
import type { Layer } from '../../analysis/layers';
import type { Rates } from '../../analysis/roofline';
import {
  BOUND_NAMES,
  formatByteCount,
  formatOperatorInputs,
  joinReportSentences,
  formatRoundedPercent,
} from './phrases';
import type { GpuShares, OperatorShare } from '../../analysis/gpu-shares';
import { toPlainText } from '../../common/plain-text';
import { formatDuration, formatNumber, roundToWholePercents } from '../../common/units';
import { makeVerdictLine, type VerdictLine } from '../../report/table';
import { CPU_PARTS } from '../../report/work-tables';

const NAMED = 3;
/** From this share of the GPU's time, work with no formula lowers the call's rates enough to be mentioned. */
const NOTABLE_SHARE = 0.05;

function gpuTime(breakdown: Breakdown, { pace }: Diagnosis): string {
  const { busyMs, idleMs, idleShare } = breakdown;
  if (busyMs === 0) return 'No work.';
  return joinReportSentences(
    isAlwaysBusy(breakdown)
      ? 'Busy all of the time.'
      : `Busy for ${formatDuration(busyMs)}, idle for ${formatDuration(idleMs)} (${formatRoundedPercent(idleShare)}).`,
    pace === 'gpu' && 'It sets the pace.',
  );
}

function cpuTime({ cpu, totalMs }: Breakdown): string | undefined {
  if (!cpu) return undefined;
  const heldMs = cpu.launchMs + cpu.waitMs + cpu.otherMs;
  const parts = CPU_PARTS.filter(({ key }) => cpu[key] > heldMs / 100);
  const text = parts.map(({ key, phrase }) => `${formatDuration(cpu[key])} ${phrase}`).join(', ');
  return text && `${text}${heldMs < HELD_SHARE * totalMs ? '; free for the rest' : ''}.`;
}

/** Rounds as a film's bars do, so that the two agree. What would round to 0 or 100 reads "under 1%" or "over 99%". */
function percentAt(parts: { share: number }[], at: number): string {
  const [share = 0, whole = 0] = [parts[at]?.share, roundToWholePercents(parts.map((it) => it.share))[at]];
  return formatRoundedPercent(whole % 100 === 0 ? share : whole / 100);
}

function costliest(operators: OperatorShare[]): string | undefined {
  const named = operators.slice(0, NAMED).flatMap((it, rank) => {
    const inputs = rank === 0 && formatOperatorInputs(it);
    return it.share < 0.01
      ? []
      : `${it.name} ${percentAt(operators, rank)}${inputs ? ` (the costliest is ${inputs})` : ''}`;
  });
  return named.length > 0 ? `The GPU's time goes to ${named.join(', ')}.` : undefined;
}

function layerText(layers: Layer[]): string | undefined {
  const named = layers
    .slice(0, NAMED)
    .filter((it) => it.share >= 0.01)
    .map(
      ({ name, count, share }) =>
        `${toPlainText(name)} ${formatRoundedPercent(share)}${count > 1 ? ` (${count} of them)` : ''}`,
    );
  return named.length > 0 ? `${named.join(', ')}.` : undefined;
}

function ratesText({ tflops, gbPerSecond = 0, ofLimit, bound }: Partial<Rates>): string {
  const rates = {
    compute: tflops && `${formatNumber(tflops)} TFLOP/s`,
    memory: `${formatNumber(gbPerSecond)} GB/s`,
  };
  if (ofLimit === undefined || !bound) return Object.values(rates).filter(Boolean).join(' and ');
  return `${formatRoundedPercent(ofLimit)} of the card's limit, bound by ${BOUND_NAMES[bound]} (${String(rates[bound])})`;
}

function limitText({ limit, operators: [top] }: GpuShares): string {
  const work = limit && [
    limit.flops > 0 && `does ${formatNumber(limit.flops / 1e9)} GFLOP`,
    `moves ${formatByteCount(limit.bytes)}`,
  ];
  return joinReportSentences(
    limit && `The call ${String(work?.filter(Boolean).join(' and '))}: ${ratesText(limit)}.`,
    limit &&
      limit.uncountedShare >= NOTABLE_SHARE &&
      `That counts nothing for the work with no formula, which takes ${formatRoundedPercent(limit.uncountedShare)} of the GPU's time.`,
    top?.gbPerSecond !== undefined && `Its costliest work, ${top.name}, runs at ${ratesText(top)}.`,
  );
}

/** Where the time of one call goes. */
export function describeWhereTimeGoes(
  breakdown: Breakdown,
  shares: GpuShares & { diagnosis: Diagnosis },
): VerdictLine[] {
  const { operators, stepPhases, layers, diagnosis } = shares;
  const phases = stepPhases?.map(
    ({ name, sumMs }, at) => `${name} ${formatDuration(sumMs)} (${percentAt(stepPhases, at)})`,
  );
  return [
    ...makeVerdictLine('GPU', gpuTime(breakdown, diagnosis)),
    ...makeVerdictLine('Work', costliest(operators)),
    ...makeVerdictLine('Layer', layerText(layers)),
    ...makeVerdictLine('Limit', limitText(shares)),
    ...makeVerdictLine('Phases', phases && `On the GPU, under the profiler: ${phases.join(', ')}.`),
    ...makeVerdictLine('CPU', cpuTime(breakdown)),
  ];
}
