import { sum } from 'd3-array';
import type { CpuLine, SyncSite } from '../recording/schema/measurement';
import type { Run } from '../recording/run';
import {
  countEvents,
  countTimelineKernels,
  type LayerTotal,
  type OperatorTotal,
  type Timeline,
} from '../recording/timeline';
import type { Breakdown } from './breakdown';
import { type Operation, listOperations, type Peaks, type Rates, computeRates } from './roofline';
import { shareOutWaits } from './line-waits';
import { sumWorkMs } from './work-categories';

/** A share of the CPU's time: at a line of the user's code or, in a trace, inside an operator. */
export type CpuCost = Pick<CpuLine, 'share'> & Partial<CpuLine>;

/** One line or operator is named as the cause if it holds this share of the CPU's time. */
export const CULPRIT_SHARE = 0.3;

export const isLargeCpuShare = (costs: CpuCost[], holds: (cost: CpuCost) => unknown) =>
  sum(costs.filter(holds), (it) => it.share) >= CULPRIT_SHARE;

export type Compiler = 'dynamo' | 'triton' | 'jax' | 'cudnn';

/** The compiler that accounts for much of the CPU's time in these costs, if any does. */
export function findBusyCompiler(costs: CpuCost[], execution: Run['execution']): Compiler | undefined {
  // A Python stack does not show cuDNN, only the layer that calls it. With `benchmark` on, cuDNN searches for
  // each new shape, so time anywhere in the forward or backward pass is put down to it.
  const network = execution?.cudnnBenchmark ? /forward|backward|conv/i : /conv/i;
  if (execution?.shapesChange && isLargeCpuShare(costs, (it) => network.test(it.inside ?? '')))
    return 'cudnn';
  return (['dynamo', 'triton', 'jax'] as const).find((name) =>
    isLargeCpuShare(costs, (it) => it.under?.startsWith(name)),
  );
}

/** What is known of one call, be it a measurement's or a trace's. The rules that name a cause read only this. */
export interface Evidence {
  breakdown: Breakdown;
  operators: OperatorTotal[];
  operations: Operation[];
  peaks?: Peaks;
  /** The rates of the whole call, in which the GPU's idle time counts too. */
  limit?: Rates;
  layers: LayerTotal[];
  memory?: Run['memory'];
  kernels?: number;
  launches: number;
  /** How often the CPU waited for the GPU. */
  waits: number;
  /** Each with its own part of the breakdown's waiting. */
  syncs: SyncSite[];
  /** The costliest first. */
  cpuCosts: CpuCost[];
  /** The compiler that takes the CPU's time in a usual call. */
  compiler?: Compiler;
  compiled: boolean;
  graphed: boolean;
  hitRecompileLimit?: boolean;
  /** Absent where the file does not say. */
  anomalyMode?: boolean;
  /** The first number of the card's compute capability: 7 brought tensor cores, and 8 brought TF32 and bf16. */
  generation?: number;
  isTrace: boolean;
}

/** Whether the call is the `generate` of transformers, which waits for the GPU after each token. */
export const isGenerateCall = ({ syncs }: Evidence): boolean =>
  syncs.some((it) => it.inside?.startsWith('GenerationMixin.'));

/** For files that record no capability: what the card's name, or else a kernel's, gives away. */
const GENERATIONS: [number, RegExp][] = [
  [6, /\b(GTX|P100|P40|P4|M40|M60|K80|TITAN X)/i],
  [7, /\b(T4|V100|RTX 20\d\d|Quadro RTX|TITAN (V|RTX))|^(volta|turing)_/i],
  [8, /\b([AH]\d00|A10|L4|B200|RTX [345]0\d\d)|^(ampere_|sm[89]\d_|nvjet)/i],
];

function findGpuGeneration({ name = '', capability = '' }: Run['device'], operators: OperatorTotal[]) {
  // No GTX has tensor cores, though the last ones have the capability 7.5.
  if (parseInt(capability) && !name.includes('GTX')) return parseInt(capability);
  const named = (text = '') => GENERATIONS.find(([, pattern]) => pattern.test(text))?.[0];
  return named(name) ?? operators.map((it) => named(it.symbol)).find(Boolean);
}

type Recorded = Pick<Run, 'device' | 'execution' | 'syncs' | 'kernels' | 'peaks' | 'memory'> & {
  timeline?: Timeline;
};

export function evidenceOf(recorded: Recorded, breakdown: Breakdown, cpuCosts: CpuCost[] = []): Evidence {
  const { device, timeline, execution = {}, peaks, memory } = recorded;
  const syncs = shareOutWaits(recorded.syncs ?? [], breakdown.hiddenSync?.waitMs ?? breakdown.cpu?.waitMs);
  const operators = timeline?.operators ?? [];
  const operations = listOperations(operators);
  const kernels = timeline ? countTimelineKernels(timeline) : recorded.kernels?.count;
  const launches = timeline ? countEvents(timeline.launches) : (kernels ?? 0);
  return {
    breakdown,
    operators,
    operations,
    peaks,
    limit: computeRates(operations, sumWorkMs(operators), peaks, breakdown.totalMs),
    layers: timeline?.layers ?? [],
    memory,
    kernels,
    launches,
    waits: countEvents(timeline?.waits ?? syncs),
    syncs,
    cpuCosts,
    compiler: findBusyCompiler(cpuCosts, execution),
    // If a file does not say, Inductor's kernel names show compiling, and many kernels per launch show a graph.
    compiled:
      execution.compiled ?? operators.some((it) => /^triton_(poi|red|per|tem)_/.test(it.symbol ?? '')),
    graphed: execution.graphed ?? (launches > 0 && (kernels ?? 0) > 2 * launches),
    hitRecompileLimit: execution.hitRecompileLimit,
    anomalyMode: execution.anomalyMode,
    generation: findGpuGeneration(device, operators),
    isTrace: false,
  };
}
