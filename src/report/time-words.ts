import { type Breakdown, isAlwaysBusy } from '../measurement/analysis/breakdown';
import { HELD_SHARE } from '../measurement/analysis/clocks';
import type { Diagnosis } from '../measurement/analysis/diagnosis';
import type { Layer } from '../measurement/analysis/layers';
import type { Rates } from '../measurement/analysis/limits';
import { BOUNDS, bytes, inputsOf, sentences, wholePercent } from '../words/report/phrases';
import type { GpuShares, OperatorShare } from '../measurement/analysis/gpu-shares';
import { plainText } from '../common/plain-text';
import { formatDuration, formatNumber, wholePercentsOf } from '../common/units';
import { line, type VerdictLine } from './table';
import { CPU_PARTS } from './work-tables';

const NAMED = 3;
/** From this share of the GPU's time, work with no formula lowers the call's rates enough to be mentioned. */
const NOTABLE_SHARE = 0.05;

function gpuTime(breakdown: Breakdown, { pace }: Diagnosis): string {
  const { busyMs, idleMs, idleShare } = breakdown;
  if (busyMs === 0) return 'No work.';
  return sentences(
    isAlwaysBusy(breakdown)
      ? 'Busy all of the time.'
      : `Busy for ${formatDuration(busyMs)}, idle for ${formatDuration(idleMs)} (${wholePercent(idleShare)}).`,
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
  const [share = 0, whole = 0] = [parts[at]?.share, wholePercentsOf(parts.map((it) => it.share))[at]];
  return wholePercent(whole % 100 === 0 ? share : whole / 100);
}

function costliest(operators: OperatorShare[]): string | undefined {
  const named = operators.slice(0, NAMED).flatMap((it, rank) => {
    const inputs = rank === 0 && inputsOf(it);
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
        `${plainText(name)} ${wholePercent(share)}${count > 1 ? ` (${count} of them)` : ''}`,
    );
  return named.length > 0 ? `${named.join(', ')}.` : undefined;
}

function ratesText({ tflops, gbPerSecond = 0, ofLimit, bound }: Partial<Rates>): string {
  const rates = {
    compute: tflops && `${formatNumber(tflops)} TFLOP/s`,
    memory: `${formatNumber(gbPerSecond)} GB/s`,
  };
  if (ofLimit === undefined || !bound) return Object.values(rates).filter(Boolean).join(' and ');
  return `${wholePercent(ofLimit)} of the card's limit, bound by ${BOUNDS[bound]} (${String(rates[bound])})`;
}

function limitText({ limit, operators: [top] }: GpuShares): string {
  const work = limit && [
    limit.flops > 0 && `does ${formatNumber(limit.flops / 1e9)} GFLOP`,
    `moves ${bytes(limit.bytes)}`,
  ];
  return sentences(
    limit && `The call ${String(work?.filter(Boolean).join(' and '))}: ${ratesText(limit)}.`,
    limit &&
      limit.uncountedShare >= NOTABLE_SHARE &&
      `That counts nothing for the work with no formula, which takes ${wholePercent(limit.uncountedShare)} of the GPU's time.`,
    top?.gbPerSecond !== undefined && `Its costliest work, ${top.name}, runs at ${ratesText(top)}.`,
  );
}

/** Where the time of one call goes. */
export function timeLines(breakdown: Breakdown, shares: GpuShares & { diagnosis: Diagnosis }): VerdictLine[] {
  const { operators, stepPhases, layers, diagnosis } = shares;
  const phases = stepPhases?.map(
    ({ name, sumMs }, at) => `${name} ${formatDuration(sumMs)} (${percentAt(stepPhases, at)})`,
  );
  return [
    ...line('GPU', gpuTime(breakdown, diagnosis)),
    ...line('Work', costliest(operators)),
    ...line('Layer', layerText(layers)),
    ...line('Limit', limitText(shares)),
    ...line('Phases', phases && `On the GPU, under the profiler: ${phases.join(', ')}.`),
    ...line('CPU', cpuTime(breakdown)),
  ];
}
